"""The jobs that set subtypes against outcomes, variables and features, and learn risk groups."""

from collections.abc import Iterator

from omigraph.pipeline.job import Job
from omigraph.pipeline.project import DatasetConfig
from omigraph.results.statistics import MEANING, RISK, SAMPLES, TESTS
from omigraph.results.subtype import CLUSTERS


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    own, settings = dataset.cohort, dataset.settings.statistics
    inputs = {"views": list(dataset.per_view("prepared/top").values()), "sheet": own.sheet()}
    params = {"roles": _roles(dataset), "seed": dataset.settings.seed}
    if dataset.tasks:
        yield Job(
            "statistics.describe_samples",
            own,
            inputs=inputs,
            params=params,
            outputs=SAMPLES.paths(own.folder),
            memory={"cells": 8},
            time={"cells": 0.05},
            local=own.small,
        )
    if "risk" in dataset.tasks:
        yield Job(
            "statistics.risk",
            own,
            inputs=inputs,
            params={**params, "permutations": settings.risk_permutations},
            outputs=RISK.paths(own.folder),
            memory={"cells": 8, "samples": 60 * settings.risk_permutations},
            time={"cells": 0.1, "samples": 30 * settings.risk_permutations},
        )
    for method in dataset.settings.subtype.methods if "subtype" in dataset.tasks else ():
        found = CLUSTERS.paths(own.folder, method)
        yield Job(
            "statistics.describe_subtypes",
            own,
            method,
            inputs={**inputs, **{name: found[name] for name in ("clusters", "single_views")}},
            params={**params, "cap": settings.permutations, "n_markers": settings.markers},
            outputs=TESTS.paths(own.folder, method) | MEANING.paths(own.folder, method),
            memory={"cells": 6, "samples": 5e3},
            time={"cells": 0.02, "samples": 10e3},
        )
        if new := dataset.new_cohort:
            assigned = CLUSTERS.paths(new.folder, method)["clusters"]
            yield Job(
                "statistics.evaluate_subtypes",
                new,
                method,
                inputs={"clusters": assigned, "sheet": new.sheet()},
                params={**params, "cap": settings.permutations},
                outputs=TESTS.paths(new.folder, method),
                memory={"samples": 5e3},
                time={"samples": 5e3},
            )


def _roles(dataset: DatasetConfig) -> dict[str, list[str]]:
    """The sheet's columns by what they are for."""
    keys = dataset.cohort.keys
    label = [keys["label"]] if keys.get("label") else []
    return {
        "label": label,
        "known": list(dict.fromkeys([*keys["known_labels"], *label])),
        "clinical": list(keys["clinical"]),
        "adjust_for": (keys.get("survival") or {}).get("adjust_for", []),
        "regressed": list(keys["regress_out"]),
    }
