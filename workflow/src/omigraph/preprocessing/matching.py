"""Which of another cohort's features are a model's: by name, by gene symbol, or by variant."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from omigraph.data.view import View
from omigraph.reading.chromosomes import chromosomes

# What a saved model keeps of a view's annotation.
IDENTITY = ("name", "symbol", "variant", "chromosome", "position", "counted", "other")
# With more candidates than this per feature, as for probes named by gene, file order decides.
MAX_CANDIDATES = 4
_SUFFIXES = r"^(ENS[A-Z]+\d+)\.\d+$|^([^?].*)\|\d+$"  # Ensembl's version; TCGA's Entrez id
_ALLELES = ("counted", "other")
_COMPLEMENT = {"A": "T", "C": "G", "G": "C", "T": "A"}


def candidates(
    features: np.ndarray, annotation: Mapping[str, np.ndarray], view: View
) -> pd.DataFrame:
    """Pairs of a `feature` and a `column` of the view that may hold it, as positions.

    A feature has several where names repeat. `flipped` marks a column that counts the other allele.
    """
    columns = pd.Index(view.features.astype(str)).get_indexer(features)
    exact = pd.DataFrame({"feature": np.arange(len(features)), "column": columns})[columns >= 0]
    repeats = "name" in annotation or "name" in view.annotation
    if len(exact) == len(features) and (view.kind == "genotype" or not repeats):
        return exact.assign(flipped=False)
    known = pd.DataFrame({key: annotation[key] for key in IDENTITY if key in annotation})
    own = pd.DataFrame({key: view.annotation[key] for key in IDENTITY if key in view.annotation})
    known, own = known.assign(id=features), own.assign(id=view.features)
    if view.kind == "genotype":
        found = _variants(_with_alleles(known), _with_alleles(own))
    else:
        by_name, by_symbol = (_joined(key(known), key(own)) for key in (_names, _symbols))
        # Two probes of one gene are not one measurement, so symbols count only where names fail.
        named = by_symbol["feature"].nunique() <= 2 * max(by_name["feature"].nunique(), len(exact))
        found = by_name if named else by_symbol
    pairs = pd.concat([found, exact[~exact["feature"].isin(found["feature"])]])
    flipped = pairs["flipped"].eq(True) if "flipped" in pairs else False
    return pairs.assign(flipped=flipped).sort_values(["feature", "column"], ignore_index=True)


def _names(features: pd.DataFrame) -> pd.Series:
    return features.get("name", features["id"]).astype(str)


def _symbols(features: pd.DataFrame) -> pd.Series:
    bare = _names(features).str.replace(_SUFFIXES, r"\1\2", regex=True)
    symbols = features.get("symbol", bare)
    return symbols.where(symbols != "", bare)


def _joined(known: pd.Series, own: pd.Series) -> pd.DataFrame:
    """Every pair of positions with one key, unless those are too many. An empty key has none."""
    sides = [
        keys[keys != ""].rename("key").rename_axis(name).reset_index()
        for keys, name in ((known, "feature"), (own, "column"))
    ]
    pairs = sides[0]["key"].map(sides[1]["key"].value_counts()).sum()
    if pairs > MAX_CANDIDATES * len(known) + 1000:
        sides = [side.assign(copy=side.groupby("key").cumcount()) for side in sides]
    return sides[0].merge(sides[1])[["feature", "column"]]


def _with_alleles(features: pd.DataFrame) -> pd.DataFrame:
    """With `variant`, `site`, `counted` and `other`, from names like `rs1_A` if need be."""
    if "variant" not in features:
        parts = features["id"].astype(str).str.extract(r"^(.+)_([ACGT]+)$").fillna("")
        # A variant without an id is named by its place, in format 1 as its file spelled that.
        place = parts[0].str.extract(r"^(.+):(\d+)$").fillna("")
        site = (chromosomes(place[0].tolist()) + (":" + place[1])).where(place[1] != "", "")
        return features.assign(variant=parts[0], counted=parts[1], other="", site=site)
    site = features["chromosome"].astype(str) + ":" + features["position"].astype(str)
    return features.assign(site=site.where(features["position"] > 0, ""))


def _variants(known: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """Variants with one id or position, whose alleles agree on either strand.

    An A/T or C/G variant looks the same on both strands, so it is left out if others are reversed.
    """
    pairs = pd.concat([_joined(known[key], own[key]) for key in ("variant", "site")])
    pairs = pairs.drop_duplicates(ignore_index=True)
    a, b = (known[allele].iloc[pairs["feature"]].set_axis(pairs.index) for allele in _ALLELES)
    c, d = (own[allele].iloc[pairs["column"]].set_axis(pairs.index) for allele in _ALLELES)

    def agreement(c: pd.Series, d: pd.Series) -> tuple[pd.Series, pd.Series]:
        same = (a == c) & ((b == d) | (b == "") | (d == ""))
        return same, (a != c) & ((a == d) | (d == "")) & ((b == c) | (b == ""))

    same, swapped = agreement(c, d)
    opposite = agreement(*(x.map(lambda base: _COMPLEMENT.get(base, base)) for x in (c, d)))
    reverse = ~same & ~swapped & (opposite[0] | opposite[1])
    palindromic = (a.map(_COMPLEMENT) == b) | (c.map(_COMPLEMENT) == d)
    doubtful = palindromic & (reverse.sum() > 0.01 * len(pairs))
    pairs["flipped"] = swapped | (reverse & opposite[1])
    kept = pairs[(same | swapped | reverse) & ~doubtful]
    return kept.drop_duplicates("feature").drop_duplicates("column")
