"""What a run says on the terminal."""

import sys
from pathlib import Path

ERROR_MARK = "Input error: "
# Wipes the progress bar, so that a message can take its line.
CLEAR = "\r\033[K" if sys.stderr.isatty() else ""


def say(message: str) -> None:
    print(CLEAR + message, file=sys.stderr, flush=True)


def show_findings(headlines: str | Path, page: str | Path) -> None:
    """The main findings, and where the report is."""
    say(f"\n{Path(headlines).read_text(encoding='utf-8').strip()}\n")
    say(f"Report: {Path(page).resolve()}")
