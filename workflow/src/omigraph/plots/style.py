"""The look that every figure shares."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe palette, then Paul Tol's muted one.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933",
    "#882255", "#44AA99", "#F0E442", "#AA4499", "#117733", "#DDCC77", "#000000",
)  # fmt: skip
MARKERS = "os^DvP*X<>hpH8d"
INK = "#222831"
GREY = "#8a919c"

STYLE = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": matplotlib.cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "text.color": INK,
    "text.parse_math": False,  # Users' text stays text, dollar signs too.
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save figures inside this."""
    with matplotlib.rc_context(STYLE):
        yield


def colours(names: Iterable[object]) -> dict[object, str]:
    """One colour for each cluster or class, by its place among `names`."""
    return {name: PALETTE[place % len(PALETTE)] for place, name in enumerate(names)}


def short(text: object, width: int = 28) -> str:
    """`text` cut to fit a label."""
    line = shorten(str(text), 10_000)
    return line if len(line) <= width else f"{line[: width - 1]}…"


def save(figure: Figure, *paths: str | Path) -> None:
    """Write the figure in the format of each path, without a date, so that reruns agree."""
    for path in paths:
        figure.savefig(
            path, metadata={"CreationDate": None} if str(path).endswith(".pdf") else None
        )
