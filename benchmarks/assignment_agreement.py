"""Whether new patients are assigned to the subtypes that the whole cohort would give them."""

from pathlib import Path

from sklearn.metrics import adjusted_rand_score

from benchmarks.classification_cohorts import breast_frames
from omigraph import GSSL, FHClust
from omigraph.core.randomness import generator


def assignment_agreement(data: Path, splits: int = 10) -> list[float]:
    """For each split, the ARI on the third of BIC that neither clustering nor training saw."""
    frames = breast_frames(data)
    whole = FHClust(n_clusters=3, n_jobs=1).fit(frames).labels_.sort_index()
    found = []
    for split in range(splits):
        rest = generator(0, "assignment", split).permutation(whole.index)[: len(whole) // 3]
        old = {name: frame.drop(rest) for name, frame in frames.items()}
        model = GSSL(n_jobs=1).fit(old, FHClust(n_clusters=3, n_jobs=1).fit(old).labels_)
        assigned = model.predict_table({name: frame.loc[rest] for name, frame in frames.items()})
        found.append(adjusted_rand_score(whole[rest], assigned["predicted"].astype(int)))
    return found
