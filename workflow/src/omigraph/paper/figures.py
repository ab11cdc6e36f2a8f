"""How a paper's figure is stored."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from omigraph.core.storage import write_table
from omigraph.plots.style import save


def publish(
    figure: Figure, table: pd.DataFrame, stem: Path, title: str, simulated: bool | str
) -> None:
    """Write <stem>.pdf and .png, and the table behind them as .tsv. Call it inside `styled()`.

    If `simulated`, the title says so; text in its place is the wording to use.
    """
    note = "Simulated data" if simulated is True else simulated
    figure.suptitle(f"{title}\n{note}" if note else title, fontsize=11, wrap=True)
    save(figure, f"{stem}.pdf", f"{stem}.png")
    write_table(table, f"{stem}.tsv")
