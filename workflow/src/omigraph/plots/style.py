"""The look that every figure shares."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten, wrap
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Four of Okabe and Ito's colour-blind-safe colours first. No hue comes twice among the first nine.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#5B2C83", "#C1272D", "#4D4D4D", "#8C6D31",
    "#A6B727", "#56B4E9", "#F4846A", "#0B4F3C", "#B39DDB", "#7FD1C0", "#E6D200",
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
PAGE_INCHES = 7.2  # A journal's two columns.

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
    "savefig.dpi": 300,
    "svg.fonttype": "none",
    "svg.hashsalt": "omigraph",
    "text.color": INK,
    "text.parse_math": False,  # Users' text stays text, dollar signs too.
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw figures inside this, or in a function that it decorates."""
    import matplotlib  # slow to import, and a page needs only the colours

    with matplotlib.rc_context(STYLE):
        yield


def colours(names: Iterable[Any], palette: Sequence[str] = PALETTE) -> dict[Any, str]:
    """One colour for each cluster or class, by its place among `names`."""
    return {name: palette[place % len(palette)] for place, name in enumerate(names)}


def tint(colour: str, place: int) -> str:
    """The colour itself at place 0, and then lighter and darker shades of it in turn."""
    towards, share = (0, 255)[place % 2], 1 - 0.58 ** ((place + 1) // 2)
    mixed = (round(part + share * (towards - part)) for part in bytes.fromhex(colour[1:]))
    return f"#{bytes(mixed).hex()}" if place else colour


def dashes(place: int) -> str:
    """A line style that tells series apart where there are too many for colour alone."""
    return ("-", "--", ":")[place // 6 % 3]


def short(text: object, width: int = 28) -> str:
    """`text` cut to fit a label. The middle goes, since names often differ only at an end."""
    line = shorten(str(text), 10_000)
    end = (width - 1) // 2
    return line if len(line) <= width else f"{line[: width - 1 - end]}…{line[-end:]}"


def wrapped(text: object, width: int = 24) -> str:
    """`text` as a label of several lines. Only a very long one is cut."""
    breakable = short(text, 60).replace("_", "_\t")
    return "\n".join(wrap(breakable, width, expand_tabs=False, replace_whitespace=False)).replace(
        "\t", ""
    )


def save(figure: "Figure", *paths: str | Path) -> None:
    """Write the figure in the format of each path, without a date, so that reruns agree.

    It is laid out once for all of them, and keeps that layout.
    """
    import matplotlib

    options: dict[str, dict[str, Any]] = {
        ".pdf": {"metadata": {"CreationDate": None}},
        ".svg": {"metadata": {"Date": None}, "dpi": 150},
        ".png": {"pil_kwargs": {"compress_level": 3}},
    }
    with styled(), matplotlib.rc_context({"figure.constrained_layout.use": False}):
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        for path in paths:
            figure.savefig(path, **options.get(Path(path).suffix, {}))
