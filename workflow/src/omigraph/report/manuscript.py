"""The methods of a run as paragraphs for a manuscript. They name only steps that ran."""

from collections.abc import Iterator

from omigraph.report.findings.base import design_of
from omigraph.report.findings.classes import prior
from omigraph.report.findings.survival import basis
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import counted, joined

TRANSFORMS = {
    "log1p": "log(1 + x)",
    "log_cpm": "log counts per million",
    "logit": "logit",
    "clr": "centred log-ratio",
    "rank_normal": "rank-based normal scores",
}
TESTS = {
    "chi2": "the chi-square test",
    "kruskal": "the Kruskal-Wallis test",
    "wilcoxon": "Wilcoxon's rank-sum test",
    "fisher": "Fisher's exact test",
    "trend": "a test for trend",
}
STABILITY = (
    "Hennig (2007). Cluster-wise assessment of cluster stability. Computational Statistics and "
    "Data Analysis 52, 258."
)
PERMUTATION = "Besag and Clifford (1991). Sequential Monte Carlo p-values. Biometrika 78, 301."
DECOUPLER = (
    "Badia-i-Mompel et al. (2022). decoupleR: ensemble of computational methods to infer "
    "biological activities from omics data. Bioinformatics Advances 2, vbac016."
)
SNAKEMAKE = "Mölder et al. (2021). Sustainable data analysis with Snakemake. F1000Research 10, 33."


