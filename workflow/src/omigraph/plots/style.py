"""The look that every figure shares."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe palette, then Paul Tol's muted one.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933",
    "#882255", "#44AA99", "#F0E442", "#AA4499", "#117733", "#DDCC77", "#000000",
)  # fmt: skip
# Classes take Tol's colours first, so that no class looks like a cluster.
CLASS_PALETTE = (
    "#332288", "#CC6677", "#44AA99", "#DDCC77", "#882255", "#88CCEE", "#117733", "#AA4499",
    "#999933", "#D55E00", "#0072B2", "#E69F00", "#000000", "#F0E442", "#777777",
)  # fmt: skip
RISK_COLOURS = {"Low": "#0072B2", "Medium": "#E69F00", "High": "#882255"}
MARKERS = "os^DvP*X<>hpH8d"
INK = "#222831"
GREY = "#8a919c"
PALE = "#d9dde3"

STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "omigraph",
    "text.color": INK,
    "text.parse_math": False,  # Users' text stays text, dollar signs too.
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save figures inside this."""
    import matplotlib  # slow to import, and a page needs only the colours

    with matplotlib.rc_context(STYLE):
        yield


def colours(names: Iterable[Any], palette: Sequence[str] = PALETTE) -> dict[Any, str]:
    """One colour for each cluster or class, by its place among `names`."""
    return {name: palette[place % len(palette)] for place, name in enumerate(names)}


def dashes(place: int) -> str:
    """A line style that tells series apart where there are too many for colour alone."""
    return ("-", "--", ":")[place // 6 % 3]


def short(text: object, width: int = 28) -> str:
    """`text` cut to fit a label. The middle goes, since names often differ only at an end."""
    line = shorten(str(text), 10_000)
    end = (width - 1) // 2
    return line if len(line) <= width else f"{line[: width - 1 - end]}…{line[-end:]}"


def save(figure: "Figure", *paths: str | Path) -> None:
    """Write the figure in the format of each path, without a date, so that reruns agree."""
    undated = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
    for path in paths:
        figure.savefig(path, metadata=undated.get(Path(path).suffix))
