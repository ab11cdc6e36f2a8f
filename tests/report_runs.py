"""Runs that stop before the report, and the report's words without its figures."""

import json
from contextlib import chdir
from graphlib import TopologicalSorter

from omigraph.pipeline.config import resolve
from omigraph.pipeline.demo import write_cohort
from omigraph.pipeline.plan import Plan
from omigraph.pipeline.runner import execute
from omigraph.report.blocks import Folded, Table
from omigraph.report.part import sections
from omigraph.report.results import Results


def written(folder, views, samples, place="data"):
    """Writes a cohort under `folder`, and returns the keys that name its files."""
    write_cohort(views, samples, folder / place)
    paths = {name: {"path": f"{place}/{name}.tsv"} for name in views}
    return {"samples": f"{place}/samples.tsv", "views": paths}


def analysed(folder, config):
    """Runs the analyses of the config's one dataset. Returns a function that reads its results."""
    with chdir(folder):
        wanted = Plan(resolve(config)).wanted
        for step in TopologicalSorter({step: step.sources for step in wanted}).static_order():
            if step.job.action == "report":
                given = json.loads(step.call)["arguments"]
                root = folder / step.job.cohort.folder
            elif step.job.action != "summarise":
                execute(json.loads(step.call), 1, {})
    tables, sheet = [folder / path for path in given["tables"]], folder / given["sheet"]
    return lambda: Results(root, tables, sheet, given["settings"], {"omigraph": "1"})


def section(results, title):
    return next(own for own in sections(results) if own.title == title)


def tables_in(blocks):
    for block in blocks:
        if isinstance(block, Folded):
            yield from tables_in(block.blocks)
        elif isinstance(block, Table):
            yield block


def words(own):
    """A section's sentences and tables as text, with plain spaces."""
    parts = [own.summary, *(block for block in own.blocks if isinstance(block, str))]
    for finding in own.findings:
        parts += [finding.lead, *finding.details, *finding.caveats]
    for table in tables_in(own.blocks):
        parts += [table.caption, *table.header, table.note]
        parts += [" | ".join(cell.text for cell in row) for row in table.rows]
    return " ".join(" ".join(parts).split())
