"""The default GSSL on real tasks: against tuned baselines, and under noise and chance.

python -m benchmarks.classification DATA [PART ...]

With no PART, all run. The command fails if one of the project's requirements does.
"""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from benchmarks import classification_cohorts as cohorts
from benchmarks.assignment_agreement import assignment_agreement
from benchmarks.classification_shapes import accuracies
from benchmarks.classification_tasks import CONFIRMATION, DESIGN, LARGE, NINE, load, splits
from omigraph.classify.base import Learner
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.running import build
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation import scoring
from omigraph.classify.validation.folds import held_out
from omigraph.classify.validation.study import Study
from omigraph.core.parallel import threads
from omigraph.core.randomness import generator
from omigraph.data.view import View
from omigraph.graphs.neighbours import view_graph
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared

BASELINES = ("logistic", "plsda", "ridge", "svm", "random_forest")
SHARES = (0.8, 0.1)
GROUPS = {"nine": NINE, "further design": DESIGN, "confirming": CONFIRMATION}
SHUFFLES = 2

# What was measured, its value and, if it is a requirement, the least and the most that pass.
Check = tuple[str, float] | tuple[str, float, float, float]


def score(classifier: Learner, name: str, study: Study, share: float) -> float:
    """Mean balanced accuracy on the samples whose labels were hidden."""
    held = held_out(classifier, study, splits(name, study, share)).groupby("repeat")
    return fmean([balanced_accuracy_score(one["label"], one["predicted"]) for _, one in held])


@cache
def scores(data: Path, method: str, name: str) -> dict[float, float]:
    """By the share of labelled samples."""
    views, study = load(data, name)
    classifier = build(method, views, ClassifySettings(), study.seed)
    return {share: score(classifier, name, study, share) for share in SHARES}


def show(title: str, table: pd.DataFrame) -> None:
    table = pd.concat([table, table.mean().to_frame("mean").T])
    print(f"\n{title}\n{table.round(3).to_string()}\n", flush=True)


def comparison(data: Path) -> Iterator[Check]:
    for share, margin in zip(SHARES, (0, 0.02), strict=True):
        for group, names in GROUPS.items():
            found = {m: [scores(data, m, n)[share] for n in names] for m in ("gssl", *BASELINES)}
            show(f"The {group} tasks, {share:.0%} labelled", table := pd.DataFrame(found, names))
            lead = table["gssl"].mean() - table[list(BASELINES)].mean().max()
            yield (
                f"lead over the best baseline, {group} tasks, {share:.0%} labelled",
                lead,
                margin,
                1,
            )
    leads = (scores(data, "gssl", n)[0.8] - scores(data, "logistic", n)[0.8] for n in LARGE)
    yield "lead over logistic on the large tasks, 80% labelled", fmean(leads), 0, 1


def shapes(_: Path) -> Iterator[Check]:
    table = accuracies(range(200, 220))
    print(f"\nSimulated shapes\n{table.round(1).to_string()}\n")
    for shape, mean in table.groupby("shape").mean().iterrows():
        yield (
            f"points over the published method, {shape}",
            mean["gssl"] - mean.drop("gssl").max(),
            0,
            100,
        )


def without_graphs(views: Sequence[Prepared]) -> DefaultGSSL:
    graphs = {g.name: replace(g, positions=0 * g.positions) for g in map(view_graph, views)}
    return DefaultGSSL(views, GSSLParameters(propagation_odds=0), 0, graphs)


def ablation(data: Path) -> Iterator[Check]:
    """On the confirming tasks, each of the two semi-supervised parts is taken away."""
    rows: dict[float, dict] = {share: {} for share in SHARES}
    for name in CONFIRMATION:
        views, study = load(data, name)
        variants = {
            "graphs": without_graphs(views),
            "self-training": DefaultGSSL(views, GSSLParameters(self_training_labels=0), 0),
        }
        for share, whole in scores(data, "gssl", name).items():
            rows[share][name] = {
                k: whole - score(v, name, study, share) for k, v in variants.items()
            }
    for share in SHARES:
        show(f"Gains, {share:.0%} labelled", table := pd.DataFrame(rows[share]).T)
        yield from ((f"gain from {k}, {share:.0%} labelled", v) for k, v in table.mean().items())


def noise_view(name: str, samples: np.ndarray) -> Prepared:
    values = generator(0, name, len(samples)).standard_normal((len(samples), 2000))
    return prepare(View(name, samples, np.arange(2000).astype(str), values))


