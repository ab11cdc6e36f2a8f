"""Findings about the subtypes themselves: what was found, and whether it can be believed."""

from collections.abc import Iterator

from omigraph.report.findings.base import Finding
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, decimal, joined, percent, sentence

STABLE, DISSOLVED = 0.75, 0.5  # Hennig's bounds for the overlap of a cluster with its repeats.
TINY_SAMPLES, TINY_SHARE = 5, 0.02


def structure(results: Results, folder: Folder) -> Finding:
    """What was found. It counts as a finding only if the groups are distinct and stable."""
    run, sizes = folder.rows("run")[0], folder.counts("clusters", "cluster")
    finding = _from_tree(folder) if folder.has("tree") else _from_verdict(results, folder)
    finding.column = "What was found"
    listed = joined(f"{size:,}" for size in sizes.values())
    if len(sizes) > 6:
        listed = f"{min(sizes.values()):,} to {max(sizes.values()):,}"
    finding.details.insert(
        0, f"{folder.title} divided {counted(run['samples'], 'sample')} into subtypes of {listed}."
    )
    if run["k_given"]:
        finding.details.append("The number of subtypes was set in advance, not found in the data.")
        finding.brief = finding.brief[0], f"{counted(len(sizes), 'subtype')}, as set in advance"
    elif run["k_reason"]:
        finding.details.append(run["k_reason"])
    if tiny := _tiny(folder):
        finding.caveats.append(
            f"Very few samples make up {results.subtypes(folder).listed(tiny)}: they may be "
            "chance, outliers or faulty measurements rather than a subtype."
        )
    if not _usable(folder):
        why = "too few samples" if len(tiny) == len(sizes) else "only a few outliers"
        finding.tone, finding.brief = "warning", ("No usable subtypes", why)
        finding.lead = f"{folder.title} found no usable subtypes: there are {why}."
    if run["left_out"]:
        finding.caveats.append(f"This method left out {counted(run['left_out'], 'sample')}.")
    if finding.tone == "found" and not trusted(results, folder):
        finding.tone = "nothing"
    return finding


def trusted(results: Results, folder: Folder) -> bool:
    """Whether nothing speaks against the subtypes. What rests on them is no stronger."""
    return _usable(folder) and all(own.tone != "warning" for own in trust(results, folder))


def _tiny(folder: Folder) -> list[int]:
    sizes = folder.counts("clusters", "cluster")
    least = max(TINY_SAMPLES, TINY_SHARE * sum(sizes.values()))
    return [cluster for cluster, size in sizes.items() if size < least]


def _usable(folder: Folder) -> bool:
    """Whether at least two subtypes are more than a handful of samples."""
    return len(folder.counts("clusters", "cluster")) - len(_tiny(folder)) > 1


_CONTINUUM = (
    "Graded subtypes are cuts through a gradual change, as tumour grades are: samples near a "
    "border resemble both sides."
)


def _from_tree(folder: Folder) -> Finding:
    parts = _parts_of_distinct_groups(folder)
    distinct, k = folder.rows("run")[0]["n_distinct"], sum(parts)
    groups, divided = counted(distinct, "distinct group"), [count for count in parts if count > 1]
    if distinct == 1:
        lead = f"The samples form one continuum, not distinct groups, cut into {k} graded subtypes."
        brief = "One continuum", f"cut into {k} graded subtypes"
        return Finding("nothing", lead, caveats=[_CONTINUUM], brief=brief)
    if k < distinct:
        rest, small = f", joined here into {k} subtypes", f"joined into {k} subtypes"
    elif not divided:
        rest, small = "", ""
    else:
        rest, small = f"; {_divisions(parts)}", f"{k} subtypes in all"
    finding = Finding("found", f"The samples form {groups}{rest}.", brief=(groups, small))
    if rest:
        finding.details.append("Distinct groups have a gap between them, with few samples in it.")
    finding.caveats += [_CONTINUUM] * bool(divided)
    agreement = (folder.row("level_stability", k=distinct) or {}).get("stability")
    if distinct != k and agreement is not None and agreement < STABLE:
        finding.tone, finding.brief = "nothing", (groups, "not always found again")
        finding.lead += " The distinct groups are not always found again."
        finding.caveats.append(f"Repeats agree with them by only {decimal(agreement)} of 1.")
    return finding


