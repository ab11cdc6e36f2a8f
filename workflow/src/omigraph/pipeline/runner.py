"""Runs one job: calls its stage, stores what that returns, and writes the receipt."""

import gc
import inspect
import json
import logging
import os
import resource
import shutil
import sys
import time
from collections.abc import Mapping
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from omigraph.core.errors import InputError
from omigraph.core.parallel import threads
from omigraph.core.settings import from_config
from omigraph.pipeline.receipts import void_receipts, write_receipt
from omigraph.pipeline.terminal import CLEAR, ERROR_MARK

logger = logging.getLogger("omigraph")


def run_job(snakemake: Any) -> None:
    """Run the job that a script's `snakemake` describes, as the whole work of this process.

    An InputError goes to the log without a traceback; the workflow shows it when the run ends.
    """
    call, log = json.loads(snakemake.params.call), Path(snakemake.log[0])
    _route_messages(log, call["label"]["rule"])
    # For a BLAS that is loaded later, and so escapes `threads`.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gc.set_threshold(50_000)  # Imports make many objects, and hardly any garbage.
    asked = {"requested_minutes": "runtime", "requested_mb": "mem_mb"}
    requested = {name: snakemake.resources.get(key) for name, key in asked.items()}
    try:
        execute(call, snakemake.threads, requested)
    except InputError as error:
        with log.open("a", encoding="utf-8") as file:
            print(f"{ERROR_MARK}{error}", file=file)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(1)
    except Exception:
        logger.exception("failed")
        sys.exit(1)
    gc.freeze()  # The process ends here, and need not search its libraries for garbage first.


def execute(call: Mapping[str, Any], n_threads: int, requested: Mapping[str, Any]) -> None:
    """Carry out a step's `call`."""
    started = time.perf_counter() - time.process_time()
    receipt, outputs = Path(call["receipt"]), call["outputs"]
    written = [*outputs.values(), *(index for _, _, index in call["folders"])]
    for path in (receipt, *written):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    void_receipts(receipt.parent, written)
    drafts = {name: Path(draft) for name, draft, _ in call["folders"]}
    for draft in drafts.values():
        draft.mkdir(parents=True, exist_ok=True)
    with threads(n_threads):
        results = _call_stage(call["stage"], {**call["arguments"], **drafts}, outputs)
        for name, result in results.items() if isinstance(results, Mapping) else results or ():
            if name not in outputs:
                raise KeyError(f"{call['stage']} returned {name!r}, which its job does not declare")
            _store(result, Path(outputs[name]))
            del result
    copied = [_publish(Path(draft), Path(index)) for _, draft, index in call["folders"]]
    usage = {**call["label"], "threads": n_threads, **_usage(started), **requested}
    further = [path for paths in copied for path in paths]
    write_receipt(receipt, {"outputs": written, "further": further, "usage": usage})


def _call_stage(stage: str, arguments: dict[str, Any], outputs: Mapping[str, str]) -> Any:
    module, _, name = stage.partition(".")
    function = getattr(import_module(f"omigraph.pipeline.stages.{module}"), name)
    for key, parameter in inspect.signature(function).parameters.items():
        if key == "outputs":
            arguments[key] = outputs
        elif isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            arguments[key] = from_config(parameter.annotation, arguments[key])
    return function(**arguments)


def _store(result: Any, path: Path) -> None:
    if isinstance(result, str):
        path.write_text(result, encoding="utf-8")
    elif path.suffix == ".json":
        path.write_text(json.dumps(result), encoding="utf-8")
    else:
        from omigraph.core import storage  # Some jobs need no pandas, which is slow to import.

        {".tsv": storage.write_table, ".npz": storage.save_arrays}[path.suffix](result, path)


def _publish(draft: Path, index: Path) -> list[str]:
    """Copy the draft's files beside `index`, which lists them."""
    names = sorted(str(path.relative_to(draft)) for path in draft.rglob("*") if path.is_file())
    shutil.copytree(draft, index.parent, dirs_exist_ok=True)
    index.write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
    return [str(index.parent / name) for name in names]


def _route_messages(log: Path, name: str) -> None:
    """Everything goes to the log. Progress, and an unforeseen failure, go to the terminal too."""
    log.write_text("")
    terminal = logging.StreamHandler()
    terminal.setFormatter(logging.Formatter(f"{CLEAR}[{name}] %(message)s"))
    logging.basicConfig(
        filename=log, encoding="utf-8", format="%(asctime)s %(message)s", force=True
    )
    logging.captureWarnings(True)
    logger.setLevel(logging.INFO)
    logger.addHandler(terminal)


def _usage(started: float) -> dict[str, Any]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    versions = {
        name: version
        for name, module in list(sys.modules.items())
        if "." not in name and name not in sys.stdlib_module_names and not name.startswith("_")
        if isinstance(version := getattr(module, "__dict__", {}).get("__version__"), str)
    }
    return {
        "seconds": round(time.perf_counter() - started, 2),
        "cpu_seconds": round(time.process_time(), 2),
        "peak_mb": round(peak / (1e6 if sys.platform == "darwin" else 1e3)),
        "packages": ", ".join(f"{name} {version}" for name, version in sorted(versions.items())),
    }
