"""The default GSSL on nine real tasks: against tuned baselines, and under noise and chance.

python -m benchmarks.classification DATA [PART ...]

With no PART, all run. The command fails if one of the project's requirements does.
"""

import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from benchmarks import classification_cohorts as cohorts
from benchmarks.assignment_agreement import assignment_agreement
from benchmarks.cohorts import TASKS, task
from omigraph.classify.base import Learner
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.model import Model
from omigraph.classify.running import build
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.splits import Split, label_share
from omigraph.classify.validation import scoring
from omigraph.classify.validation.folds import held_out
from omigraph.classify.validation.study import Study
from omigraph.core.parallel import thread_map, threads
from omigraph.core.randomness import generator
from omigraph.data.view import View
from omigraph.graphs.neighbours import view_graph
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared, all_samples

BASELINES = ("ridge", "svm", "random_forest")
SHARES = (0.8, 0.1)
REPEATS = 20
SHUFFLES = 5

# What was measured, its value and, if it is a requirement, the least and the most that pass.
Check = tuple[str, float] | tuple[str, float, float, float]


@cache
def load(data: Path, name: str, column: str | None = None) -> tuple[list[Prepared], Study]:
    views, labels = task(data, name, column)
    return views, Study.of(labels.reindex(all_samples(views)), repeats=1)


def splits(study: Study, share: float) -> list[Split]:
    return label_share(study.y, share, range(101, 101 + REPEATS), study.seed)


def score(classifier: Learner, study: Study, share: float) -> float:
    """Mean balanced accuracy on the samples whose labels were hidden."""
    held = held_out(classifier, study, splits(study, share)).groupby("repeat")
    return fmean([balanced_accuracy_score(one["label"], one["predicted"]) for _, one in held])


@cache
def scores(data: Path, method: str) -> pd.DataFrame:
    """Tasks by shares of labelled samples."""
    rows = {}
    for name in TASKS:
        views, study = load(data, name)
        classifier = build(method, views, ClassifySettings(), study.seed)
        rows[name] = [score(classifier, study, share) for share in SHARES]
    return pd.DataFrame(rows, SHARES).T


def show(title: str, table: pd.DataFrame) -> None:
    table = pd.concat([table, table.mean().to_frame("mean").T])
    print(f"\n{title}\n{table.round(3).to_string()}\n", flush=True)


def comparison(data: Path) -> Iterator[Check]:
    for share, margin in zip(SHARES, (0, 0.02), strict=True):
        table = pd.DataFrame({m: scores(data, m)[share] for m in ("gssl", *BASELINES)})
        rivals = table[list(BASELINES)]
        show(f"{share:.0%} labelled", table.assign(lead=table["gssl"] - rivals.max(axis=1)))
        lead = table["gssl"].mean() - rivals.mean().max()
        yield f"lead over the best baseline, {share:.0%} labelled", lead, margin, 1


def without_graph(views: Sequence[Prepared], seed: int) -> DefaultGSSL:
    graphs = {}
    for graph in map(view_graph, views):
        scales = [replace(scale, vectors=0 * scale.vectors) for scale in graph.scales]
        graphs[graph.name] = replace(graph, scales=scales, positions=0 * graph.positions)
    return DefaultGSSL(views, GSSLParameters(), seed, graphs)


def supervised_score(
    make: Callable[[Sequence[Prepared]], DefaultGSSL], data: Path, name: str, share: float
) -> float:
    """The fit sees the labelled samples alone, and meets the others as new samples."""
    views, study = load(data, name)

    def one(split: Split) -> float:
        train, test = study.samples[split.train], study.samples[split.test]
        classifier = make([view.only(train) for view in views])
        model, _ = Model.train(classifier, study.y[split.train], range(len(study.classes)))
        table = model.predict_prepared({view.name: view.only(test) for view in views}, test)
        return balanced_accuracy_score(study.y[split.test], table["predicted"].to_numpy(int))

    return fmean(thread_map(one, splits(study, share)))


