"""The plots as a notebook calls them: on the library's own results, with no further argument."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.text import Text

import omigraph
from omigraph.plots.style import PALETTE, save
from omigraph.plots.survival import survival_curves
from omigraph.plots.tracks import draw_tracks
from omigraph.plots.tree import subtype_tree
from omigraph.simulate import cohort


def texts(figure):
    return {" ".join(text.get_text().split()) for text in figure.findobj(Text)}


def test_a_fitted_tree_and_its_survival_can_be_drawn_and_saved(tmp_path):
    simulated = cohort(120, 3, {"rna": 80}, effect=3)
    model = omigraph.FHClust().fit(simulated.views)
    clusters = pd.Series(model.labels_, simulated.samples.index)
    assert f"Subtype 1 (n={(clusters == 1).sum()})" in texts(subtype_tree(model.tree_))

    tables = omigraph.kaplan_meier(clusters, simulated.samples[["time", "event"]])
    name = "Luminal, immune-rich and sensitive to $hormones$"
    figure = survival_curves(tables["survival_curves"], tables["at_risk"], names={1: name})
    assert name in texts(figure)
    assert figure.axes[0].lines[0].get_color() == PALETTE[0]
    paths = [tmp_path / f"curves.{kind}" for kind in ("svg", "pdf", "png")]
    save(figure, *paths)
    svg, pdf, png = (path.read_bytes() for path in paths)
    assert b"$hormones$</text>" in svg and b"/FontFile2" in pdf
    assert int.from_bytes(png[16:20]) == round(300 * figure.get_figwidth())


def test_each_track_has_its_own_colours_and_no_sub_stages():
    stages = [f"Stage {main}{sub}" for main in ("I", "II", "III") for sub in ("", "A", "B", "C")]
    variables = pd.DataFrame({"stage": stages, "age": np.arange(12.0)}).assign(
        sex=["f", "m"] * 6, site=["a", "b", "c"] * 4, kind=["x", "y", "z"] * 4
    )
    keys = draw_tracks(Figure().subplots(), variables)
    assert [level for level, _ in keys["stage"]] == ["Stage I", "Stage II", "Stage III"]
    colours = [colour for key in keys.values() for _, colour in key]
    assert len(set(colours)) == len(colours) == 13
