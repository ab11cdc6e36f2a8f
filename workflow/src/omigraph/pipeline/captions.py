"""Which outputs `snakemake --report` shows, and under which caption."""

from omigraph.pipeline.locations import ROOT
from omigraph.pipeline.project import Cohort

_CAPTIONS = {
    "results/report.html": "page",
    "results/summary/subtype.tsv": "subtype",
    "results/summary/classify.tsv": "classify",
}


def caption(path: str, cohort: Cohort | None = None) -> dict[str, str]:
    """The options of Snakemake's `report` for a summary, or for a `cohort`'s folder of figures."""
    if not (name := "figure" if cohort else _CAPTIONS.get(path)):
        return {}
    file = ROOT / "workflow" / "report" / f"{name}.rst"
    return {"caption": str(file), "category": cohort.name if cohort else "Summary"}
