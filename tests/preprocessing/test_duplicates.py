import numpy as np
import pandas as pd
import pytest
from benchmarks.cohorts import TCGA, prepared_views

from omigraph import Dataset, Preprocessor
from omigraph.preprocessing import duplicates
from omigraph.preprocessing.duplicates import find_duplicates


def found(*matrices, kind="continuous"):
    """Each copy's row with that of its original."""
    ids = np.char.mod("%05d", np.arange(len(matrices[0])))
    views = {f"v{number}": pd.DataFrame(1.0 * x, ids) for number, x in enumerate(matrices)}
    data = Dataset(views, options={name: {"kind": kind, "transform": "none"} for name in views})
    table = find_duplicates(Preprocessor().fit(data).views_)
    return dict(zip(table["sample"].astype(int), table["duplicate_of"].astype(int), strict=True))


def tight_group(rng):
    return rng.normal(np.outer(np.arange(200) < 3, rng.normal(0, 8, 300)))


# Cohorts without copies, and their kinds. The first four can tell one sample from all others.
COHORTS = {
    "Gaussian": (lambda rng: rng.normal(size=(150, 300)), "continuous"),
    "factors": (lambda rng: rng.normal(rng.normal(size=(150, 4)) @ rng.normal(size=(4, 300))), ""),
    "genotypes": (lambda rng: rng.binomial(2, rng.uniform(0.05, 0.5, 400), (150, 400)), "genotype"),
    "mutations": (lambda rng: rng.random((150, 1000)) < 0.03, "binary"),
    "few mutations": (
        lambda rng: rng.random((600, 200)) < rng.exponential(0.005, (600, 1)),
        "binary",
    ),
    "few SNPs": (lambda rng: rng.binomial(2, 0.2, (800, 15)), "genotype"),
    "linked SNPs": (lambda rng: rng.binomial(2, 0.3, (400, 10)).repeat(40, axis=1), "genotype"),
    "arms": (lambda rng: rng.choice([-1, *[0] * 18, 1], (400, 20)).repeat(30, axis=1), ""),
    "three features": (lambda rng: rng.normal(size=(800, 3)), ""),
    "rounded": (lambda rng: rng.normal(size=(800, 8)).round(), ""),
    "a plane": (lambda rng: rng.normal(size=(500, 2)) @ rng.normal(size=(2, 200)), ""),
    "unequal spreads": (lambda rng: rng.normal(0, rng.lognormal(0, 1, (300, 1)), (300, 200)), ""),
    "log-normal": (lambda rng: rng.lognormal(0, 2, (300, 200)), ""),
    "a far group of three": (tight_group, ""),
    "small, clear classes": (lambda rng: rng.normal(rng.normal(0, 3, (8, 99)).repeat(8, 0)), ""),
}


@pytest.mark.parametrize("name", COHORTS)
def test_no_false_alarm(name):
    draw, kind = COHORTS[name]
    for seed in range(3):
        assert not found(draw(np.random.default_rng(seed)), kind=kind or "continuous")


@pytest.mark.parametrize("name", list(COHORTS)[:4])
def test_copies_are_named_with_the_first_of_their_set(name):
    draw, kind = COHORTS[name]
    values = draw(np.random.default_rng(0))
    values[[40, 90, 141]] = values[[7, 7, 60]]
    assert found(values, kind=kind or "continuous") == {40: 7, 90: 7, 141: 60}


@pytest.mark.parametrize(("copies", "error"), [(2, 0), (2, 0.5), (4, 0.3), (8, 0.05)])
def test_a_cohort_of_replicates(copies, error):
    rng = np.random.default_rng(0)
    views = [rng.normal(np.tile(rng.normal(size=(40, 200)), (copies, 1)), error) for _ in "ab"]
    assert found(*views) == {row: row % 40 for row in range(40, 40 * copies)}


def test_one_view_that_was_copied_is_enough():
    first, second = np.random.default_rng(0).normal(size=(2, 80, 100))
    first[50] = first[3] + 0.2 * second[0]
    assert found(first, second) == {50: 3}


@pytest.mark.parametrize("copies", [3, 60])
@pytest.mark.parametrize(("offset", "factor"), [(1.5, 1), (0, 2)])
def test_a_copy_at_another_level_or_scale_is_found(copies, offset, factor):
    rng = np.random.default_rng(0)
    values = rng.normal(rng.normal(5, 1, 100), rng.uniform(0.5, 2, 100), (60, 100))
    values = np.vstack([values, offset + factor * values[:copies]])
    assert found(values) == {60 + row: row for row in range(copies)}


def test_trees_find_what_the_exact_search_does(monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 100))
    values[-30:] = rng.normal(values[:30], 0.3)
    monkeypatch.setattr(duplicates, "EXACT", 100)
    monkeypatch.setattr(duplicates, "LEAF", 100)
    assert found(values) == {1470 + row: row for row in range(30)}


@pytest.mark.parametrize("cohort", TCGA)
def test_no_false_alarm_on_tumours(real, cohort):
    assert all(
        t.empty for t in duplicates.resemblances(prepared_views(real / "data", cohort)).values()
    )
