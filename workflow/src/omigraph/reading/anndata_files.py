"""AnnData (.h5ad) and MuData (.h5mu) files."""

from collections.abc import Mapping
from typing import Any

import anndata
import mudata
import numpy as np
import pandas as pd
from scipy import sparse

from omigraph.core.errors import InputError, suggestion
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import reading
from omigraph.reading.words import SYMBOL


def read_anndata(view: Mapping[str, Any]) -> Raw:
    """X or a `layer`; from a MuData, of the `modality`, which is by default the view's name."""
    path, layer = view["path"], view.get("layer")
    with reading(path, "AnnData or MuData"):
        data = _opened(path)
        if hasattr(data, "mod"):
            name = view.get("modality", view["name"])
            if name not in data.mod and ("modality" in view or len(data.mod) > 1):
                raise InputError(
                    f"{path} has no modality {name!r}. Name one with the view's `modality`. "
                    + suggestion(name, data.mod)
                )
            data = data.mod.get(name, next(iter(data.mod.values())))
        require_size(path, *data.shape)
        values = data.X if layer is None else data.layers.get(layer)
        if values is None:
            raise InputError(
                f"{path} has no {'X' if layer is None else f'layer {layer!r}'}. Set `layer`. "
                + suggestion(layer or "X", data.layers)
            )
        values = values[:]
        values = values.toarray() if sparse.issparse(values) else np.asarray(values)
    values = values.astype(np.result_type(values, np.float32), copy=False)
    raw = Raw(values, data.obs_names.to_numpy(str), data.var_names.to_numpy(str), "rows")
    if column := view.get("symbol_column", next(filter(SYMBOL.fullmatch, data.var), None)):
        if column not in data.var:
            raise InputError(f"{path}: `var` has no {column!r}. {suggestion(column, data.var)}")
        raw.annotation = {"columns": {"symbol": data.var[column].to_numpy(str)}}
    return raw


def anndata_samples(source: Mapping[str, Any]) -> pd.DataFrame:
    """The ids and `obs`. A MuData's modalities add their own columns."""
    path = source["path"]
    with reading(path, "AnnData or MuData"):
        data = _opened(path)
        table = data.obs.astype(object)
        for modality in getattr(data, "mod", {}).values():
            table = table.combine_first(modality.obs.astype(object))
    return table.reset_index(names="", allow_duplicates=True)


def _opened(path: str) -> Any:
    if path.lower().endswith(".h5mu"):
        return mudata.read_h5mu(path, backed=True)
    return anndata.read_h5ad(path, backed="r")
