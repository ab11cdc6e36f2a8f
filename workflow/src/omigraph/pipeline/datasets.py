"""A dataset of a config, read as the workflow reads it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.data.dataset import Dataset
from omigraph.pipeline.config import resolve
from omigraph.pipeline.loading import read_config
from omigraph.pipeline.project import DatasetConfig
from omigraph.reading.dataset import read_cohort


def read_dataset(
    config: str | Path | Mapping[str, Any], name: str | None = None, *, new_samples: bool = False
) -> Dataset:
    """Read a dataset's views and sample table, with the checks and the filter of the workflow.

    Parameters
    ----------
    config : A config's file, or its content. Relative paths start at the working directory.
    name : The dataset. It can be left out if there is only one.
    new_samples : Read the dataset's second cohort instead.
    """
    resolved = resolve(config if isinstance(config, Mapping) else read_config(config))
    names = list(resolved["datasets"])
    if name is None and len(names) > 1:
        raise InputError(f"The config has the datasets {listing(names)}. Name one.")
    if (name := name or names[0]) not in names:
        raise InputError(f"The config has no dataset {name!r}. {suggestion(name, names)}")
    dataset = DatasetConfig(name, resolved)
    if (cohort := dataset.new_cohort if new_samples else dataset.cohort) is None:
        raise InputError(f"The dataset {name!r} has no `new_samples`.")
    return read_cohort({**cohort.keys, "regress_out": dataset.keys["regress_out"]}, cohort.new)
