"""One piece of work, done by omigraph and by a peer, each in a process of its own."""

import os
import resource
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from omigraph.core.parallel import threads

ENOUGH_SECONDS = 4
MOST_RUNS = 5


@dataclass(frozen=True)
class Timed:
    """The answer of a side that times itself: it runs elsewhere, or does part of the work."""

    answer: Any
    seconds: float


@dataclass(frozen=True)
class Case:
    """`make()` gives the input to `ours` and to `theirs`; `agree` compares their answers.

    All are module-level functions, or partials of them. `required` is the least ratio that passes.
    """

    work: str
    peer: str
    required: float
    make: Callable[[], Any]
    ours: Callable[[Any], Any]
    theirs: Callable[[Any], Any]
    agree: Callable[[Any, Any], bool]


def measure(case: Case, cores: int) -> dict[str, Any]:
    """Both sides' best time and peak memory, input included, on the same number of threads."""
    sides = []
    for side in (case.ours, case.theirs):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            sides.append(process.submit(_run, case, side, side is case.ours, cores).result())
    (ours, our_peak), (theirs, their_peak) = sides
    return {
        "work": case.work,
        "peer": case.peer,
        "seconds": ours.seconds,
        "peer_seconds": theirs.seconds,
        "ratio": theirs.seconds / ours.seconds,
        "required": case.required,
        "peak_mib": our_peak,
        "peer_peak_mib": their_peak,
        "agree": bool(case.agree(ours.answer, theirs.answer)),
    }


def peak_mib() -> int:
    """The most memory that this process, or any one of its finished children, has held."""
    # A process's own ru_maxrss would start at its parent's.
    own = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) // 1024


def _run(case: Case, side: Callable[[Any], Any], ours: bool, cores: int) -> tuple[Timed, int]:
    """The best of a few runs. The first pays for imports, so only a very slow side gets one."""
    given, runs, started = case.make(), [], time.perf_counter()
    while len(runs) < MOST_RUNS:
        begun = time.perf_counter()
        if ours:
            with threads(cores):
                answer = side(given)
        else:
            answer = side(given)
        now = time.perf_counter()
        runs.append(answer if isinstance(answer, Timed) else Timed(answer, now - begun))
        if now - started > ENOUGH_SECONDS * (1 if len(runs) > 1 else 8):
            break
    return min(runs, key=lambda run: run.seconds), peak_mib()


def run_peer(program: str, script: str, *arguments: object) -> list[float]:
    """The numbers that a script of benchmarks/peers prints, run in the peers' environment."""
    if "OMIGRAPH_PEERS" not in os.environ:
        raise SystemExit(
            "Create benchmarks/peers/environment.yaml; set OMIGRAPH_PEERS to its folder."
        )
    executable = Path(os.environ["OMIGRAPH_PEERS"], "bin", program)
    command = [executable, Path(__file__).parents[1] / "peers" / script, *map(str, arguments)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [float(word) for word in printed.split()]