def ablation(data: Path) -> Iterator[Check]:
    for share in SHARES:
        rows = {}
        for name in TASKS:
            views, study = load(data, name)
            rows[name] = {
                "gssl": scores(data, "gssl").at[name, share],
                "no graph": score(without_graph(views, 0), study, share),
                "no unlabelled": supervised_score(
                    lambda v: DefaultGSSL(v, GSSLParameters(), 0), data, name, share
                ),
                "neither": supervised_score(lambda v: without_graph(v, 0), data, name, share),
            }
        show(f"Ablation, {share:.0%} labelled", pd.DataFrame(rows).T)
        gain = fmean(row["gssl"] - row["neither"] for row in rows.values())
        yield f"gain from graphs and unlabelled samples, {share:.0%} labelled", gain


def noise_view(name: str, samples: np.ndarray) -> Prepared:
    values = generator(0, name, len(samples)).standard_normal((len(samples), 2000))
    return prepare(View(name, samples, np.arange(2000).astype(str), values))


def mean_weights(classifier: Learner, study: Study, share: float) -> pd.Series:
    labellings = [split.labelling(study.y) for split in splits(study, share)[:5]]
    weights = [fit.view_weights for fit in classifier.fit_many(labellings, len(study.classes))]
    return pd.DataFrame(weights, columns=[view.name for view in classifier.views]).mean()


def noise(data: Path) -> Iterator[Check]:
    for share in SHARES:
        rows = {}
        for name in TASKS:
            views, study = load(data, name)
            added = [noise_view(f"noise {number}", study.samples) for number in (1, 2)]
            classifier = build("gssl", [*views, *added], ClassifySettings(), study.seed)
            rows[name] = {
                "cost": scores(data, "gssl").at[name, share] - score(classifier, study, share),
                "weight": mean_weights(classifier, study, share).filter(like="noise").sum(),
            }
        show(f"Two simulated noise views, {share:.0%} labelled", table := pd.DataFrame(rows).T)
        yield f"cost of noise views, {share:.0%} labelled", table["cost"].mean(), -1, 0.01
        yield f"weight of noise views, {share:.0%} labelled", table["weight"].mean(), 0, 0.05
    views, study = load(data, "mice_hs", "albino")
    weights = mean_weights(build("gssl", views, ClassifySettings(), study.seed), study, SHARES[0])
    yield "weight of the SNP view for albino", weights.filter(like="snp").sum(), 0.5, 1


def validated(classifier: Learner, study: Study) -> dict[str, float]:
    """One ten-fold cross-validation, pooled."""
    held = held_out(classifier, study, study.splits())
    y, predicted, confidence = (held[c].to_numpy() for c in ("label", "predicted", "confidence"))
    return {
        "above chance": balanced_accuracy_score(y, predicted) - 1 / len(study.classes),
        "overconfidence": confidence.mean() - np.bincount(y).max() / len(y),
        "calibration error": scoring.scores(held, study)["value"].iloc[-1],
    }


def calibration(data: Path) -> Iterator[Check]:
    rows = {}
    for name in TASKS:
        views, study = load(data, name)
        classifier = build("gssl", views, ClassifySettings(), study.seed)
        labellings = (generator(0, "shuffle", n).permutation(study.y) for n in range(SHUFFLES))
        shuffled = pd.DataFrame(validated(classifier, replace(study, y=y)) for y in labellings)
        rows[name] = shuffled.mean().to_dict()
        rows[name]["calibration error"] = validated(classifier, study)["calibration error"]
    show("Shuffled labels; calibration on the real ones", table := pd.DataFrame(rows).T)
    yield "shuffled: balanced accuracy above chance", table["above chance"].mean(), -0.04, 0.04
    yield "shuffled: confidence above the largest share", table["overconfidence"].max(), -1, 0.05
    yield "calibration error", table["calibration error"].mean(), 0, 0.07
    views, study = load(data, "asthma_snp")
    excess = validated(build("gssl", views, ClassifySettings(), study.seed), study)[
        "overconfidence"
    ]
    yield "asthma_snp: confidence above the largest share", excess, -1, 0.05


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
    for part in (comparison, ablation, noise, calibration, single_cohorts, rosmap)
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
