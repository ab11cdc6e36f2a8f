"""Parquet tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pyarrow import parquet

from omigraph.reading.frames import with_names
from omigraph.reading.raw import require_size
from omigraph.reading.text import reading


def parquet_frame(source: Mapping[str, Any]) -> pd.DataFrame:
    """The table, with a stored index as its first column."""
    path = source["path"]
    with reading(path, "Parquet"):
        shape = parquet.read_metadata(path)
        require_size(path, shape.num_rows, shape.num_columns)
        return with_names(pd.read_parquet(path))
