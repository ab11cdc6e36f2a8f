"""Which level to recommend, from the share of the signal that each explains.

Cutting a gradient into k slices explains a share that grows about as log k. That is the yardstick
for a further split: real groups explain more than it, and details explain less.
"""

import math
from collections.abc import Sequence

from omigraph.subtype.fhclust.parameters import TreeParameters

NEGLIGIBLE, DETAIL = 0.01, 0.03  # shares of the signal


def wanted(
    k: int, gain: float, explained: float, distinct: float, n: int, parameters: TreeParameters
) -> bool:
    """Whether k subtypes of n samples get a graded one more, which would add `gain`.

    They explain `explained`, of which the distinct groups hold `distinct`.
    """
    if k == 1:
        return True
    # A small distinct group should leave the rest divided as it would be without it.
    short = math.hypot(distinct, explained - distinct) < parameters.explained
    roomy = n >= (k + 1) * parameters.graded_size
    strong = gain > max(NEGLIGIBLE, parameters.strong * _usual_gain(k, explained))
    return strong or (short and roomy and gain >= DETAIL)


def without_details(gains: Sequence[float], parameters: TreeParameters) -> int:
    """The level that the splits with these `gains` make, less the last ones that are weak."""
    for k in range(len(gains) + 1, 2, -1):
        before = sum(gains[: k - 2])
        weak = parameters.weak * _usual_gain(k - 1, before)
        if gains[k - 2] >= min(DETAIL, weak, (1 - before) / 5):
            return k
    return 2


def _usual_gain(k: int, explained: float) -> float:
    return explained * (math.log(k + 1) / math.log(k) - 1)


def reason(k: int, n_distinct: int, most: int) -> str:
    """Why level k is recommended, in words."""
    if most in (k, n_distinct):
        return f"There may be more subtypes than the {most} that `subtype.max_k` allows."
    if k < n_distinct:
        return "Further gaps divide these groups, but they explain little of the variation."
    if k == n_distinct:
        return "These are the groups with gaps between them."
    return "Graded subtypes were added until they accounted for the main patterns of variation."
