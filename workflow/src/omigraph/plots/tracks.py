"""Strips of colour over a heat map, one per variable, and their legend."""

import re
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from omigraph.plots.style import CLASS_PALETTE, GREY, PALE, wrapped

MOST_TRACKS = 8
MOST_LEVELS = 8
TRACK_INCHES = 0.14
RAMPS = ("Purples", "Greys", "YlGn", "Oranges", "PuBu", "RdPu", "YlOrBr", "BuGn")
_LEGEND_CHARACTERS = 118
_STAGE = re.compile(r"^((?:stage[ _]?)?(?:IV|I{1,3})|[cp]?[TNM][0-4])(?:[a-d]|mi|\s*\().*", re.I)
_UNSTAGED = re.compile(r"stage[ _]?X|[cp]?[TNM]X", re.I)

Key = list[tuple[str, str]]


def draw_tracks(
    axes: Axes, variables: pd.DataFrame, palettes: Mapping[str, Mapping[Any, str]] | None = None
) -> dict[str, Key]:
    """A strip for each of the first columns, whose rows are in drawing order. Returns their keys.

    `palettes` fixes the colours of some columns. Each of the others gets a hue of its own, and
    float columns are drawn as numbers. Sample i is centred on x = i, and missing values are white.
    """
    strips, keys, ramps, hues = [], {}, cycle(RAMPS), cycle(CLASS_PALETTE)
    for name, values in variables.dropna(axis=1, how="all").iloc[:, :MOST_TRACKS].items():
        if palettes and name in palettes:
            pixels, keys[name] = _categories(values, palettes[name])
        elif values.dtype.kind == "f":
            pixels, keys[name] = _numbers(values, next(ramps))
        elif _ordered(levels := main_stages(values)):
            pixels, keys[name] = _categories(levels, _shades(levels, next(ramps)))
        else:
            shown = _commonest(levels, len(CLASS_PALETTE))
            pixels, keys[name] = _categories(levels, {level: next(hues) for level in shown})
        strips.append(pixels)
    axes.imshow(strips, aspect="auto", interpolation="none")
    axes.hlines(np.arange(len(strips) - 1) + 0.5, -0.5, len(variables) - 0.5, "white", lw=1.5)
    axes.set_yticks(range(len(strips)), [wrapped(name, 40) for name in keys], size=7)
    axes.set(xticks=[], frame_on=False)
    axes.tick_params(length=0)
    return keys


def track_legend(figure: Figure, keys: Mapping[str, Key]) -> None:
    """Under the figure, a column for each key, or several for a long one."""
    columns = [
        [("" if start else name, "none"), *key[start : start + MOST_LEVELS]]
        for name, key in keys.items()
        for start in range(0, len(key), MOST_LEVELS)
    ]
    rows, width = max(map(len, columns)), _LEGEND_CHARACTERS // len(columns) - 3
    entries = [entry for part in columns for entry in part + [("", "none")] * (rows - len(part))]
    legend = figure.legend(
        [Patch(facecolor=colour) for _, colour in entries],
        [wrapped(text, width) for text, _ in entries],
        loc="outside lower center",
        ncols=len(columns),
        fontsize=6.5,
        handlelength=0.9,
        handletextpad=0.4,
        labelspacing=0.25,
        columnspacing=0.8,
    )
    for text, (_, colour) in zip(legend.get_texts(), entries, strict=True):
        text.set_fontweight("bold" if colour == "none" else "normal")


def main_stages(values: pd.Series) -> pd.Series:
    """Many levels are shown without their sub-stages: `Stage IIB` as `Stage II`, `T1c` as `T1`."""
    text = values.map(str, na_action="ignore")
    return text.str.replace(_STAGE, r"\1", regex=True) if text.nunique() > MOST_LEVELS else text


def _ordered(levels: pd.Series) -> bool:
    """Whether shades of one hue suit the levels: they are two, or mostly stages."""
    own = levels.dropna().unique()
    return len(own) <= 2 or sum(bool(_STAGE.match(f"{level}a")) for level in own) > len(own) / 2


def _commonest(levels: pd.Series, most: int) -> list[str]:
    return sorted(levels.value_counts().sort_index().nlargest(most).index)


def _shades(levels: pd.Series, ramp: str) -> dict[str, str]:
    """A stage that could not be assessed, such as `TX`, is grey."""
    shown = _commonest(levels, MOST_LEVELS)
    known = [level for level in shown if not _UNSTAGED.fullmatch(level)]
    shades = map(to_hex, colormaps[ramp](np.linspace(0.25, 0.9, len(known))))
    return dict(zip(known, shades, strict=True)) | {s: GREY for s in shown if s not in known}


def _categories(values: pd.Series, palette: Mapping[Any, str]) -> tuple[np.ndarray, Key]:
    codes, levels = pd.factorize(values)
    painted = [palette.get(level, PALE) for level in levels]
    key = [(str(level), colour) for level, colour in palette.items() if level in levels]
    key += [("other", PALE)] * (PALE in painted)
    return np.array([to_rgb(colour) for colour in (*painted, "white")])[codes], key


def _numbers(values: pd.Series, ramp: str) -> tuple[np.ndarray, Key]:
    low, high = values.min(), values.max()
    shades = colormaps[ramp].with_extremes(bad="white")
    pixels = shades(0.15 + 0.85 * (values.to_numpy() - low) / (high - low or 1))[:, :3]
    return pixels, [(f"{low:,.4g}", to_hex(shades(0.15))), (f"{high:,.4g}", to_hex(shades(1.0)))]