def _parts_of_distinct_groups(folder: Folder) -> list[int]:
    """How many subtypes each distinct group has, the largest group first."""
    nodes = {row["node"]: row for row in folder.rows("tree")}
    parts: dict[int, int] = {}
    for node in (row for row in nodes.values() if row["cluster"] is not None):
        while node["parent"] is not None and nodes[node["parent"]]["split"] == "graded":
            node = nodes[node["parent"]]
        parts[node["node"]] = parts.get(node["node"], 0) + 1
    return [parts[node] for node in sorted(parts, key=lambda node: -nodes[node]["samples"])]


def _divisions(parts: list[int]) -> str:
    divided = [place for place, count in enumerate(parts) if count > 1]
    if len(parts) == len(divided) == 2:
        return f"the larger divides into {parts[0]} graded subtypes and the smaller into {parts[1]}"
    if len(divided) > 1:
        return (
            f"{len(divided)} of them divide into graded subtypes, which makes {sum(parts)} in all"
        )
    names = ("the larger", "the smaller") if len(parts) == 2 else ("the largest", "one of them")
    return f"{names[divided[0] > 0]} divides into {parts[divided[0]]} graded subtypes"


def _from_verdict(results: Results, folder: Folder) -> Finding:
    """For a method that has no test of its own."""
    test, subtypes = (
        results.top.row("subtype/structure"),
        counted(folder.rows("run")[0]["k"], "subtype"),
    )
    lead = f"{folder.title} divides the samples into {subtypes}"
    if test is None or test["verdict"] == "not tested":
        caveat = "Whether the data has distinct groups at all was not tested."
        return Finding("nothing", f"{lead}.", [], [caveat], brief=(subtypes, "not tested for gaps"))
    if test["verdict"] == "clusters":
        return Finding("found", f"{lead}.", [test["note"]], brief=(subtypes, f"by {folder.title}"))
    lead += ", but they form one continuum, with no distinct groups."
    return Finding(
        "nothing", lead, [], [_CONTINUUM], brief=("One continuum", f"cut into {subtypes}")
    )


def trust(results: Results, folder: Folder) -> Iterator[Finding]:
    """Their stability, and a warning for each variable that they should not follow, but do."""
    yield stability(results, folder)
    for row in folder.rows("confounding", flagged=True):
        yield Finding(
            "warning",
            f"The subtypes may only reflect {row['variable']}.",
            caveats=[row["note"]],
            column="Can it be believed?",
            brief=(f"Follows {row['variable']}", f"association {decimal(row['strength'])} of 1"),
        )


def stability(results: Results, folder: Folder) -> Finding:
    """Whether the subtypes come back when the analysis is repeated without some samples."""
    rows = [row for row in folder.rows("stability") if row["jaccard"] is not None]
    finding = Finding("nothing", "Their stability was not measured.", column="Can it be believed?")
    finding.brief = "Not measured", ""
    if not rows:
        return finding
    if not _usable(folder):
        finding.lead, finding.brief = (
            "Stability means little for so few samples.",
            ("Too few to judge", ""),
        )
        return finding
    listed = results.subtypes(folder).listed
    weak = [row["cluster"] for row in rows if round(row["jaccard"], 2) < STABLE]
    gone = [row["cluster"] for row in rows if row["jaccard"] < DISSOLVED]
    low, high = (percent(end(row["recovered"] for row in rows)) for end in (min, max))
    back = f"in {low if low == high else f'{low} to {high}'} of repeats"
    shaky = sum(row["samples"] for row in rows if row["cluster"] in weak)
    agreement = folder.rows("run")[0]["stability"]
    if not weak and agreement < STABLE:
        word = "Partly stable"
        finding.lead = f"The subtypes come back {back}, but many samples move between them."
    elif not weak:
        finding.tone, word = "found", "Stable"
        finding.lead = f"The subtypes are stable: each comes back {back}."
    elif 2 * shaky > sum(row["samples"] for row in rows):
        finding.tone, word = "warning", "Unstable"
        firm = [row["cluster"] for row in rows if row["cluster"] not in weak]
        which = f"Rely only on {listed(firm)}" if firm else "Do not rely on them"
        finding.lead = f"The subtypes are unstable: they come back {back}. {which}."
    else:
        word = "Partly stable"
        verb = "comes" if len(weak) == 1 else "come"
        finding.lead = f"The subtypes are partly stable: {listed(weak)} {verb} back only in part."
    finding.brief = word, f"found again {back}"
    finding.details.append(
        f"The analysis was repeated {counted(folder.rows('run')[0]['resamples'], 'time')}, each "
        f"without a fifth of the samples. The repeats agree with it by {decimal(agreement)}, where "
        "0 is chance and 1 is identical."
    )
    if gone:
        finding.caveats.append(
            sentence(f"in a typical repeat, there is no match for {listed(gone)}")
        )
    return finding
