"""A card for each subtype: what it is, in a few lines."""

from omigraph.report.blocks import Block, Profile, Profiles
from omigraph.report.results import Folder, Results, Row
from omigraph.report.sections.survival import THIN, with_interval
from omigraph.report.words import counted, gene_set, percent, share

READY = {
    "Clinical": "clinical",
    "More active": "pathways_up",
    "Less active": "pathways_down",
    "Mutations": "mutations",
    "Copy number": "copy_number",
    "Markers": "markers",
}


def profiles(results: Results, folder: Folder) -> Block:
    groups, cards = results.subtypes(folder), []
    for row in folder.rows("profiles"):
        cluster = row["cluster"]
        lines = {
            "Survival": _outcome(folder, row),
            "Known class": _known(row),
            **{heading: _listed(row[key], key) for heading, key in READY.items()},
            "Stability": _stability(folder.row("stability", cluster=cluster)),
        }
        size = f"{counted(row['samples'], 'sample')} ({percent(row['share'])})"
        cards.append(Profile(groups.name(cluster), groups.colours[cluster], size, lines))
    return Profiles(cards) if cards else None


def _listed(text: str | None, key: str) -> str:
    items = text.split("; ") if text else []
    return "; ".join(map(gene_set, items) if key.startswith("pathways") else items)


def _outcome(folder: Folder, profile: Row) -> str:
    at = folder.row("survival_at", cluster=profile["cluster"], lead=True)
    if at is None or at["survival"] is None:
        return ""
    text = f"{with_interval(at).removesuffix(THIN)} at {at['label']}"
    return f"{text}; {counted(profile['events'], 'event')}{', few still followed' * at['thin']}"


def _known(profile: Row) -> str:
    if not profile["known_class"]:
        return ""
    part = share(profile["known_count"], profile["known_of"])
    return f"{profile['known_class']} in {part} with a known {profile['known_variable']}"


def _stability(row: Row | None) -> str:
    known = row and row["recovered"] is not None
    return f"found again in {percent(row['recovered'])} of repeats" if row and known else ""
