"""Drawing both papers' figures and judging their claims."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.core.storage import read_table, write_table
from omigraph.paper.claims import claims_table
from omigraph.paper.fhclust import example_figures, examples, figures, tables
from omigraph.paper.fhclust.comparison import compare
from omigraph.paper.fhclust.comparison_claims import Benchmark
from omigraph.paper.fhclust.results import Results
from omigraph.paper.gssl.cohort import load_cohort, simulated_cohort
from omigraph.paper.gssl.parts import on_cohort, on_toy_data
from omigraph.pipeline.demo import write_cohort
from omigraph.pipeline.terminal import say
from omigraph.plots.style import styled
from omigraph.preprocessing.prepared import load_views
from omigraph.reading.annotations import load_sheet, survival, variables
from omigraph.reading.cohort import load_alignment
from omigraph.simulate import cohort

Paths = Mapping[str, str]
Tables = dict[str, pd.DataFrame]


def gssl_toys(reduced: bool, seed: int, outputs: Paths) -> Tables:
    return {"claims": on_toy_data(_folder(outputs), seed, reduced)}


def gssl_cohort(
    reduced: bool, seed: int, outputs: Paths, dataset: Mapping[str, Any] | None = None, **files: Any
) -> Tables:
    subjects = load_cohort(files, dataset) if dataset else simulated_cohort(seed, reduced)
    return {"claims": on_cohort(subjects, _folder(outputs), seed, reduced)}


def simulate(shape: tuple[int, int], seed: int, outputs: Paths) -> None:
    samples, subtypes = shape
    simulated = cohort(samples, subtypes, missing=0, seed=seed + subtypes)
    write_cohort(simulated.views, simulated.samples, _folder(outputs))


def fhclust_examples(reduced: bool, seed: int, outputs: Paths) -> Tables:
    with styled():
        example_figures.draw(_folder(outputs), seed)
    return {"claims": claims_table("FH-Clust", examples.claims(10 if reduced else 200, seed))}


def fhclust_comparison(
    views: list[str],
    sheet: str,
    alignment: str,
    name: str,
    clinical: list[str],
    methods: list[str],
    permutations: int | None,
    seed: int,
) -> Tables:
    table, shapes = load_sheet(sheet), load_alignment(alignment)["views"]
    against = survival(table), variables(table, clinical)
    scores, counts = compare(load_views(views), *against, methods, permutations, seed)
    counts.insert(2, "read", [shapes[view]["features"] for view in counts["view"]])
    for part in (scores, counts):
        part.insert(0, "dataset", name)
    return {"scores": scores, "counts": counts}


def fhclust_benchmark(
    scores: list[str], counts: list[str], simulated: list[str], outputs: Paths
) -> Tables:
    first, second = (pd.concat(map(read_table, p), ignore_index=True) for p in (scores, counts))
    results = Results(first, second, simulated)
    with styled():
        for items in (figures, tables):
            items.draw(results, _folder(outputs))
    return {"claims": claims_table("FH-Clust", Benchmark(results).claims())}


def claims(parts: list[str], outputs: Paths) -> None:
    read = [read_table(path, ["published", "measured", "default"]) for path in parts]
    write_table(pd.concat(read), outputs["claims"])
    say(f"Claims: {Path(outputs['claims']).resolve()}")


def _folder(outputs: Paths) -> Path:
    return Path(next(iter(outputs.values()))).parent
