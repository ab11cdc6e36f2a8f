"""Findings about the clusters themselves: whether they are real, and what they go with."""

from collections.abc import Iterator

from omigraph.report.descriptions import describe
from omigraph.report.findings.base import Finding, permutation_p
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, decimal, joined, named, p_phrase, percent

STABLE, DISSOLVED = 0.75, 0.5
TINY_SAMPLES, TINY_SHARE = 5, 0.02
MATCHES = {0.7: "closely match", 0.25: "partly match", 0.05: "only weakly match"}


def structure(results: Results, folder: Folder) -> Finding:
    """The clusters, or first of all that the data has none."""
    run, test = folder.rows("run")[0], results.top.row("subtype/structure")
    sizes = folder.counts("clusters", "cluster")
    groups = counted(len(sizes), "cluster")
    finding = Finding("clusters", "found", f"The samples fall into {groups}.")
    finding.details.append(
        f"{folder.title} ({describe(folder.method).origin}) divided "
        f"{counted(run['samples'], 'sample')} into groups of {_sizes(list(sizes.values()))}."
    )
    if run["k_given"]:
        finding.lead = f"The samples were divided into {groups}."
        finding.details.append("That number was set in advance, not found in the data.")
    elif run["k_reason"]:
        finding.details.append(run["k_reason"])
    if test and test["verdict"] != "not tested":
        p = p_phrase(test["p"], test["p"] < 1.5 / (test["draws"] + 1))
        if test["verdict"] == "clusters":
            finding.details.append(
                f"The data is more clustered than a single cloud would be ({p})."
            )
        else:
            finding.tone, finding.lead = "warning", f"The data shows no distinct clusters ({p})."
            finding.caveats.append(
                f"A clustering method always returns groups. Read these {len(sizes)} as slices of "
                "a continuum, not as subtypes, here and in all that follows."
            )
    else:
        finding.tone, finding.lead = "nothing", f"The samples were divided into {groups}."
        finding.caveats.append("Whether the data has distinct clusters at all was not tested.")
    least = max(TINY_SAMPLES, TINY_SHARE * run["samples"])
    if tiny := [cluster for cluster, size in sizes.items() if size < least]:
        finding.caveats.append(
            f"Very few samples make up {named('cluster', tiny)}: they may be outliers rather than "
            "a subtype."
        )
        if finding.tone == "found" and len(tiny) >= len(sizes) - 1:
            finding.tone, finding.lead = "warning", f"{folder.title} found no usable subtypes."
    if run["left_out"]:
        finding.caveats.append(f"This method left out {counted(run['left_out'], 'sample')}.")
    _add_stability(finding, folder)
    return finding


def _sizes(sizes: list[int]) -> str:
    if len(sizes) > 6:
        return f"{min(sizes):,} to {max(sizes):,}"
    return joined(f"{size:,}" for size in sizes)


def _add_stability(finding: Finding, folder: Folder) -> None:
    rows = [row for row in folder.rows("stability") if row["jaccard"] is not None]
    weak = [row["cluster"] for row in rows if DISSOLVED <= row["jaccard"] < STABLE]
    gone = [row["cluster"] for row in rows if row["jaccard"] < DISSOLVED]
    again = "When the analysis is repeated on random subsets of the samples,"
    faults = [
        f"{named('cluster', clusters)} {verbs[len(clusters) > 1]}"
        for clusters, verbs in (
            (weak, ("comes back only in part", "come back only in part")),
            (gone, ("dissolves", "dissolve")),
        )
        if clusters
    ]
    if not rows:
        finding.caveats.append("The stability of the clusters was not measured.")
    elif faults:
        finding.caveats.append(f"{again} {', and '.join(faults)}.")
    else:
        finding.details.append(f"{again} every cluster comes back.")


def confounders(folder: Folder) -> Iterator[Finding]:
    """A warning for each variable that the clusters should not follow, but do."""
    for row in folder.rows("confounding", flagged=True):
        strength = f"The strength of the association is {decimal(row['strength'])}, from 0 to 1."
        lead = f"The clusters may be confounded by {row['variable']}."
        yield Finding("clusters", "warning", lead, [strength], [row["note"]])


def clinical(folder: Folder) -> Iterator[Finding]:
    """Which clinical variables differ between the clusters."""
    rows = [row for row in folder.rows("tests") if row["test"] != "logrank"]
    if not rows:
        return
    tested = [row for row in rows if row["p_adjusted"] is not None]
    found = [row for row in tested if row["significant"]]
    finding = Finding("clinical", "nothing", "No clinical variable could be tested.")
    if found:
        finding.tone = "found"
        finding.lead = f"The clusters differ in {joined((r['variable'] for r in found), 5)}."
        each = (f"{row['variable']}, {permutation_p(row, 'p_adjusted')}" for row in found[:6])
        how = f", corrected for {len(tested)} variables" if len(tested) > 1 else ""
        finding.details.append(f"By permutation{how}: {'; '.join(each)}.")
    elif tested:
        finding.lead = "No clinical variable clearly differs between the clusters."
    if rest := [row["variable"] for row in tested if not row["significant"]]:
        finding.details.append(f"No difference was shown in {joined(rest, 6)}.")
    if skipped := [row["variable"] for row in rows if row["p_adjusted"] is None]:
        finding.caveats.append(f"Not testable: {joined(skipped, 6)}.")
    yield finding


def known_labels(folder: Folder) -> Iterator[Finding]:
    """How far the clusters rediscover each known grouping."""
    for row in folder.rows("agreement"):
        if row["ami"] is not None:
            verb = next((verb for least, verb in MATCHES.items() if row["ami"] >= least), None)
            lead = f"The clusters {verb or 'do not match'} the known classes in {row['variable']}."
            detail = (
                f"Agreement is {decimal(row['ami'])} over {counted(row['samples'], 'sample')} "
                "(adjusted mutual information: 0 is chance, 1 is identical), and "
                f"{percent(row['purity'])} belong to their cluster's commonest class."
            )
            yield Finding("clinical", "found" if row["ami"] >= 0.25 else "nothing", lead, [detail])


def drivers(folder: Folder) -> Iterator[Finding]:
    """The view that separates the clusters most, and a word on their markers."""
    views = [row for row in folder.rows("views") if row["contribution"]]
    markers = folder.rows("markers", rank=1)
    if len(folder.table("views")) < 2 or not views:
        return
    views.sort(key=lambda row: -row["contribution"])
    even = len(views) > 1 and views[0]["contribution"] < 1.25 * views[1]["contribution"]
    lead = f"The clusters differ most in the view {views[0]['view']}."
    shares = joined((f"{row['view']} {percent(row['contribution'])}" for row in views), 5)
    finding = Finding("markers", "found", "No single view drives the clusters." if even else lead)
    finding.details.append(f"Shares of the separation: {shares}.")
    if markers:
        finding.caveats.append(
            "The marker features are descriptive: they were picked from the data that made the "
            "clusters, so they are not validated biomarkers."
        )
    yield finding
