import numpy as np
import pytest
from benchmarks import leakage

from omigraph import InputError
from omigraph.core.storage import read_table
from omigraph.report.part import sections
from report_runs import analysed, section, words, written

QUICK = {"classify": {"methods": ["gssl"], "folds": 3, "repeats": 1, "analyses": []}}


def run(folder, design, signal, **keys):
    data = design(np.random.default_rng(0), signal)
    views = {name: frame.add_prefix("f") for name, frame in data.views.items()}
    dataset = written(folder, views, data.samples) | {"label": "y", "tasks": ["classify"], **keys}
    return analysed(folder, {"datasets": {"d": dataset}, **QUICK})(), dataset


def test_the_signature_is_shown_and_a_dataset_can_take_it_as_its_model(tmp_path):
    results, dataset = run(tmp_path, leakage.duplicates, True)
    path = "results/d/classify/gssl/signature.tsv"
    own, features = section(results, "Class signature"), read_table(tmp_path / path)["feature"]
    assert f"A signature of {len(features) - 1} features" in words(own) and features[0] in words(
        own
    )
    assert own.blocks[0][0].draw().axes[0].get_xscale() == "log"
    analysed(tmp_path, {"datasets": {"e": {"views": dataset["views"], "model": path}}})
    calls = read_table(tmp_path / "results/e/predictions.tsv").set_index("sample")["predicted"]
    assert (calls == results.sheet["y"]).mean() > 0.9


def test_no_accuracy_is_claimed_for_what_the_design_tells(tmp_path):
    results, _ = run(tmp_path, leakage.mutations_by_site, False, regress_out=["site"])
    assert "(site), which alone gives" in section(results, "Classification").findings[0].lead
    assert section(results, "Class signature").findings[0].lead.startswith("Do not use")


def test_a_continuous_label_is_refused_before_any_fit(tmp_path):
    with pytest.raises(InputError, match=r"'age'.*looks continuous"):
        run(tmp_path, leakage.spread_by_age, False, label="age")
    assert not (tmp_path / "results/d/work/prepared").exists()


@pytest.mark.parametrize("same", [True, False])
def test_training_patients_are_no_second_cohort_but_namesakes_are(tmp_path, same):
    data = leakage.site_scale(np.random.default_rng(0 if same else 1), False)
    new = written(tmp_path, {"a": data[:60].views["a"].add_prefix("f")}, data.samples[:60], "new")
    first = lambda rng, signal: leakage.site_scale(rng, signal)[:80]  # noqa: E731
    results, _ = run(tmp_path, first, False, new_samples=new)
    assert results.top.has("new_samples/classify/scores") != same
    said = " ".join(words(own) for own in sections(results))
    assert ("are training samples, and so no independent test" in said) == same
