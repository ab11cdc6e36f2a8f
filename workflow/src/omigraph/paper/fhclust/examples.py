"""The paper's small examples, and what it says about them."""

from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.randomness import generator
from omigraph.graphs.closure import dendrogram
from omigraph.paper.claims import Claim
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.preprocessor import Preprocessor
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.picture import cut
from omigraph.subtype.published.paper import FHClustPaper, consensus
from omigraph.subtype.settings import SubtypeSettings

VARIANCES = np.repeat([1, 0.5], 5)
ROUNDING = 1e-6


def two_variances(seed: int, draw: int) -> list[Prepared]:
    """Fig. 5's data: three views of 10 patients x 100 normal features, with VARIANCES."""
    rng = generator(seed, "two variances", draw)
    values = rng.standard_normal((3, len(VARIANCES), 100)) * np.sqrt(VARIANCES)[:, None]
    frames = {name: pd.DataFrame(view) for name, view in zip("abc", values, strict=True)}
    return Preprocessor().fit(frames).views_


def _combined(views: list[Prepared], measure: str) -> np.ndarray:
    """The consensus under the `lukasiewicz` or the `euclidean` measure."""
    return consensus(FHClustPaper(similarity=measure).relation(view.values) for view in views)


def claims(draws: int, seed: int) -> list[Claim]:
    """Each is judged over `draws` of Fig. 5's data, where the paper shows one."""
    cohorts = [two_variances(seed, draw) for draw in range(draws)]
    data = f"{draws} simulated draws of 10 patients x 3 views, as for Fig. 5"

    def separated(method: str, measure: Any = "lukasiewicz") -> float:
        found = map(SubtypeSettings(k=2, similarity=measure).subtyper(method).partition, cohorts)
        return float(np.mean([adjusted_rand(each.labels, VARIANCES) == 1 for each in found]))

    def branch(measure: str) -> float:
        narrow = frozenset(np.flatnonzero(VARIANCES < 1))
        return float(np.mean([narrow in _branches(_combined(v, measure)) for v in cohorts]))

    fuzzy, crisp = separated("fhclust_paper"), separated("fhclust_paper", "euclidean")
    fuzzy_branch, crisp_branch = branch("lukasiewicz"), branch("euclidean")
    triangle = max(_excess(FHClustPaper().relation(v[0].values), np.add) for v in cohorts)
    ultrametric = max(_excess(_combined(v, "lukasiewicz"), np.maximum) for v in cohorts)
    majority = np.mean([_follows_majority(views) for views in cohorts])
    return [
        Claim(
            "The Lukasiewicz similarity is a fuzzy equivalence relation",
            "derived",
            f"largest breach of transitivity {triangle:.1g}",
            data,
            triangle < ROUNDING,
            rule="no breach beyond rounding",
        ),
        Claim(
            "One less the min-transitive consensus is ultrametric (Lemma 1)",
            "cited as proved",
            f"largest breach {ultrametric:.1g}",
            data,
            ultrametric < ROUNDING,
            rule="no breach beyond rounding",
        ),
        Claim(
            "Each combined cluster occurs in two of the three input dendrograms (Fig. 4)",
            "in one example of four patients",
            f"in {majority:.0%} of draws, for the first four patients",
            data,
            None,
            rule="the paper's example is not given in numbers",
        ),
        Claim(
            "The Lukasiewicz dendrogram separates the two groups perfectly (Fig. 5)",
            "in one draw",
            f"in {fuzzy:.0%} of draws. Authors' script: in {separated('fhclust_authors'):.0%}",
            data,
            fuzzy > 0.5,
            f"in {separated('fhclust'):.0%} of draws",
            "the cut into two gives the two groups in most draws",
        ),
        Claim(
            "The Lukasiewicz dendrogram separates them better than the Euclidean one (Fig. 5)",
            "in one draw",
            f"perfect in {fuzzy:.0%} against {crisp:.0%}; the group of low variance is a branch in "
            f"{fuzzy_branch:.0%} against {crisp_branch:.0%}",
            data,
            fuzzy > crisp,
            rule="the cut into two is perfect more often",
        ),
    ]


def _excess(relation: np.ndarray, join: np.ufunc) -> float:
    """How far D(x, z) exceeds join(D(x, y), D(y, z)) at most, for D = 1 - relation."""
    distances = 1 - relation
    return float((distances[:, None] - join(distances[:, :, None], distances[None])).max())


def _branches(relation: np.ndarray) -> set[frozenset[int]]:
    tree = dendrogram(relation)
    cuts = [cut(tree, k) for k in range(1, len(relation) + 1)]
    return {frozenset(np.flatnonzero(labels == label)) for labels in cuts for label in set(labels)}


def _follows_majority(views: list[Prepared]) -> bool:
    relations = [FHClustPaper().relation(view.values)[:4, :4] for view in views]
    inputs = [_branches(relation) for relation in relations]
    merged = _branches(consensus(relations))
    return all(sum(branch in each for each in inputs) >= 2 for branch in merged)
