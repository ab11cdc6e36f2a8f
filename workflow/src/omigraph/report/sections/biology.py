"""Pathways, mutations, variants and brain regions, of subtypes or of classes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from omigraph.plots.alterations import oncoprint
from omigraph.plots.brain import brain_maps
from omigraph.plots.pathways import pathway_map
from omigraph.plots.variants import manhattan
from omigraph.report.blocks import Block, Cell, Picture, Section, coloured, picture, shown, table
from omigraph.report.findings.base import ALPHA, Finding
from omigraph.report.results import Row, records
from omigraph.report.sections.described import Described
from omigraph.report.words import counted, decimal, gene_set, joined, number, percent, share

SHOWN_REGIONS = LEAST_ROWS = 10
SHOWN_COPIES = 3
FEW_GENES = 0.2


def pathways(own: Described) -> Section | None:
    if not (matches := own.folder.rows("gene_set_matches")):
        return None
    found = own.table("pathways").sort_values("score", key=abs, ascending=False, kind="stable")
    named = found.assign(
        gene_set=found["gene_set"].map(gene_set),
        side=np.where(found["score"] > 0, "more active", "less active"),
    )
    finding = _finding(own, named, "gene_set", "gene set")
    finding.details += [
        f"In {row['view']}, {share(row['matched'], row['genes'])} of the sets' genes were found, "
        f"and {row['tested']:,} of {counted(row['gene_sets'], 'set')} could be tested."
        for row in matches
    ]
    if any(row["matched"] < FEW_GENES * row["genes"] for row in matches):
        finding.caveats.append("Few of the sets' genes were measured, so their scores are rough.")

    def score(row: Row) -> Cell:
        shade = min(max(row["score"] / 2, -1), 1)
        return Cell(decimal(row["score"], 1), shade=shade, numeric=True)

    listing = own.listing(
        f"Gene sets by {own.noun}",
        _telling(found.dropna(subset="score")),
        {"View": "view", "Gene set": "gene_set", "Genes": "genes", "Score": score},
        "A positive score means more active than in the other samples, in standard deviations.",
    )
    files = own.folder.paths("pathways", "pathway_scores")
    caption = f"The gene sets that differ most in each {own.noun}."
    scored = own.folder.table("pathways")
    figure = picture(own.folder.figure("pathways"), caption, pathway_map, scored, own.groups.names)
    return Section(_title(own, "pathways"), [finding], [[figure], listing], files)


def mutations(own: Described) -> Section | None:
    if not own.folder.has("mutations"):
        return None
    found = own.table("mutations").sort_values("p", kind="stable")
    place = found.groupby(["view", "alteration", "cluster"]).cumcount()
    found = found[(place < SHOWN_COPIES) | ~found["alteration"].isin(["gain", "loss"])]
    found = found.assign(
        event=found["feature"] + " " + found["alteration"].replace({"mutated": "mutation"}),
        side=np.where(found["share"] > found["share_rest"], "commoner", "rarer"),
    )
    finding = _finding(own, found, "event", "alteration")
    listing = own.listing(
        f"Alterations that are commoner or rarer in one {own.noun}",
        _telling(found),
        {
            "View": "view",
            "Gene": "feature",
            "Alteration": "alteration",
            "In it": lambda row: Cell(
                share(row["altered"], row["samples"]), numeric=True, value=row["share"]
            ),
            "In the rest": shown("share_rest", percent),
            "Odds ratio": shown("odds_ratio", number),
        },
        "Neighbouring genes are gained or lost together, so only the first few are listed.",
    )
    burden = own.listing(
        "Altered genes per sample",
        records(own.table("burden")),
        {
            "View": "view",
            "Samples": "samples",
            "Median (quartiles)": lambda row: Cell(
                f"{number(row['median'])} ({number(row['q1'])} to {number(row['q3'])})",
                numeric=True,
            ),
        },
        folded=True,
    )
    files = own.folder.paths("mutations", "burden")
    caption = "Oncoprint: each column is a sample, and each row a gene. White was not measured."
    figure = own.picture("oncoprint", caption, oncoprint, "oncoprint")
    figure = figure if own.results.sample_ids else None  # Mutations can identify a patient.
    return Section(_title(own, "mutations"), [finding], [figure, listing, burden], files)


def variants(own: Described) -> Section | None:
    if not own.folder.has("variants"):
        return None
    found = own.table("variants")
    found = found[found["lead"].eq(True)].sort_values("p", kind="stable")
    listing = own.listing(
        "The leading variant of each linked group",
        _telling(found),
        {
            "Variant": "feature",
            "Position": lambda row: (
                row["position"] and f"{row['chromosome']}:{row['position']:.0f}"
            ),
            "Allele": "allele",
            "Frequency in it": shown("frequency", percent),
            "In the rest": shown("frequency_rest", percent),
            "Odds ratio": shown("odds_ratio", number),
        },
    )
    finding = _finding(own, found.assign(side=_allele_side(found)), "feature", "variant")
    figures = [
        picture(
            own.folder.figure(f"manhattan-{view}"), f"Every variant of {view}.", manhattan, rows
        )
        for view, rows in own.folder.table("variants").groupby("view")
    ]
    files = own.folder.paths("variants")
    return Section(_title(own, "variants"), [finding], [figures, listing], files)


def brain(own: Described) -> Section | None:
    if not own.folder.has("brain_maps"):
        return None
    regions = own.table("brain_regions")
    best = regions[regions["rank"] <= SHOWN_REGIONS].sort_values(["rank", "cluster"])
    summary = f"Where in the brain each {own.noun} differs from the rest."
    if len(best):
        summary = f"The largest differences lie in {joined(best['region'].unique()[:3])}."
    listing: Block = table(
        "The regions that differ most",
        records(best),
        {
            own.noun.capitalize(): coloured("cluster", own.groups),
            "View": "view",
            "Region": "region",
            "Voxels": "features",
            "Mean effect": shown("effect"),
            "Peak effect": shown("peak_effect"),
            "Peak at": "peak",
        },
        "Effects are differences from all other samples, in standard deviations. They describe, "
        "and are not tested.",
    )
    files = [*own.folder.paths("brain_regions"), *own.table("brain_maps")["file"]]
    return Section(_title(own, "brain maps"), [], [list(_brains(own)), listing], files, summary)


def _brains(own: Described) -> Iterator[Picture | None]:
    maps = own.table("brain_maps")
    for view, rows in maps[maps["content"] == "effect"].groupby("view"):
        files = {row["cluster"]: own.folder.root / row["file"] for row in records(rows)}
        caption = f"Where {view} is higher (red) or lower (blue) than in the other samples."
        draw = partial(brain_maps, files, own.groups.names)
        yield Picture(own.folder.figure(f"brain-{view}"), caption, draw)


def _allele_side(variants: pd.DataFrame) -> np.ndarray:
    return np.where(variants["frequency"] > variants["frequency_rest"], "commoner", "rarer")


def _title(own: Described, topic: str) -> str:
    return f"Class {topic}" if own.noun == "class" else topic.capitalize()


def _telling(rows: pd.DataFrame) -> list[Row]:
    """Of rows that come best first, those that differ, or else the first few."""
    differing = rows[rows["q"] < ALPHA]
    return records(differing if len(differing) >= LEAST_ROWS else rows[:LEAST_ROWS])


def _finding(own: Described, rows: pd.DataFrame, column: str, noun: str) -> Finding:
    """The first of the `rows` that differ, each with its `side`. Only a real test is a finding."""
    differing = rows[rows["q"] < ALPHA]
    tested = differing[~differing["descriptive"].astype(bool)]
    best = records((tested if len(tested) else differing).drop_duplicates(column)[:3])
    if not best:
        return Finding("nothing", f"No {noun} was shown to mark a {own.noun}.")
    each = (f"{row[column]} is {row['side']} in {own.groups.name(row['cluster'])}" for row in best)
    lead = f"Most clearly, {joined(each)}."
    if len(tested):
        return Finding("found", lead, ["Up to 5% of the rows in bold are expected to be false."])
    caveat = "These come from the data that made the subtypes, so they describe and do not confirm."
    return Finding("described", lead, caveats=[caveat])
