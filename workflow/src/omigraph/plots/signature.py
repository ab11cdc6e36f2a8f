"""What a signature gains with each further feature."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from omigraph.plots.classification import GUIDE, LOW, WHOLE
from omigraph.plots.style import INK, PALE, PALETTE, styled

TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500)


@styled()
def signature_curve(curve: pd.DataFrame) -> Figure:
    """Held-out balanced accuracy, with its interval, by the number of features."""
    figure = Figure(LOW)
    axes, score = figure.subplots(), "balanced_accuracy"
    sizes, chosen, full = (curve[curve["model"] == m] for m in ("fixed size", "signature", "full"))
    axes.fill_between(sizes["features"], sizes["low"], sizes["high"], color=PALE, linewidth=0)
    axes.plot(sizes["features"], sizes[score], "o-", color=INK, markersize=3, label="Fixed size")
    axes.plot(chosen["features"], chosen[score], "D", color=PALETTE[1], label="Signature")
    for value in full[score]:
        axes.axhline(value, label="Full model", **GUIDE)
    axes.set(xscale="log", xlabel="Features", ylabel="Balanced accuracy", ylim=WHOLE)
    ticks = [tick for tick in TICKS if tick <= sizes["features"].max()]
    axes.set_xticks(ticks, map(str, ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower right")
    return figure
