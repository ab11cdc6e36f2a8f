"""What ran, for a manuscript."""

from omigraph.report.blocks import Block, Folded, Section
from omigraph.report.manuscript import Manuscript
from omigraph.report.results import Results


def methods(results: Results) -> Section:
    text = Manuscript(results)
    blocks: list[Block] = [*text.paragraphs, Folded("References", list(text.references))]
    return Section("Methods", [], blocks, summary="What ran, worded for a manuscript.")
