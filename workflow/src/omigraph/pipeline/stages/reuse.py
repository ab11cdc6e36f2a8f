"""Saving models, and applying them to samples that they have not seen."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.classify import reuse


def save_subtypes(seed: int, outputs: Mapping[str, str], **files: Any) -> None:
    reuse.subtype_model(files, seed).save(outputs["model"])


def predict(model: str, options: Mapping[str, Any], **files: Any) -> dict[str, pd.DataFrame]:
    return {"predictions": reuse.predictions(model, files, options)}


def assign(options: Mapping[str, Any], **files: Any) -> dict[str, pd.DataFrame]:
    return {"clusters": reuse.assigned_subtypes(files, options)}
