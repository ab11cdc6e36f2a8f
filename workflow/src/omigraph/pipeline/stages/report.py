"""Drawing a dataset's figures and writing its page."""

from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from typing import Any

from omigraph.pipeline.provenance import versions
from omigraph.report.figures import draw_figures
from omigraph.report.page import write_page
from omigraph.report.results import Results


def as_file(packages: Mapping[str, str]) -> Any:
    return StringIO("package\tversion\n" + "".join(f"{k}\t{v}\n" for k, v in packages.items()))


def report(
    tables: list[str],
    config: Mapping[str, Any],
    snakemake: str,
    figures: Path,
    outputs: Mapping[str, str],
) -> None:
    page = Path(outputs["report"])
    results = Results(page.parent, tables, config)
    draw_figures(results)
    write_page([results], as_file(versions(snakemake)), page)
