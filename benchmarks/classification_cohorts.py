"""Measurements of the default GSSL that each concern one cohort."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from benchmarks.cohorts import prepared_views, sample_table
from omigraph import GSSL, Preprocessor
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.study import Study
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared, all_samples


def breast_frames(data: Path) -> dict[str, pd.DataFrame]:
    """The views of BIC, which take no transform, with samples in rows."""
    paths = sorted((data / "tcga" / "BIC").glob("*.tsv.gz"))
    return {path.name.split(".")[0]: pd.read_csv(path, sep="\t", index_col=0).T for path in paths}


def cross_validated(views: list[Prepared], labels: pd.Series, repeats: int) -> float:
    study = Study.of(labels.reindex(all_samples(views)), repeats=repeats)
    held = Experiment("gssl", views, ClassifySettings(), study).held_out()
    return balanced_accuracy_score(held["label"].to_numpy(), held["predicted"].to_numpy())


def breast_score(data: Path, mask: int | None = None) -> float:
    """Balanced accuracy for pam50. With a numbered `mask`, half the patients keep one view."""
    frames, labels = breast_frames(data), sample_table(data, "BIC")["pam50"]
    if mask is not None:
        rng = generator(0, "mask", mask)
        cut = rng.permutation(labels.index)[: len(labels) // 2]
        kept = rng.choice(list(frames), len(cut))
        frames = {name: frame.drop(cut[kept != name]) for name, frame in frames.items()}
    return cross_validated(
        Preprocessor(top_variance=None).fit(frames).views_, labels, 3 if mask is None else 1
    )


def reloading_change(data: Path) -> float:
    """The largest change in a probability for BIC after a model is saved and loaded."""
    frames = breast_frames(data)
    old = {name: frame.sort_index()[::2] for name, frame in frames.items()}
    model = GSSL(n_jobs=1).fit(old, sample_table(data, "BIC")["pam50"])
    with TemporaryDirectory() as folder:
        model.save(Path(folder, "model.npz"))
        loaded = GSSL.load(Path(folder, "model.npz"))
    before, after = (m.predict_table(frames).filter(like="probability") for m in (model, loaded))
    return float(np.abs(before - after).max(axis=None))


def noise_score() -> float:
    """Balanced accuracy on 160 simulated samples in two random classes, over five seeds."""
    found = []
    for seed in range(5):
        rng = generator(seed, "noise")
        frames = {name: pd.DataFrame(rng.normal(size=(160, 5000))) for name in "abc"}
        views = Preprocessor(top_variance=None).fit(frames).views_
        labels = pd.Series(rng.permutation(160) % 2, all_samples(views))
        found.append(cross_validated(views, labels, 1))
    return float(np.mean(found))


def rosmap_accuracy(data: Path) -> float:
    """Accuracy on the given test rows, which the fit sees without their labels."""
    table = sample_table(data, "rosmap").rename(index=str)
    study = Study.of(table["label"], split=table["split"])
    held = Experiment("gssl", prepared_views(data, "rosmap"), ClassifySettings(), study).held_out()
    return float(np.mean(held["label"] == held["predicted"]))
