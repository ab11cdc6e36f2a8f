"""The `FHClust` subtyper."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from omigraph.core.parallel import threads
from omigraph.core.settings import setting
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.subtype.base import Fit, Subtyper
from omigraph.subtype.clustering import Clustering, Picture
from omigraph.subtype.fhclust.growth import Growth
from omigraph.subtype.fhclust.level import reason, without_details
from omigraph.subtype.fhclust.neighbourhood import Neighbourhood
from omigraph.subtype.fhclust.parameters import TreeParameters
from omigraph.subtype.fhclust.partition import peaked
from omigraph.subtype.fhclust.scores import view_scores
from omigraph.subtype.hierarchy import Hierarchy
from omigraph.subtype.picture import shown_rows
from omigraph.subtype.settings import RESAMPLES, SubtypeSettings
from omigraph.subtype.stability import resample
from omigraph.subtype.tree_tables import levels_table, tree_table


class FHClust(Subtyper):
    """A tested, fuzzy hierarchy of subtypes, for every sample that has at least one view.

    Each node gets a fuzzy neighbour graph per view. It splits where a test finds a gap
    (`distinct`), and otherwise by fuzzy c-means on the eigenvectors of the graphs' consensus
    (`graded`). `labels_` is one level of that tree. The outline is that of Ciaramella, Nardone and
    Staiano (2020); `FHClustPaper` is their method.

    Attributes
    ----------
    levels_ : DataFrame by sample, with a column per level, as in levels.tsv.
    tree_ : DataFrame, as in tree.tsv. Its first use runs the resamples behind `stability`.
    n_distinct_ : The number of groups with a gap between them; 1 on a continuum.

    Examples
    --------
    >>> from omigraph.simulate import cohort
    >>> model = FHClust().fit(cohort(subtypes=4).views)
    >>> model.n_clusters_, model.n_distinct_
    (4, 4)
    """

    _partial = True

    _: KW_ONLY
    n_resamples: int = setting(RESAMPLES, "Subsamples behind the stability in `tree_`.", minimum=0)
    null_draws: int = setting(
        SubtypeSettings.null_draws, "Uniform samples that calibrate the gap test.", minimum=99
    )
    parameters: TreeParameters = setting(TreeParameters(), "How the tree is grown.")

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        samples, given = all_samples(views), self.n_clusters
        # Landmarks go by a hash of the id, so that a subsample keeps most of them.
        hashes = pd.util.hash_array(samples.astype(object))
        landmarks = np.sort(np.argsort(hashes)[: max(self.parameters.n_landmarks, given or 0)])
        scores = [view_scores(v, samples, landmarks, self.parameters.n_components) for v in views]
        growth, most = Growth(scores, landmarks, self.parameters, seed), self.max_clusters
        growth.split_at_gaps(max(most, given or 0), self.null_draws)
        growth.add_graded(most)
        chosen = max(growth.k, 2)
        growth.refine(max(most, given or 0), given or 2)
        tree = growth.hierarchy()
        gains = [split.gain for split in tree.splits]
        if chosen == tree.n_distinct:
            chosen = without_details(gains[: chosen - 1], self.parameters)
        nodes, labels = np.unique(tree.level(given or chosen), return_inverse=True)
        return Clustering(
            samples,
            labels,
            dict(zip(tree.ks, np.cumsum(gains).tolist(), strict=True)),
            "share of the signal explained",
            peaked(tree.memberships[:, nodes - 1], labels),
            _picture(growth.seen(np.arange(len(samples))), tree, labels),
            "" if given else reason(chosen, tree.n_distinct, most),
            tree,
            {view.name: view.weight for view in scores},
        )

    def _keep(self, fit: Fit, rows: np.ndarray, index: pd.Index) -> None:
        assert fit.clustering.hierarchy
        self.n_distinct_ = fit.clustering.hierarchy.n_distinct
        self.levels_ = levels_table(fit.clustering).iloc[rows, 1:].set_axis(index) - 1 + self._first
        self._fit = fit
        vars(self).pop("tree_", None)

    @cached_property
    def tree_(self) -> pd.DataFrame:
        self._require_fitted()
        fit = self._fit
        with threads(self.n_jobs):
            tree = tree_table(fit.clustering, resample(fit, range(self.n_resamples)))
        return tree.assign(cluster=tree["cluster"] - 1 + self._first)


def _picture(root: Neighbourhood, tree: Hierarchy, labels: np.ndarray) -> Picture:
    """The consensus of some landmarks; the tree, continued within its leaves by average linkage."""
    shown = shown_rows(labels[root.rows])
    rows = root.rows[shown]
    levels = np.column_stack([tree.level(k)[rows] for k in tree.ks])
    apart = pdist(levels, "hamming")
    distances = np.where(apart > 0, 1 + apart, pdist(root.embedding.points()[shown]) / 2)
    similarity = root.relation[np.ix_(shown, shown)]
    similarity = (similarity / similarity.max()).clip(0)
    np.fill_diagonal(similarity, 1)
    return Picture(rows, similarity, linkage(distances, "average"))
