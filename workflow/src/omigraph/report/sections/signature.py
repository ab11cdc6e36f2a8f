"""The few features that assign a sample to a class or to a subtype."""

from collections.abc import Sequence

from omigraph.classify.signature import WEIGHT
from omigraph.plots.signature import signature_curve
from omigraph.report.blocks import Section, picture, shown, table
from omigraph.report.findings.base import Finding
from omigraph.report.findings.classes import informative
from omigraph.report.findings.subtypes import trusted
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import counted, percent

HANDED_ON = "It is one table without any patient's data, which can be applied to new samples."


def of_classes(results: Results) -> Section | None:
    folder = results.top / "classify/gssl"
    if not (score := folder.row("signature_curve", model="signature")):
        return None
    features, full = (
        counted(score["features"], "feature"),
        folder.row("signature_curve", model="full"),
    )
    assert full is not None
    finding = Finding(
        "described",
        f"A signature of {features} has {percent(score['balanced_accuracy'])} balanced accuracy "
        f"for {results.label}, against {percent(full['balanced_accuracy'])} with all features.",
        [_interval(score), HANDED_ON],
    )
    if not informative(folder):
        lead = f"Do not use the signature: the measurements were not shown to tell {results.label}."
        finding = Finding("warning", lead)
    return _section("Class signature", finding, folder)


def of_subtypes(results: Results, folder: Folder) -> Section | None:
    if not (score := folder.row("signature_curve", model="signature")):
        return None
    finding = Finding(
        "described",
        f"A signature of {counted(score['features'], 'feature')} gives back the subtypes with "
        f"{percent(score['balanced_accuracy'])} balanced accuracy.",
        [_interval(score), HANDED_ON],
        ["The subtypes come from the same samples, so this does not show that they are real."],
    )
    if not trusted(results, folder):
        finding = Finding("warning", "Do not use the signature: the subtypes are in doubt.")
    groups = results.subtypes(folder)
    return _section("Subtype signature", finding, folder, [groups.name(c) for c in groups.colours])


def _interval(score: Row) -> str:
    return (
        f"The 95% interval is {percent(score['low'])} to {percent(score['high'])}, on "
        f"{counted(score['samples'], 'sample')} that had no part in choosing the features."
    )


def _section(title: str, finding: Finding, folder: Folder, order: Sequence[str] = ()) -> Section:
    weights = [name for name in folder.table("signature") if name.startswith(WEIGHT)]
    # A subtype without a name has only its number.
    prefix = "Subtype " * ("subtype/" in folder.place)
    names = (name.removeprefix(WEIGHT) for name in weights)
    headings = [prefix * name.isdigit() + name for name in names]
    columns = dict(zip(headings, map(shown, weights), strict=True))
    rest = [heading for heading in headings if heading not in order]
    listed = table(
        "The signature's features and weights",
        [row for row in folder.rows("signature") if row["view"] is not None],
        [
            ("View", "view"),
            ("Feature", "feature"),
            *((heading, columns[heading]) for heading in (*order, *rest) if heading in columns),
        ],
        "A positive weight means that a high value speaks for that group. Other lists of related "
        "features would do about as well.",
        folded=True,
    )
    curve = picture(
        folder.figure("signature"),
        "Held-out accuracy by the number of features, with its 95% interval.",
        signature_curve,
        folder.table("signature_curve"),
    )
    return Section(
        title, [finding], [[curve], listed], folder.paths("signature", "signature_curve")
    )
