"""The config's `statistics` section."""

from dataclasses import dataclass

from omigraph.core.settings import setting


@dataclass(frozen=True)
class StatisticsSettings:
    """The tests of subtypes against survival and clinical variables, and risk groups."""

    permutations: int | None = setting(
        None,
        "The most permutations per test, and so the least p-value that can be shown. A test stops "
        "earlier once 200 permutations reach its statistic. Unset, it is 1,000,000 up to 1,000 "
        "samples, 100,000 up to 10,000 samples, and 20,000 beyond. Side tests, such as those of "
        "single views, always take 10,000.",
        minimum=100,
    )
    markers: int = setting(
        25_000,
        "The most features to list per group and view, best first. All are tested.",
        minimum=1,
    )
    risk_permutations: int = setting(
        999,
        "How often the task `risk` repeats all of its fits on permuted survival.",
        minimum=19,
        maximum=9999,
    )
