"""One self-contained page, for one dataset or for several."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from omigraph.core.storage import read_table
from omigraph.report.blocks import Section
from omigraph.report.findings.summary import findings
from omigraph.report.manuscript import Manuscript
from omigraph.report.results import Results
from omigraph.report.sections import classes, clusters, outcomes
from omigraph.report.sections.importance import importance
from omigraph.report.sections.markers import markers
from omigraph.report.sections.quality import data


def sections(results: Results) -> list[Section]:
    """Those that have something to show. Each task's first method gets the detail."""
    found = [data(results)]
    for folder in results.clusterings[:1]:
        parts = (
            clusters.clusters,
            outcomes.survival,
            outcomes.clinical,
            markers,
            clusters.stability,
        )
        found += [*(part(results, folder) for part in parts), clusters.comparison(results)]
    found.append(outcomes.risk(results))
    for folder in results.classifiers[:1]:
        found += [
            p(results, folder) for p in (classes.classification, importance, classes.predictions)
        ]
    found.append(classes.new_samples(results))
    return [section for section in found if any(section.blocks)]


def write_page(datasets: Sequence[Results], versions: str | Path, path: str | Path) -> None:
    """`path` lies in the folder of the one dataset, or in the folder above the datasets'."""
    environment = Environment(
        loader=PackageLoader("omigraph.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["a"] = lambda block, name: type(block).__name__ == name
    parts = [
        {
            "name": results.name,
            "settings": results.settings,
            "folder": results.top.root.relative_to(Path(path).parent).as_posix(),
            "findings": findings(results),
            "sections": sections(results),
        }
        for results in datasets
    ]
    packages = dict(read_table(versions, ["version"]).to_numpy())
    page = environment.get_template("page.html")
    Path(path).write_text(
        page.render(datasets=parts, methods=Manuscript(datasets, packages)), "utf-8"
    )
