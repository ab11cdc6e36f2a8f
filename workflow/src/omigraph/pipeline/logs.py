"""Reads back what jobs left in their logs."""

import json
from pathlib import Path
from typing import Any

ERROR_MARK = "Input error: "
USAGE_MARK = "Usage: "


def input_errors(folder: Path, since: float) -> list[str]:
    """The distinct input errors in logs written after the time `since`."""
    texts = [
        log.read_text(encoding="utf-8")
        for log in sorted(folder.rglob("*.log"))
        if log.stat().st_mtime >= since
    ]
    messages = [text.partition(ERROR_MARK)[2].strip() for text in texts]
    return list(dict.fromkeys(filter(None, messages)))


def usage_records(folder: Path) -> list[dict[str, Any]]:
    """The record of each finished job whose outputs are still there."""
    texts = [log.read_text(encoding="utf-8") for log in sorted(folder.rglob("*.log"))]
    ends = [text.rstrip().rpartition("\n")[2] for text in texts]
    records = [json.loads(end[len(USAGE_MARK) :]) for end in ends if end.startswith(USAGE_MARK)]
    return [record for record in records if any(Path(p).exists() for p in record["outputs"])]
