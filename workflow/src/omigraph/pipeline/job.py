"""What surrounds the work of every rule: threads, a log, plain errors and a record of its cost."""

import gc
import json
import logging
import os
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from omigraph.core.errors import InputError
from omigraph.core.parallel import threads
from omigraph.pipeline.logs import ERROR_MARK, USAGE_MARK

logger = logging.getLogger("omigraph")


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Run the body as the job that `snakemake` describes.

    An InputError goes to the log without a traceback; the workflow shows it when the run ends.
    """
    log = Path(snakemake.log[0])
    log.write_text("")
    _route_messages(log, " ".join([snakemake.rule, *snakemake.wildcards]))
    # For a BLAS that is loaded later, and so escapes `threads`.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    started = time.perf_counter() - time.process_time()
    try:
        with threads(snakemake.threads):
            yield
    except InputError as error:
        _append(log, f"{ERROR_MARK}{error}")
        sys.exit(1)
    except Exception:
        logger.exception("failed")
        sys.exit(1)
    _append(log, USAGE_MARK + json.dumps(_usage(snakemake, time.perf_counter() - started)))
    gc.freeze()  # The process ends here, and need not search its libraries for garbage first.


def _route_messages(log: Path, name: str) -> None:
    """Everything goes to the log. Progress, and an unforeseen failure, go to the terminal too."""
    terminal = logging.StreamHandler()
    terminal.setFormatter(logging.Formatter(f"[{name.replace('%', '%%')}] %(message)s"))
    logging.basicConfig(
        filename=log, encoding="utf-8", format="%(asctime)s %(message)s", force=True
    )
    logging.captureWarnings(True)
    logger.setLevel(logging.INFO)
    logger.addHandler(terminal)


def _append(log: Path, line: str) -> None:
    with log.open("a", encoding="utf-8") as file:
        print(line, file=file)


def _usage(snakemake: Any, seconds: float) -> dict[str, Any]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    versions = {
        name: version
        for name, module in list(sys.modules.items())
        if "." not in name and name not in sys.stdlib_module_names and not name.startswith("_")
        if isinstance(version := getattr(module, "__dict__", {}).get("__version__"), str)
    }
    return {
        "rule": snakemake.rule,
        "wildcards": ", ".join(f"{key}={value}" for key, value in snakemake.wildcards.items()),
        "threads": snakemake.threads,
        "seconds": round(seconds, 2),
        "cpu_seconds": round(time.process_time(), 2),
        "peak_mb": round(peak / (1e6 if sys.platform == "darwin" else 1e3)),
        "requested_minutes": snakemake.resources.get("runtime"),
        "requested_mb": snakemake.resources.get("mem_mb"),
        "outputs": list(snakemake.output),
        "packages": ", ".join(f"{name} {version}" for name, version in sorted(versions.items())),
    }
