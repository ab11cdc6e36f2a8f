"""The table `patients`: one row for each sample, with all that the run says of it."""

from collections.abc import Iterator
from functools import lru_cache

import pandas as pd

from omigraph.report.results import Folder, Results


@lru_cache(1)
def patients(results: Results) -> pd.DataFrame:
    """The cohort's samples, and under them those of a second cohort."""
    top, new = results.top, results.top / "new_samples"
    cohorts = {"main": _joined(top, _main(results))}
    if new.has("qc/samples"):
        calls = [_calls(new / "classify"), *_subtypes(results.assigned)]
        cohorts["new"] = _joined(new, iter(calls))
    table = pd.concat(cohorts, names=["cohort", "sample"]).reset_index()
    table.insert(1, "cohort", table.pop("cohort"))
    return table.drop(columns=["cohort"] * (len(cohorts) == 1)).convert_dtypes()


def _joined(cohort: Folder, parts: Iterator[pd.DataFrame]) -> pd.DataFrame:
    samples = cohort.table("qc/samples")
    table = samples.iloc[:, -2:].set_axis(["kept", "reason"], axis=1).set_axis(samples.iloc[:, 0])
    present = samples.iloc[:, 1:-2]
    table.insert(0, "views", [", ".join(present.columns[row]) for row in present.to_numpy(bool)])
    return pd.concat([table, *(part.reindex(table.index) for part in parts)], axis=1)


def _main(results: Results) -> Iterator[pd.DataFrame]:
    top = results.top
    yield from _subtypes(results.clusterings)
    for folder in results.clusterings[:1]:
        if folder.has("stability_samples"):
            yield folder.by_sample("stability_samples")[["stability"]]
        if folder.entry.tree:
            yield folder.by_sample("levels")
    if results.label in results.variables:
        yield results.variables[results.label].to_frame("label")
    for folder in results.classifiers[:1]:
        unlabelled = _calls(folder).assign(held_out=False)
        yield pd.concat([_held_out(folder), *[unlabelled] * folder.has("predictions")])
    yield _calls(top)
    if top.has("risk/groups"):
        yield (top / "risk").by_sample("groups")[["group", "score"]].add_prefix("risk_")
    if top.has("qc/duplicates"):
        yield (top / "qc").by_sample("duplicates")[["duplicate_of"]].groupby("sample").first()


def _subtypes(folders: list[Folder]) -> Iterator[pd.DataFrame]:
    """The first method's clusters and memberships, and the other methods' clusters."""
    for folder in folders[:1]:
        own = folder.by_sample("clusters")
        yield own.rename(
            columns=lambda n: n if n.startswith(("cluster", "memb")) else f"cluster_{n}"
        )
    for folder in folders[1:]:
        yield folder.by_sample("clusters")["cluster"].to_frame(f"cluster {folder.method}")


def _calls(folder: Folder) -> pd.DataFrame:
    return folder.by_sample("predictions") if folder.has("predictions") else pd.DataFrame()


def _held_out(folder: Folder) -> pd.DataFrame:
    """One call for each labelled sample: the commonest over the repeats, or else the surest."""
    held = folder.table("cv_predictions")
    calls = held.groupby(["sample", "predicted"], as_index=False).agg(
        confidence=("confidence", "mean"), repeats_agreeing=("repeat", "size")
    )
    order = calls.sort_values(["repeats_agreeing", "confidence"], ascending=False, kind="stable")
    best = order.drop_duplicates("sample").set_index("sample")
    return best.assign(repeats=held.groupby("sample").size(), held_out=True)
