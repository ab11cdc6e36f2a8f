"""Result tables and stored arrays. Nothing is pickled."""

import dataclasses
import json
import re
import zipfile
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

# Columns of the result tables that hold users' words, so that `001` and `NA` are read as written.
TEXT_COLUMNS = frozenset({
    "class", "dataset", "design", "duplicate_of", "feature", "group", "higher_in", "label",
    "level", "like", "predicted", "reference", "region", "sample", "variable", "view", "views",
})  # fmt: skip

# What a spreadsheet would run. Levels such as `+`, `-1` and `-/-` do not match.
_FORMULA = r"'*\s*(?:[=@].|[+-].*[(|!])"


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write tab-separated text with empty cells for missing values, and no index.

    Text that a spreadsheet would run as a formula gets a leading apostrophe, which `read_table`
    takes off again.
    """
    _rewrite_text(table, f"^(?={_FORMULA})", "'").to_csv(
        path, sep="\t", index=False, float_format="%.8g", lineterminator="\n"
    )


def read_table(path: str | Path, text: Iterable[str] = ()) -> pd.DataFrame:
    """Read a result table. `text` names text columns beyond TEXT_COLUMNS."""
    types = dict.fromkeys(TEXT_COLUMNS.union(text), str)
    table = pd.read_csv(path, sep="\t", dtype=types, keep_default_na=False, na_values=[""])
    return _rewrite_text(table, f"^'(?={_FORMULA})", "")


def _rewrite_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    substitute = cache(partial(re.compile(pattern, re.DOTALL).sub, replacement))

    def rewrite(cell: Any) -> Any:
        return substitute(cell) if isinstance(cell, str) else cell

    table = table.rename(columns=rewrite)
    for column in table.select_dtypes(["object", "string", "category"]):
        table[column] = table[column].map(rewrite)
    return table


def save_arrays(tree: Any, path: str | Path) -> None:
    """Store nested dataclasses, dicts and lists of arrays and plain values as an .npz file.

    The member `tree.json` holds the structure. Dataclasses come back as dicts, tuples as lists.
    """
    arrays: list[np.ndarray] = []

    def encode(node: Any) -> Any:
        if dataclasses.is_dataclass(node):
            node = {field.name: getattr(node, field.name) for field in dataclasses.fields(node)}
        if isinstance(node, Mapping):
            return {"dict": {key: encode(value) for key, value in node.items()}}
        if isinstance(node, list | tuple):
            return [encode(value) for value in node]
        if sparse.issparse(node):
            matrix = sparse.csr_array(node)
            return {"sparse": encode([matrix.data, matrix.indices, matrix.indptr, matrix.shape])}
        if isinstance(node, np.ndarray):
            arrays.append(node.astype(str) if node.dtype == object else node)
            return {"array": len(arrays) - 1}
        return node.item() if isinstance(node, np.generic) else node

    structure = json.dumps(encode(tree))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo("tree.json"), structure)
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load_arrays(path: str | Path, only: Iterable[str] | None = None) -> Any:
    """What `save_arrays` stored; with `only`, just those keys of the outermost dict."""
    with np.load(path, allow_pickle=False) as archive:

        def decode(node: Any) -> Any:
            match node:
                case {"dict": entries}:
                    return {key: decode(value) for key, value in entries.items()}
                case {"sparse": parts}:
                    *members, shape = decode(parts)
                    return sparse.csr_array(tuple(members), shape=tuple(shape))
                case {"array": number}:
                    return archive[str(number)]
                case list():
                    return [decode(value) for value in node]
            return node

        tree = json.loads(archive["tree.json"])
        return decode(tree) if only is None else {key: decode(tree["dict"][key]) for key in only}