class Manuscript:
    """`references` are numbered in the order in which the `paragraphs` cite them."""

    def __init__(self, results: Results) -> None:
        self._results, self._cited = results, dict[str, int]()
        first = results.clusterings[:1]
        parts = [
            self._preparation(),
            *map(self._subtyping, first),
            *map(self._tests, first),
            *map(self._meaning, first),
            *map(self._classification, results.classifiers[:1]),
            self._meaning(results.top / "classify"),
            self._further(),
            self._software(),
        ]
        self.paragraphs = [text for part in parts if (text := " ".join(filter(None, part)))]
        self.references = [f"[{number}] {text}" for text, number in self._cited.items()]

    def _cite(self, reference: str) -> str:
        return f" [{self._cited.setdefault(reference, len(self._cited) + 1)}]" if reference else ""

    def _named(self, folder: Folder) -> str:
        return f"{folder.title} ({folder.entry.description}){self._cite(folder.entry.reference)}"

    def _preparation(self) -> Iterator[str]:
        results, views = self._results, self._results.top.rows("qc/views")
        fitted = bool(results.settings["tasks"])
        each = (f"{row['view']} ({'; '.join(self._steps(row, fitted))})" for row in views)
        kind = "simulated dataset" if results.simulated else "dataset"
        yield f"The {kind} {results.name} comprised {joined(each, len(views))}."
        if not fitted:
            return
        if any(row["missing"] for row in views):
            yield "The remaining gaps were filled from the other samples."
        yield "Features were standardised. No label or outcome was used in these steps."
        for row in results.top.rows("qc/covariates"):
            if row["missing"]:
                lacking = counted(row["missing"], "sample")
                yield f"The adjustment kept {lacking} without a value of {row['variable']}."

    def _steps(self, view: Row, fitted: bool) -> Iterator[str]:
        yield counted(view["samples_kept"], "sample")
        if view["kind"] == "similarity":
            return
        used = view["features_used"] if fitted else view["features_kept"]
        yield counted(used, "feature") + f" with {view['filters']}" * fitted
        if not fitted:
            return
        if view["transform"] != "none":
            yield TRANSFORMS.get(view["transform"]) or view["transform"]
        uses = {"subtype": "the subtypes", "risk": "the risk score"}
        filtered = [uses[task] for task in self._results.settings["tasks"] if task in uses]
        if filtered and view["features_clustered"] < used:
            yield f"the {view['features_clustered']:,} most variable for {joined(filtered)}"
        if view["regressed"]:
            yield f"adjusted for {view['regressed']}"
        if ancestry := self._results.settings["views"][view["view"]].get("ancestry"):
            yield f"adjusted for {counted(ancestry, 'ancestry component')}"

    def _subtyping(self, folder: Folder) -> Iterator[str]:
        results, run = self._results, folder.rows("run")[0]
        how = f"fixed at {run['k']}" if run["k_given"] else "chosen from the measurements alone"
        yield f"Samples were clustered by {self._named(folder)}, with the number of subtypes {how}."
        if others := results.clusterings[1:]:
            yield f"It was compared with {joined(map(self._named, others))}."
        if (test := results.top.row("subtype/structure")) and test["verdict"] != "not tested":
            yield (
                "The presence of distinct groups was tested along FH-Clust's tree, as a valley in "
                "the density between the two sides of each split."
            )
        if run["resamples"]:
            yield (
                f"Stability was measured on {counted(run['resamples'], 'subsample')} of 80%"
                f"{self._cite(STABILITY)}."
            )

    def _tests(self, folder: Folder) -> Iterator[str]:
        ran = [row for row in folder.rows("tests") if row["p_permutation"] is not None]
        if any(row["test"] == "logrank" for row in ran):
            yield (
                "Survival was estimated by Kaplan-Meier curves and compared by the log-rank test, "
                f"with a permutation p-value{self._cite(PERMUTATION)}."
            )
        if repeats := max((row["repeats"] or 0 for row in ran), default=0):
            further = counted(repeats, "further sample")
            yield f"The tests count each patient once, which leaves out {further}."
        for model in folder.rows("cox_models"):
            if model["p"] is not None:
                kind = f"A Cox model adjusted for {model['covariates']}"
                kind = kind if model["covariates"] else "An unadjusted Cox model"
                yield f"{kind} was fitted to {basis(model)}."
        if clinical := [row for row in ran if row["test"] != "logrank"]:
            tests = joined(dict.fromkeys(TESTS[row["test"]] for row in clinical))
            corrected = " and Bonferroni's correction" * (len(clinical) > 1)
            yield (
                f"{counted(len(clinical), 'clinical variable was', 'clinical variables were')} "
                f"compared by {tests}, with permutation p-values{self._cite(PERMUTATION)}"
                f"{corrected}."
            )
        if any(row["p_adjusted"] is not None for row in folder.rows("level_tests")):
            yield "Every level of the tree was tested, with Westfall and Young's correction."
        if any(row["p_adjusted"] is not None for row in folder.rows("pairwise_survival")[1:]):
            yield "Log-rank tests of pairs of subtypes were corrected by Holm's method."
        if endpoints := [own.method for own in (folder / "endpoints").folders("tests")]:
            yield f"The same analyses were made of {joined(endpoints)}."

    def _meaning(self, folder: Folder) -> Iterator[str]:
        if not len(markers := folder.table("markers")):
            return
        groups = "subtype" if "cluster" in markers else "class"
        tests = joined(TESTS[test] for test in markers["test"].unique())
        yield (
            f"Markers were found by comparing each {groups} with all other samples, by {tests}, "
            "with Benjamini and Hochberg's false discovery rate."
        )
        if folder.has("pathways"):
            yield (
                "Gene sets were scored in each sample by decoupler's univariate linear model"
                f"{self._cite(DECOUPLER)}, and the scores compared by {TESTS['wilcoxon']}."
            )
        if folder.has("mutations"):
            yield "The frequencies of alterations were compared by Fisher's exact test."
        if len(used := markers.loc[markers["descriptive"], "view"].unique()):
            yield f"The subtypes were made from {joined(used)}, whose p-values are descriptive."

    def _classification(self, folder: Folder) -> Iterator[str]:
        results, plan = self._results, self._results.top.rows("classify/design")[0]
        yield f"The classes of {results.label} were predicted by {self._named(folder)}."
        yield prior(results, folder)
        how = f"by {plan['folds']}-fold cross-validation"
        how += f", repeated {plan['repeats']} times" * (plan["repeats"] > 1)
        how = "in a fixed test set" if plan["scheme"] == "fixed split" else how
        scored = counted(folder.table("cv_predictions")["sample"].nunique(), "sample")
        yield f"Accuracy was measured on {scored}, {how}."
        if plan["groups"]:
            yield f"Samples linked by {plan['groups']} were never split between training and test."
        steps = "Every step that uses labels"
        steps += f", and the adjustment for {plan['adjusted_for']}," * bool(plan["adjusted_for"])
        yield f"{steps} was fitted to the training samples alone."
        if design := folder.rows("verdict")[0]["design"]:
            yield f"The measurements were credited only with what they add to {design_of(design)}."
        if others := results.classifiers[1:]:
            tested = any(row["p"] is not None for row in results.top.rows("classify/comparisons"))
            test = f", by a {plan['test']}" * tested
            yield (
                f"It was compared on the same samples with {joined(map(self._named, others))}"
                f"{test}."
            )

    def _further(self) -> Iterator[str]:
        top = self._results.top
        if (risk := top.row("risk/concordance", model="views")) and risk["p_permutation"]:
            yield (
                "Risk scores were learned from survival under cross-validation, and tested by "
                f"repeating every fit on {risk['permutations']:,.0f} permutations of the outcomes."
            )
        if any(f.has("signature") for f in (*self._results.clusterings, top / "classify/gssl")):
            yield (
                "Signatures were shrunken linear discriminants on features chosen by recursive "
                "elimination, with the features and their number chosen within each training set."
            )
        if top.has("predictions"):
            yield "The samples were assigned by a saved model."
        if self._results.assigned or top.has("new_samples/classify/predictions"):
            rescaled = top.rows("new_samples/qc/overlap")[0]["rescaled"]
            yield (
                "A second cohort was assigned by GSSL models trained on the features that both "
                f"cohorts have, after scaling it by {'its own' if rescaled else 'the training'} "
                "means and standard deviations. Its labels and outcomes entered no fit."
            )
        if self._results.assigned:
            yield (
                "Whether each subtype reproduces was judged by its in-group proportion against "
                "shuffled features (Bonferroni-corrected), the correlation of its centroids, and "
                "the agreement of held-out markers."
            )

    def _software(self) -> Iterator[str]:
        versions = dict(self._results.versions)
        own = f"omigraph {versions.pop('omigraph')}"
        packages = ", ".join(f"{name} {number}" for name, number in versions.items())
        yield (
            f"Analyses ran in {own}, a Snakemake workflow{self._cite(SNAKEMAKE)}, with the random "
            f"seed {self._results.settings['seed']} ({packages})."
        )
