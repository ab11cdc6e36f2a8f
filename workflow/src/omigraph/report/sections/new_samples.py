"""Samples that a model was applied to: a second cohort, or a dataset with a saved model."""

from omigraph.report.blocks import Section
from omigraph.report.findings.classes import predictions
from omigraph.report.findings.survival import survival
from omigraph.report.results import Results
from omigraph.report.sections.clinical import clinical_blocks
from omigraph.report.sections.quality import cohort
from omigraph.report.sections.survival import survival_blocks


def new_samples(results: Results) -> Section:
    top, new = results.top, results.top / "new_samples"
    saved = next((folder for folder in results.classifiers if folder.method == "gssl"), None)
    found = list(predictions(new / "classify", "predictions", results.classes, "new sample", saved))
    for finding in predictions(top, "predictions", results.classes, "sample"):
        finding.caveats.append("The calls come from a saved model, which this run did not test.")
        found.append(finding)
    blocks = cohort(results, new / "qc") if new.has("qc/samples") else []
    files = [*top.paths("predictions"), *new.paths("classify/predictions")]
    for folder in results.assigned[:1]:
        groups = results.subtypes(folder)
        found += predictions(folder, "clusters", groups, "new sample")
        for finding in survival(folder, groups, "Survival of the new samples"):
            finding.brief = f"Survival: {finding.brief[0].lower()}", finding.brief[1]
            found.append(finding)
        blocks += [*survival_blocks(results, folder, groups), *clinical_blocks(folder, groups)]
        files += folder.paths("clusters", "tests")
    for finding in found:
        if finding.tone != "warning" or finding.brief[1]:
            finding.column = "Second cohort" if new.has("qc/samples") else "Prediction"
    return Section("New samples", found, blocks, files)
