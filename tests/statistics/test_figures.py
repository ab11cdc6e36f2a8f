import numpy as np
import pandas as pd
import pytest
from benchmarks.pathways import simulated

from omigraph import describe_groups
from omigraph.data.view import View
from omigraph.plots.alterations import oncoprint
from omigraph.plots.brain import brain_maps
from omigraph.plots.heatmap import marker_heatmap
from omigraph.plots.pathways import pathway_map
from omigraph.plots.style import save
from omigraph.plots.variants import manhattan

NAME = "$x^{$ & <b>"


def drawn(figure, folder):
    save(figure, folder / "figure.svg")
    return (folder / "figure.svg").read_text()


@pytest.mark.parametrize("k", [2, 15])
def test_the_figures_show_every_sample_and_keep_names_as_text(k, tmp_path):
    data = simulated()
    groups = pd.qcut(data.views["rna"]["g0"], k, labels=False).to_numpy() + 1
    tables = describe_groups(groups, data).tables
    age = pd.DataFrame({"age": np.arange(len(data), dtype=float)}, data.ids)
    heat = marker_heatmap(tables["marker_values"], age, names={1: NAME})
    onco = oncoprint(tables["oncoprint"], names={1: NAME})
    for figure in (heat, onco, pathway_map(tables["pathways"], {1: NAME})):
        assert "$x^{$ &amp; &lt;b&gt;" in drawn(figure, tmp_path)
    assert heat.axes[1].images[0].get_array().shape[1] == len(data)
    pixels = onco.axes[2].images[0].get_array()
    genes = [f"mutations: {label.get_text()}" for label in onco.axes[2].get_yticklabels()]
    assert list((pixels[..., 0] < 0.5).sum(axis=1)) == list(
        tables["oncoprint"][genes].eq("mutated").sum()
    )


@pytest.mark.parametrize("placed", [True, False])
def test_the_manhattan_plot_names_the_lead_snp(placed, tmp_path):
    rng, cases = np.random.default_rng(0), np.arange(200) % 2
    counts = rng.binomial(2, 0.2 + 0.4 * np.outer(cases, np.arange(300) == 7)).astype(np.int8)
    known = {"chromosome": np.repeat(["10", "2", "X"], 100), "position": np.arange(1, 301)}
    names = np.array([f"rs{number}" for number in range(300)])
    view = View(
        "snps",
        np.arange(200).astype(str),
        names,
        counts,
        "genotype",
        annotation=known if placed else {},
    )
    figure = manhattan(describe_groups(cases, [view]).tables["variants"])
    assert ">rs7<" in drawn(figure, tmp_path)
    ticks = [label.get_text() for label in figure.axes[0].get_xticklabels()]
    assert ticks == (["2", "10", "X"] if placed else [""])


def test_the_brain_is_cut_at_the_peak(tmp_path):
    nibabel = pytest.importorskip("nibabel")
    effects = np.random.default_rng(0).normal(0, 0.1, (8, 8, 8))
    effects[2, 3, 4] = -1
    maps = {
        name: nibabel.Nifti1Image(sign * effects, np.diag([-3.0, 3, 3, 1]))
        for name, sign in (("SZ", 1), ("HC", -1))
    }
    assert "SZ against HC: peak at -6, 9, 12 mm" in drawn(brain_maps(maps), tmp_path)
