"""The config's `subtype` section."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from omigraph.core.settings import setting
from omigraph.subtype.methods import METHODS

if TYPE_CHECKING:
    from omigraph.subtype.base import Subtyper

RESAMPLES = 20
# The estimators' parameters follow scikit-learn, where the config has other words.
_PARAMETERS = {"neighbours": "n_neighbors", "snf_rounds": "n_rounds"}


@dataclass(frozen=True)
class SubtypeSettings:
    """How subtypes are found."""

    methods: tuple[str, ...] = setting(
        ("fhclust",),
        "The methods to run on each dataset. The report leads with the first.",
        choices=METHODS,
        minItems=1,
    )
    k: int | Literal["auto"] = setting(
        "auto", "The number of subtypes, or `auto` to let each method choose.", minimum=2
    )
    names: dict[int, str] = setting(
        dict,
        "Names for the first method's clusters, by number, such as `{1: Luminal, 2: Basal}`. They "
        "appear in every table, figure and saved model, and a change refits nothing.",
    )
    max_k: int = setting(
        15,
        "The largest number of subtypes that a method may choose, and the tree's finest level.",
        minimum=2,
    )
    resamples: int | None = setting(
        None,
        "How often a method is run again on 80% of the samples, to measure stability; 0 for never. "
        "Unset means 20, but 0 for `pins`, which is slow.",
        minimum=0,
    )
    chunks: int = setting(
        1, "The number of jobs that share a method's resamples. It changes no result.", minimum=1
    )
    null_draws: int = setting(
        199,
        "For `fhclust`, how many uniform samples calibrate the test for a gap between groups.",
        minimum=99,
    )
    gini_filter: tuple[str, ...] = setting(
        (),
        "The methods whose views first lose the features that an unsupervised random forest of 500 "
        "trees never uses.",
        choices=METHODS,
    )
    membership: Literal["minmax", "triangular", "trapezoidal", "gaussian", "sigmoid"] = setting(
        "minmax", "For `fhclust_paper`, the function that maps each feature to [0, 1]."
    )
    exponent: float = setting(
        1, "For `fhclust_paper`, the exponent p of the Lukasiewicz similarity.", exclusiveMinimum=0
    )
    similarity: Literal["lukasiewicz", "euclidean"] = setting(
        "lukasiewicz", "For `fhclust_paper`, the similarity between two samples' memberships."
    )
    neighbours: int | None = setting(
        None,
        "The size of a neighbourhood in `snf`, `nemo` and `spectral`. Unset means a tenth of the "
        "samples, a sixth of them, and 20.",
        minimum=2,
    )
    snf_rounds: int = setting(30, "For `snf`, the rounds of fusion.", minimum=1)

    def subtyper(self, method: str, seed: int = 0) -> "Subtyper":
        """The named method's estimator, with these settings."""
        entry = METHODS[method]
        own = {_PARAMETERS.get(key, key): getattr(self, key) for key in entry.settings}
        return entry.estimator()(
            None if self.k == "auto" else self.k,
            max_clusters=self.max_k,
            gini_filter=method in self.gini_filter,
            random_state=seed,
            **{name: value for name, value in own.items() if value is not None},
        )

    def resample_count(self, method: str) -> int:
        """How often the method is run again, to measure its stability."""
        if self.resamples is None:
            return 0 if METHODS[method].costly else RESAMPLES
        return self.resamples

    def read_by(self, method: str) -> "SubtypeSettings":
        """Only what the method reads, so that no other setting makes it run again."""
        keys = ("k", "max_k", "resamples", *METHODS[method].settings)
        filtered = (method,) if method in self.gini_filter else ()
        return SubtypeSettings(gini_filter=filtered, **{key: getattr(self, key) for key in keys})
