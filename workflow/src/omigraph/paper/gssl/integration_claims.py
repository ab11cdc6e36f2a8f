"""What the paper says of Figs. 4-6.

"Higher" asks for a higher mean accuracy and "significantly higher" for p < 0.05 as well. A claim
about a particular view needs the real cohort: a simulated view has only the name in common.
"""

from itertools import pairwise

from omigraph.paper.claims import Claim
from omigraph.paper.gssl.cohort import Cohort
from omigraph.paper.gssl.drawing import OUR_DEFAULT
from omigraph.paper.gssl.integration import (
    ALL,
    CON,
    DSC,
    FIXED,
    HARMONIC,
    PAIRS,
    RIVALS,
    SINGLES,
    Case,
    Comparison,
    title,
)
from omigraph.statistics.association import ALPHA

SNP, FMRI, METHYLATION = SINGLES
SNP_FMRI, SNP_METHYLATION, FMRI_METHYLATION = PAIRS
ALIKE = "no significant difference"

Contests = list[tuple[Case, Case]]


def claims(comparison: Comparison, cohort: Cohort) -> list[Claim]:
    """Each claim is a list of contests, all of which must end as the paper says."""

    def claim(text: str, outcome: str, contests: Contests) -> Claim:
        leads = [comparison.lead(*contest) for contest in contests]
        met = [_meets(outcome, *lead) for lead in leads]
        # The contest that comes closest to failing, or fails by most.
        margins = [p if outcome == ALIKE else lead for lead, p in leads]
        worst = min(range(len(met)), key=lambda number: (met[number], margins[number]))
        first, second = contests[worst]
        measured = (
            f"{_name(first)} {comparison.accuracy(*first):.1f}% against {_name(second)} "
            f"{comparison.accuracy(*second):.1f}%, p = {leads[worst][1]:.2g}"
        )
        if len(met) > 1:
            measured = f"in {sum(met)} of {len(met)} comparisons; the worst is {measured}"
        default = ", ".join(
            f"{title(views)} {comparison.accuracy(views, OUR_DEFAULT):.1f}%"
            for views in dict.fromkeys([first[0], second[0]])
        )
        rule = f"{outcome} in each comparison of accuracy, on the same folds"
        return Claim(text, outcome, measured, cohort.data, all(met), default, rule)

    def models(views: tuple[str, ...], first: str, *others: str) -> Contests:
        return [((views, first), (views, other)) for other in others]

    def ranking(*order: tuple[str, ...]) -> Contests:
        return [((a, DSC), (b, DSC)) for a, b in pairwise(order)]

    of_method = [
        claim(
            "Sparse, disconnected graphs beat connected ones (Figs. 4 and 5)",
            "higher",
            [contest for views in SINGLES + PAIRS for contest in models(views, DSC, CON)],
        ),
        claim(
            "Every pair of views beats each of its two, on the same type of graph (Fig. 5)",
            "higher",
            [((pair, m), ((view,), m)) for m in (DSC, CON) for pair in PAIRS for view in pair],
        ),
        claim(
            "Three views beat every single view and every pair (Fig. 6)",
            "higher",
            [((ALL, DSC), (views, DSC)) for views in SINGLES + PAIRS],
        ),
        claim(
            "Optimised weights beat fixed weights (Fig. 6)",
            "significantly higher",
            models(ALL, DSC, FIXED),
        ),
        claim(
            "Optimised weights beat the majority vote, MMN and the SVM on SNF (Fig. 6)",
            "significantly higher",
            models(ALL, DSC, *RIVALS),
        ),
        claim(
            "Every single view beats the majority vote of all three (Fig. 6)",
            "higher",
            [((views, DSC), (ALL, next(iter(RIVALS)))) for views in SINGLES],
        ),
    ]
    of_named_views = [
        claim(
            "On methylation, connected, disconnected and harmonic do alike (Fig. 4)",
            ALIKE,
            models(METHYLATION, DSC, CON, HARMONIC) + models(METHYLATION, HARMONIC, CON),
        ),
        claim(
            "On SNPs, disconnected graphs beat connected ones and the harmonic function (Fig. 4)",
            "significantly higher",
            models(SNP, DSC, CON, HARMONIC),
        ),
        claim(
            "On fMRI, both methods with disconnected graphs beat connected graphs (Fig. 4)",
            "higher",
            models(FMRI, DSC, CON) + models(FMRI, HARMONIC, CON),
        ),
        claim(
            "SNPs predict schizophrenia best, then fMRI, then methylation (Fig. 4)",
            "higher",
            ranking(SNP, FMRI, METHYLATION),
        ),
        claim(
            "For the pairs with methylation, disconnected graphs beat connected ones (Fig. 5)",
            "significantly higher",
            models(SNP_METHYLATION, DSC, CON) + models(FMRI_METHYLATION, DSC, CON),
        ),
        claim(
            "For SNPs with fMRI, the two types of graph do alike (Fig. 5)",
            ALIKE,
            models(SNP_FMRI, DSC, CON),
        ),
        claim(
            "The best pair is SNPs with fMRI, and the worst fMRI with methylation (Fig. 5)",
            "higher",
            ranking(SNP_FMRI, SNP_METHYLATION, FMRI_METHYLATION),
        ),
    ]
    return [*of_method, *map(cohort.about_schizophrenia, of_named_views)]


def _meets(outcome: str, lead: float, p: float) -> bool:
    if outcome == ALIKE:
        return bool(p >= ALPHA)
    return bool(lead > 0 and (outcome == "higher" or p < ALPHA))


def _name(case: Case) -> str:
    views, model = case
    return f"{model.partition(':')[0]} ({'all views' if views == ALL else title(views)})"
