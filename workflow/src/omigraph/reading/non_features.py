"""Which names along a view's axis of features are no features."""

import re
from itertools import takewhile

import numpy as np

from omigraph.core.errors import InputError, listing
from omigraph.reading.axes import Axes
from omigraph.reading.patterns import matching

# The totals that htseq-count and STAR write beside the genes.
_TOTALS = (
    "__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique",
    "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous",
)  # fmt: skip
_DESIGN = r"labels?|class(es)?|groups?|batch([ _.]?id)?|(injection|run)[ _.]?order"
_OUTCOME = r"diagnosis|dx|pheno(type)?|outcome|target|status|condition|subtype|event|response"
_HANDLING = (
    r"plate([ _.]?id)?|well|injection|dilution|rin|run([ _.].*)?|tmt.*|slide[ _.]?id|rowcheck"
    r"|.*normscale.*|sample[ _.].*"
)
_COVARIATE = r"age|sex|gender|site|time(point)?|visit|dose|bmi|stage|grade|replicate|order|volume"
MANY_FEATURES = 50


def non_features(view: Axes, side: str) -> dict[int, str]:
    """The reason for each position along `side` that is no feature."""
    array = view.rows if side == "rows" else view.columns
    aside = dict.fromkeys(np.flatnonzero(np.isin(array, _TOTALS)).tolist(), "totals of reads")
    names = view.names(side)
    aside |= dict.fromkeys(_higher_ranks(names), "sums of lower ranks")
    if view.plain:
        aside |= _about_samples(view, side, names)
    included = matching(view.settings.get("include", []), names)
    return {at: reason for at, reason in aside.items() if names[at] not in included}


def _higher_ranks(names: list[str]) -> list[int]:
    """In names such as `k__Bacteria|p__Firmicutes`, those that others continue."""
    if not any("|" in name for name in names[:20]):
        return []
    known, parents = set(names), [name.rpartition("|")[0] for name in names]
    if 2 * sum(parent in known for parent in parents) < len(names):
        return []
    continued = set(parents)
    return [at for at, name in enumerate(names) if name in continued]


def _about_samples(view: Axes, side: str, names: list[str]) -> dict[int, str]:
    """Numbered classes or covariates at either end. As features, they would give the label away.

    Covariates in columns may be meant as features, as may anything in a small clinical table.
    """
    doubtful = re.compile(f"{_OUTCOME}|{_HANDLING}" + f"|{_COVARIATE}" * (side == "rows"), re.I)
    about = re.compile(f"{_DESIGN}|{_OUTCOME}|{_HANDLING}|{_COVARIATE}", re.I)
    ends = {
        at
        for order in (range(len(names)), range(len(names) - 1, -1, -1))
        for at in takewhile(lambda at: about.fullmatch(names[at]), order)
    }
    rest = [name for at, name in enumerate(names[: 2 * MANY_FEATURES]) if at not in ends]
    numbered = sum(bool(re.search(r"\d", name)) for name in rest)
    found = [names[at] for at in sorted(ends) if doubtful.fullmatch(names[at])]
    found = [name for name in found if name not in view.settings.get("include", [])]
    found = [name for name in found if side != "rows" or not _is_measured(view, names.index(name))]
    if found and (len(rest) >= MANY_FEATURES or numbered > 0.8 * len(rest)):
        raise InputError(
            f"{view.source}: the {side} {listing(found)} seem to describe the samples, and not to "
            f"be features like {rest[0]!r}. If so, set {view.line(f'ignore_{side}', found)} in the "
            f"view, and give them in a sample table. If not, set {view.line('include', found)}."
        )
    design = [at for at in ends if re.fullmatch(_DESIGN, names[at], re.I)]
    axis = int(side == "columns")
    coded = [at for at in design if not (view.values().take(at, axis) % 1 > 0).any()]
    return dict.fromkeys(coded, "about the samples")


def _is_measured(view: Axes, row: int) -> bool:
    """Whether a row such as `TIME` is in capitals, with fine decimals in the others' range."""
    name, values = str(view.rows[row]), view.values()
    if not (name.isupper() and re.fullmatch(_COVARIATE, name, re.I)):
        return False
    own, others = values[row], np.delete(values[: row + 1000], row, axis=0)
    inside = np.fmin.reduce(others, None) <= own.mean() <= np.fmax.reduce(others, None)
    return bool(inside and (np.abs(own - own.round(2)) > 1e-4).any())
