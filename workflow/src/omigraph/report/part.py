"""A dataset's part of a page: its sections as HTML, with their figures, and its headlines."""

import re
from base64 import b64encode
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from omigraph.plots.style import GREY, save, styled
from omigraph.report.blocks import LONG, SHORT, Block, Folded, Picture, Section, Table
from omigraph.report.contents import SECTIONS
from omigraph.report.page import Part, templates
from omigraph.report.results import Results
from omigraph.report.words import counted

FORMATS = ("svg", "pdf", "png")


def dataset_part(results: Results, figures: Path) -> Part:
    """Plain values, which JSON can hold. Each figure is saved in `figures`, in every format."""
    figures.mkdir(parents=True, exist_ok=True)
    shown = sections(results)
    anchor = re.sub(r"[^A-Za-z0-9]", lambda other: f"_{ord(other[0]):x}", results.name)
    anchors = [f"{anchor}-{section.title.lower().replace(' ', '-')}" for section in shown]
    html = templates().get_template("dataset.html")
    views = results.top.rows("qc/views")
    return {
        "name": results.name,
        "anchor": anchor,
        "simulated": results.simulated,
        "description": results.settings.get("description", ""),
        "size": f"{counted(len(results.kept), 'sample')}, {counted(len(views), 'view')}",
        "headlines": [
            {**asdict(finding), "anchor": place}
            for place, section in zip(anchors, shown, strict=True)
            for finding in section.findings
            if finding.column
        ],
        "html": html.render(
            sections=zip(anchors, shown, strict=True),
            anchor=anchor,
            formats=FORMATS,
            short=SHORT,
            long=LONG,
            source=partial(_saved, results, figures),
        ),
    }


def sections(results: Results) -> list[Section]:
    """Those that have something to say."""
    built = [section for build in SECTIONS if (section := build(results))]
    built = [replace(own, blocks=_shown(own.blocks, results.sample_ids)) for own in built]
    if not results.sample_ids:
        built = [replace(own, files=[]) for own in built]
    return [section for section in built if section.findings or section.blocks]


def _shown(blocks: list[Block], sample_ids: bool) -> list[Block]:
    shown: list[Block] = []
    for block in blocks:
        if isinstance(block, Folded):
            inner = _shown(block.blocks, sample_ids)
            block = Folded(block.title, inner) if inner else None
        elif isinstance(block, list):
            block = [figure for figure in block if figure]
        if block and (sample_ids or not (isinstance(block, Table) and block.personal)):
            shown.append(block)
    return shown


@styled()
def _saved(results: Results, folder: Path, picture: Picture) -> str:
    """Draws and saves the figure. Returns it as a data address, so the page needs no other file."""
    figure, paths = picture.draw(), [folder / f"{picture.name}.{kind}" for kind in FORMATS]
    if results.simulated:
        figure.suptitle("Simulated data", x=0.99, ha="right", size=7.5, color=GREY)
    save(figure, *paths)
    return f"data:image/svg+xml;base64,{b64encode(paths[0].read_bytes()).decode()}"
