"""A view's names, which are enough to align it unless some of them raise a doubt."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from omigraph.core.storage import load_arrays
from omigraph.reading.patterns import config_line
from omigraph.reading.raw import Raw


@dataclass(frozen=True)
class Axes:
    """A Raw whose `values` are loaded only when they are asked for."""

    name: str
    source: str
    kind: str
    rows: np.ndarray
    columns: np.ndarray
    samples_in: str | None
    corner: str
    plain: bool
    set_aside: dict[str, str]
    settings: dict
    notes: list[str]
    values: Callable[[], np.ndarray]

    @classmethod
    def load(cls, path: str) -> "Axes":
        """From a stored Raw."""
        values = cache(lambda: load_arrays(path, ["values"])["values"])
        return cls(**load_arrays(path, cls.__annotations__.keys() - {"values"}), values=values)

    @classmethod
    def of(cls, raw: Raw) -> "Axes":
        known = {name: getattr(raw, name) for name in cls.__annotations__ if name != "values"}
        return cls(**known, values=lambda: raw.values)

    @property
    def place(self) -> str:
        return f"{self.source} (view {self.name!r})"

    def names(self, side: str) -> list[str]:
        return (self.rows if side == "rows" else self.columns).tolist()

    def line(self, key: str, names: list[str]) -> str:
        """The config's line that adds the names to one of the view's lists."""
        return config_line(key, list(dict.fromkeys([*self.settings.get(key, []), *names])))
