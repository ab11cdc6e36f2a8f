"""Each subtype in one row, gathered from its other tables."""

from collections.abc import Mapping

import pandas as pd

from omigraph.statistics.association import ALPHA
from omigraph.statistics.meaning.markers import feature_label
from omigraph.statistics.table_one import percent

COLUMNS = [
    "cluster", "samples", "share", "events", "survival", "survival_label", "survival_thin",
    "median", "thin", "known_variable", "known_class", "known_count", "known_of", "clinical",
    "pathways_up", "pathways_down", "mutations", "copy_number", "markers",
]  # fmt: skip
LISTED, PATHWAYS, MARKERS, SEARCHED = 3, 5, 6, 50


def profiles(clusters: pd.Series, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Size, outcome, closest known class, and in words what stands out at an FDR of 5%.

    `tables` are those of `evaluate` and of `describe_groups`. Lists are parted by semicolons.
    """
    sizes = clusters.value_counts().sort_index()
    table = pd.DataFrame({"samples": sizes, "share": sizes / sizes.sum()})
    summary, fixed = (tables[n].set_index("cluster") for n in ("survival_summary", "survival_at"))
    table[["events", "median", "thin"]] = summary[["events", "median", "thin"]]
    lead = fixed.loc[fixed["lead"].astype(bool), ["survival", "label", "thin"]]
    table[["survival", "survival_label", "survival_thin"]] = lead
    table = table.join(_closest_class(tables["enrichment"], tables["agreement"]))
    pathways, altered = (tables[n][tables[n]["q"] < ALPHA] for n in ("pathways", "mutations"))
    pathways = pathways.sort_values("score", key=abs, ascending=False, kind="stable")
    for direction in ("up", "down"):
        own = pathways[pathways["direction"] == direction]
        several = tables["pathways"]["view"].nunique() > 1
        words = "{gene_set} ({view})" if several else "{gene_set}"
        table[f"pathways_{direction}"] = _listed(own, words, PATHWAYS)
    altered = altered[altered["share"] > altered["share_rest"]].sort_values("p", kind="stable")
    words = "{feature} {alteration} in {altered:,} of {samples:,} ({share})"
    altered["share"] = altered["share"].map(percent)
    copies = altered["alteration"].isin(["gain", "loss"])
    table["mutations"] = _listed(altered[~copies], words, LISTED)
    # Neighbouring genes are gained together, and the oncoprint has chosen one of each run.
    drawn = (altered["view"].astype(str) + ": " + altered["feature"].astype(str)).isin(
        tables["oncoprint"].columns
    )
    table["copy_number"] = _listed(altered[copies & drawn], words, LISTED).combine_first(
        _listed(altered[copies], words, 1)
    )
    table["clinical"], table["markers"] = (
        _clinical(tables["enrichment"], tables["tests"]),
        _markers(tables),
    )
    counts = dict.fromkeys(["events", "known_count", "known_of"], "Int64")
    return table.reset_index(names="cluster").reindex(columns=COLUMNS).astype(counts)


def _listed(rows: pd.DataFrame, words: str, most: int) -> pd.Series:
    return pd.Series(
        {
            cluster: "; ".join(words.format(**row) for row in own.head(most).to_dict("records"))
            for cluster, own in rows.groupby("cluster")
        },
        dtype=object,
    )


def _closest_class(enrichment: pd.DataFrame, agreement: pd.DataFrame) -> pd.DataFrame:
    """The commonest class of the first known label that has classes."""
    first = agreement.dropna(subset="ami")["variable"].head(1)
    rows = enrichment[enrichment["variable"].isin(first)].dropna(subset="count")
    rows = rows.sort_values("count", ascending=False, kind="stable").drop_duplicates("cluster")
    names = {"variable": "variable", "level": "class", "count": "count", "samples": "of"}
    return rows.set_index("cluster")[list(names)].rename(columns=names).add_prefix("known_")


def _clinical(enrichment: pd.DataFrame, tests: pd.DataFrame) -> pd.Series:
    """Only of variables that differ between the subtypes as a whole."""
    enrichment = enrichment[
        enrichment["variable"].isin(tests["variable"][tests["significant"].eq(True)])
    ]
    rows = enrichment[(enrichment["role"] == "clinical") & (enrichment["fdr"] < ALPHA)]
    rows = rows[rows["level"].isna() | (rows["residual"] > 0)].sort_values("p", kind="stable")
    words = [
        f"{'higher' if row['residual'] > 0 else 'lower'} {row['variable']} "
        f"(median {row['median']:.4g})"
        if pd.isna(row["level"])
        else "{variable} {level} in {count:,} of {samples:,} ({})".format(
            percent(row["share"]), **row
        )
        for row in rows.to_dict("records")
    ]
    return _listed(rows.assign(words=words), "{words}", LISTED)


def _markers(tables: Mapping[str, pd.DataFrame]) -> pd.Series:
    """The best high and low marker of each view, in turn. Alterations have their own lists."""
    rows = tables["markers"]
    rows = rows[(rows["rank"] <= SEARCHED) & (rows["fdr"] < ALPHA)]
    rows = rows[~rows["view"].isin(tables["mutations"]["view"])]
    turn = rows.groupby(["cluster", "view", "direction"]).cumcount()
    rows = rows.assign(turn=turn).sort_values(["turn", "p"]).groupby("cluster").head(MARKERS)
    name = list(
        map(feature_label, *(rows[key].fillna("") for key in ("feature", "symbol", "region")))
    )
    side = rows["direction"].map({"up": "high", "down": "low"})
    return _listed(rows.assign(name=name, side=side), "{name} {side} ({view})", MARKERS)