def mean_weights(classifier: Learner, name: str, study: Study, share: float) -> pd.Series:
    labellings = [split.labelling(study.y) for split in splits(name, study, share)[:5]]
    weights = [fit.view_weights for fit in classifier.fit_many(labellings, len(study.classes))]
    return pd.DataFrame(weights, columns=[view.name for view in classifier.views]).mean()


def noise(data: Path) -> Iterator[Check]:
    for share in SHARES:
        rows = {}
        for name in NINE:
            views, study = load(data, name)
            added = [noise_view(f"noise {number}", study.samples) for number in (1, 2)]
            classifier = build("gssl", [*views, *added], ClassifySettings(), study.seed)
            rows[name] = {
                "cost": scores(data, "gssl", name)[share] - score(classifier, name, study, share),
                "weight": mean_weights(classifier, name, study, share).filter(like="noise").sum(),
            }
        show(f"Two simulated noise views, {share:.0%} labelled", table := pd.DataFrame(rows).T)
        yield f"cost of noise views, {share:.0%} labelled", table["cost"].mean(), -1, 0.01
        yield f"weight of noise views, {share:.0%} labelled", table["weight"].mean(), 0, 0.05
    views, study = load(data, "mice_hs", "albino")
    weights = mean_weights(
        build("gssl", views, ClassifySettings(), study.seed), "mice_hs", study, SHARES[0]
    )
    yield "weight of the SNP view for albino", weights.filter(like="snp").sum(), 0.5, 1


def validated(classifier: Learner, study: Study) -> dict[str, float]:
    """One ten-fold cross-validation, pooled."""
    held = held_out(classifier, study, study.splits())
    y, predicted, confidence = (held[c].to_numpy() for c in ("label", "predicted", "confidence"))
    return {
        "above chance": balanced_accuracy_score(y, predicted) - 1 / len(study.classes),
        "overconfidence": confidence.mean() - 1 / len(study.classes),
        "calibration error": scoring.scores(held, study)["value"].iloc[-1],
    }


def calibration(data: Path) -> Iterator[Check]:
    rows = {}
    for name in NINE:
        views, study = load(data, name)
        classifier = build("gssl", views, ClassifySettings(), study.seed)
        labellings = (generator(0, "shuffle", n).permutation(study.y) for n in range(SHUFFLES))
        shuffled = pd.DataFrame(validated(classifier, replace(study, y=y)) for y in labellings)
        rows[name] = shuffled.mean().to_dict()
        rows[name]["calibration error"] = validated(classifier, study)["calibration error"]
    show("Shuffled labels; calibration on the real ones", table := pd.DataFrame(rows).T)
    yield "shuffled: balanced accuracy above chance", table["above chance"].mean(), -0.04, 0.04
    yield "shuffled: confidence above chance", table["overconfidence"].max(), -1, 0.1
    yield "calibration error", table["calibration error"].mean(), 0, 0.07


def single_cohorts(data: Path) -> Iterator[Check]:
    yield "BIC, five classes", cohorts.breast_score(data), 0.78, 1
    partial = fmean([cohorts.breast_score(data, mask) for mask in range(5)])
    yield "BIC, half of the patients with one view", partial, 0.7, 1
    yield "BIC, ARI of assigned subtypes", fmean(assignment_agreement(data)), 0.7, 1
    yield "BIC, change after saving and loading", cohorts.reloading_change(data), 0, 0
    yield "simulated noise, balanced accuracy", cohorts.noise_score(), 0, 0.58


def rosmap(data: Path) -> Iterator[Check]:
    """Apart from the rest, so that work on the method need not look at these test rows."""
    yield "rosmap, accuracy on the given split", cohorts.rosmap_accuracy(data)


PARTS = {
    part.__name__: part
    for part in (comparison, shapes, ablation, noise, calibration, single_cohorts, rosmap)
}

if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
    passed = []
    with threads(int(os.environ.get("OMP_NUM_THREADS", -1))):
        for part in sys.argv[2:] or PARTS:
            for what, value, *bounds in PARTS[part](Path(sys.argv[1])):
                passed.append(not bounds or bounds[0] <= value <= bounds[1])
                verdict = ("holds" if passed[-1] else "FAILS") if bounds else "measured"
                print(f"{verdict}: {what} = {value:.3f}", flush=True)
    sys.exit(not all(passed))
