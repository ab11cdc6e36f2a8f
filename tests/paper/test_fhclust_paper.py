import numpy as np
import pandas as pd
import pytest
from lifelines.statistics import multivariate_logrank_test
from matplotlib.backends.backend_agg import FigureCanvasAgg

from omigraph.core.storage import read_table
from omigraph.paper import figures as publishing
from omigraph.paper.claims import Claim, claims_table
from omigraph.paper.fhclust import example_figures, examples, figures, tables
from omigraph.paper.fhclust.comparison import compare
from omigraph.paper.fhclust.comparison_claims import Benchmark
from omigraph.paper.fhclust.results import Results, best_view
from omigraph.plots.style import styled
from omigraph.preprocessing.preprocessor import Preprocessor
from omigraph.simulate import cohort

# Per cohort, survival and enrichment that bear the paper out.
AS_PUBLISHED = {
    "fhclust_paper": (1.6, 2), "pins": (1.55, 2), "mcca": (1.5, 2), "snf": (1.45, 2),
    "spectral": (1.4, 3), "kmeans": (1.35, 2), "lracluster": (1.35, 2),
}  # fmt: skip


def invented(changes=None, cohorts=("x", "y"), views=("a", "b"), simulated=()):
    """`changes` alters fhclust_paper's rows for all views together."""
    rows = []
    for dataset in cohorts:
        for method, (survival, enriched) in AS_PUBLISHED.items():
            for view in (*views, None):
                factor = 1 if view is None else 0
                row = {"dataset": dataset, "method": method, "view": view, "k": 3, "seconds": 2.0}
                row |= {"smallest_cluster": 20, "largest_share": 0.5}
                for name, value in (
                    ("survival", survival),
                    ("enriched", enriched),
                    ("significant", 1),
                ):
                    row[name] = row[f"{name}_chi2"] = value * factor
                rows.append(row | (changes or {}) if factor and method == "fhclust_paper" else row)
    counts = pd.DataFrame(
        [(dataset, view, 100, 5000, 2000, 1900) for dataset in cohorts for view in views],
        columns=["dataset", "view", "patients", "read", "prepared", "after_gini"],
    )
    return Results(pd.DataFrame(rows), counts, list(simulated))


def with_verdict(results, verdict):
    return [claim.claim for claim in Benchmark(results).claims() if claim.verdict == verdict]


def test_verdicts_are_worded_from_what_holds():
    claims = [Claim("c", "1", "2", "d", holds) for holds in (np.True_, np.False_, None)]
    table = claims_table("P", claims)
    assert list(table)[:6] == ["paper", "claim", "published", "measured", "data", "verdict"]
    assert list(table["verdict"]) == ["reproduced", "not reproduced", "not testable on these data"]


def test_results_like_the_papers_reproduce_its_claims():
    assert with_verdict(invented(), "not reproduced") == []
    assert len(with_verdict(invented(), "reproduced")) == 13


@pytest.mark.parametrize(
    ("changes", "failing"),
    [
        ({"smallest_cluster": 1}, ["identifies subgroups"]),
        ({"k": 5}, ["chooses 2 to 4"]),
        ({"survival": 1.5}, ["best prognostic"]),
        ({"survival_chi2": 12}, ["chi-square distribution"]),
        ({"significant": 0}, ["differ in survival", "Each multi-omics"]),
        ({"enriched": 4}, ["Spectral clustering has"]),
        ({"enriched": 0}, ["second in", "clinically enriched", "on all views", "quite similarly"]),
    ],
)
def test_each_verdict_follows_its_measure(changes, failing):
    failed = with_verdict(invented(changes), "not reproduced")
    assert len(failed) == len(failing)
    assert all(words in claim for words, claim in zip(failing, failed, strict=True))


def test_simulated_cohorts_cannot_bear_out_a_claim_about_cancer():
    held = with_verdict(invented(simulated=["y"]), "reproduced")
    assert len(held) == 2
    assert not any("Table" in claim or "Fig." in claim for claim in held)


def test_the_best_view_is_chosen_per_cohort_and_ties_go_to_the_other_measure():
    alone = pd.DataFrame(
        {"dataset": list("xxyy"), "method": "m", "survival": [1, 2, 4, 3], "enriched": [1, 0, 2, 2]}
    )
    assert list(best_view(alone, "survival", "enriched").index) == [1, 2]
    assert list(best_view(alone, "enriched", "survival").index) == [0, 2]


def test_comparison_scores_the_clusters_that_it_finds():
    made = cohort(90, 2, {"a": 100, "b": 100}, effect=4, missing=0)
    sheet = made.samples
    views = Preprocessor().fit(made.views).views_
    scores, counts = compare(views, sheet, sheet[["subtype", "sex"]], ["kmeans"], 500, 0)
    expected = multivariate_logrank_test(sheet["time"], sheet["subtype"], sheet["event"]).p_value
    assert list(scores["view"]) == ["a", "b", None]
    np.testing.assert_allclose(scores["survival_chi2"], -np.log10(expected))
    assert scores[["k", "enriched", "tested"]].to_numpy().tolist() == [[2, 1, 2]] * 3
    assert counts["patients"].tolist() == [90, 90]


def test_the_closure_is_ultrametric_in_the_examples():
    equivalence, ultrametric, *_ = examples.claims(3, 0)
    assert equivalence.holds and ultrametric.holds


def test_every_item_is_marked_and_fits_its_page_with_long_names(tmp_path, monkeypatch):
    titles = {}

    def inspect(figure, pdf, png):
        FigureCanvasAgg(figure).draw()
        drawn, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
        assert page.contains(*drawn.min) and page.contains(*drawn.max), png
        titles[png] = figure.get_suptitle()

    monkeypatch.setattr(publishing, "save", inspect)
    names = [f"{number} cohort with a name much too long for a panel" for number in range(5)]
    results = invented(cohorts=names, views=["a view of very many words " * 2], simulated=names)
    with styled():
        figures.draw(results, tmp_path)
        tables.draw(results, tmp_path)
        example_figures.draw(tmp_path, 0)
    assert len(titles) == 13
    assert all("Simulated" in title or "invented" in title for title in titles.values())
    survival = read_table(tmp_path / "table3.tsv").query("method == 'pins'")["survival"]
    assert survival.tolist() == [1.55] * 5
