"""The methods of a run as paragraphs for a manuscript, with versions and references."""

from collections.abc import Iterator, Mapping, Sequence

from omigraph.preprocessing.defaults import top_variance
from omigraph.preprocessing.filters import MAX_MISSING
from omigraph.report.descriptions import REFERENCES, describe
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, joined

TRANSFORMS = {
    "log1p": "log(1 + x)",
    "log_cpm": "log counts per million",
    "logit": "logit",
    "clr": "centred log-ratio",
    "rank_normal": "rank-based normal scores",
}


class Manuscript:
    """References are numbered in the order in which the paragraphs cite them."""

    def __init__(self, datasets: Sequence[Results], versions: Mapping[str, str]) -> None:
        self._cited: dict[str, int] = {}
        fitted = [results for results in datasets if results.settings["tasks"]]
        packages = (f"{name} {number}" for name, number in versions.items() if name != "omigraph")
        self.paragraphs = [
            f"Analyses ran in omigraph {versions['omigraph']}, a Snakemake workflow "
            f"{self._cite('snakemake')}, with the random seed {datasets[0].config['seed']} "
            f"({', '.join(packages)}).",
            *(" ".join(self._preparation(results)) for results in fitted),
            " ".join(self._subtyping([results for results in fitted if results.clusterings])),
            " ".join(self._classification([results for results in fitted if results.classifiers])),
            " ".join(self._further(datasets)),
        ]
        self.references = [REFERENCES[key] for key in self._cited]

    def _cite(self, key: str | None) -> str:
        return f"[{self._cited.setdefault(key, len(self._cited) + 1)}]" if key else ""

    def _named(self, folder: Folder) -> str:
        about = describe(folder.method)
        return f"{folder.title} ({about.how}) {self._cite(about.reference)}".strip()

    def _preparation(self, results: Results) -> Iterator[str]:
        settings, views = results.settings, []
        for row in results.top.rows("qc/views"):
            own = settings["views"][row["view"]]
            top = top_variance(own, row["kind"])
            steps = [counted(row["samples_kept"], "sample")]
            steps += [counted(row["features_kept"], "feature")] * (row["kind"] != "similarity")
            steps += [TRANSFORMS[row["transform"]]] if row["transform"] in TRANSFORMS else []
            if top and top < row["features_kept"] and row["kind"] != "similarity":
                steps.append(f"the {top:,} most variable kept")
            if removed := own.get("regress_out", settings["regress_out"]):
                steps.append(f"{joined(removed)} regressed out")
            views.append(f"{row['view']} ({', '.join(steps)})")
        limits = {f"{v.get('max_missing', MAX_MISSING):.0%}" for v in settings["views"].values()}
        kind = "simulated dataset" if settings["simulated"] else "dataset"
        yield f"The {kind} {results.name} comprised {joined(views)}."
        yield (
            f"Samples and features with over {' or '.join(sorted(limits))} missing values were "
            "dropped from a view, other gaps were filled from the nearest samples, and features "
            "were standardised. No label or outcome was used in these steps."
        )

    def _subtyping(self, datasets: Sequence[Results]) -> Iterator[str]:
        if not datasets:
            return
        first, *others = datasets[0].clusterings
        run = first.rows("run")[0]
        how = f"fixed at {run['k']}" if run["k_given"] else "chosen from the data alone"
        yield f"Samples were clustered by {self._named(first)}, with the number of clusters {how}."
        if others:
            yield f"It was compared with {joined(map(self._named, others))}."
        yield (
            "The presence of clusters was tested against a single Gaussian cloud with the same "
            "correlations."
        )
        if run["resamples"]:
            yield (
                f"Stability was measured on {run['resamples']} subsamples of 80% "
                f"{self._cite('stability')}."
            )
        if any(results.settings.get("survival") for results in datasets):
            yield (
                "Survival was compared by the log-rank test, with a permutation p-value "
                f"{self._cite('permutation')}; Kaplan-Meier curves and Cox models were fitted "
                f"with lifelines {self._cite('lifelines')}."
            )
        if any(results.settings["clinical"] for results in datasets):
            yield (
                "Clinical variables were compared by chi-square and Kruskal-Wallis tests, with "
                f"permutation p-values {self._cite('permutation')} and Bonferroni's correction."
            )

    def _classification(self, datasets: Sequence[Results]) -> Iterator[str]:
        if not datasets:
            return
        first, *others = datasets[0].classifiers
        yield f"Classes were predicted by {self._named(first)}."
        design = datasets[0].config["classify"]
        for results in datasets:
            how = f"by {design['folds']}-fold stratified cross-validation"
            how += f", repeated {design['repeats']} times" * (design["repeats"] > 1)
            if group := results.settings.get("group"):
                how += f", with each {group} kept in one fold"
            how = "on a fixed test set" if results.settings.get("split") else how
            yield f"In {results.name}, {results.settings['label']} was scored {how}."
        yield "Every step that uses labels was repeated within each training set."
        if others:
            yield (
                f"It was compared on the same splits with {joined(map(self._named, others))}, by "
                "paired t-tests corrected for overlapping training sets."
            )

    def _further(self, datasets: Sequence[Results]) -> Iterator[str]:
        if any("risk" in results.settings["tasks"] for results in datasets):
            yield (
                "Risk scores were learned from survival under cross-validation, and tested by "
                "repeating every fit on permuted outcomes."
            )
        if any(r.settings.get("new_samples") or r.settings.get("model") for r in datasets):
            yield f"New samples were assigned by a saved GSSL model {self._cite('gssl')}."
