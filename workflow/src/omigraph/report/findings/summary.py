"""A dataset's findings in the order of the page, and the lines that a finished run prints."""

from collections.abc import Iterable

from omigraph.report.findings import classes, subtypes
from omigraph.report.findings.base import Finding
from omigraph.report.findings.survival import risk, survival
from omigraph.report.results import Results

HEADLINE_SECTIONS = ("clusters", "survival", "classification", "risk", "new")


def findings(results: Results) -> list[Finding]:
    """Those of the first method of each task, so that none is picked for its result."""
    found, top = [], results.top
    for folder in results.clusterings[:1]:
        found.append(subtypes.structure(results, folder))
        found += subtypes.confounders(folder)
        found += survival(results, folder)
        found += subtypes.clinical(folder)
        found += subtypes.known_labels(folder)
        found += subtypes.drivers(folder)
    found += risk(results)
    for folder in results.classifiers[:1]:
        found.append(classes.accuracy(results, folder))
        found += classes.predictions(
            folder, "predictions", "predictions", "unlabelled sample", folder
        )
    saved = next((folder for folder in results.classifiers if folder.method == "gssl"), None)
    found += classes.predictions(
        top / "new_samples/classify", "predictions", "new", "new sample", saved
    )
    for folder in results.assigned()[:1]:
        found += classes.predictions(folder, "clusters", "new", "new sample", None)
        found += survival(results, folder, "new")
    for finding in classes.predictions(top, "predictions", "new", "sample", None):
        finding.caveats.append(
            "They come from a saved model, whose accuracy this run did not test."
        )
        found.append(finding)
    return found


def headlines(datasets: Iterable[Results]) -> str:
    """Each dataset's name, over the leads of its main findings."""
    lines = []
    for results in datasets:
        lines.append(results.name + " (simulated data)" * bool(results.settings.get("simulated")))
        leads = [f.lead for f in findings(results) if f.section in HEADLINE_SECTIONS]
        lines += [f"  {' '.join(lead.split())}" for lead in leads or ["The data was checked."]]
    return "\n".join(lines) + "\n"
