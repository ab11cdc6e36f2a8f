"""Time and memory of whole runs and of the Python API, on simulated and on real cohorts.

python -m benchmarks.scale [--data DATA] [--against CHECKOUT] [--keep FOLDER] RUN ...

A RUN is demo, tcga, BIC, wide, mcic, a number of samples, or api: and such a number. With the
prefix slurm: it goes through `--profile slurm`. `--against` times another checkout beside this one.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from sklearn.metrics import adjusted_rand_score

from benchmarks import large_cohorts
from benchmarks.cohorts import TCGA, dataset_config
from benchmarks.speed import estimators
from benchmarks.speed.case import peak_mib
from omigraph.core.parallel import threads
from omigraph.core.storage import read_table

CHECKOUT = Path(__file__).parents[1]


def write_inputs(run: str, folder: Path, data: Path) -> None:
    """The run's files and its run.yaml, unless they are there."""
    if (folder / "run.yaml").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    if run.isdigit():
        config = large_cohorts.tall(folder, int(run))
    elif run in ("tcga", "BIC"):
        datasets = {name: dataset_config(data, name) for name in TCGA if run in ("tcga", name)}
        config = {"datasets": datasets}
        if run == "BIC":
            datasets["BIC"]["label"] = "pam50"
    else:
        writers = {"demo": lambda _: {"seed": 0}, "wide": large_cohorts.wide}
        config = (writers | {"mcic": large_cohorts.imaging})[run](folder)
    (folder / "run.yaml").write_text(yaml.safe_dump(config))


def run_workflow(checkout: Path, folder: Path, flags: list[str]) -> dict[str, Any]:
    """From files to report. The shares are the most that any job used of its SLURM estimate."""
    for made in ("results", "logs", ".snakemake"):
        shutil.rmtree(folder / made, ignore_errors=True)
    command = [sys.executable, "-m", "snakemake", "-s", checkout / "Snakefile", *flags]
    started = time.perf_counter()
    done = subprocess.run([*command, "--configfile", "run.yaml"], cwd=folder, capture_output=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        raise SystemExit(done.stderr.decode()[-5000:])
    jobs = read_table(folder / "results/provenance/jobs.tsv")
    slowest = jobs.groupby("stage" if "stage" in jobs else "rule")["seconds"].sum().nlargest(4)
    account = "".join(path.read_text() for path in folder.glob(".snakemake/log/*"))
    return {
        "seconds": seconds,
        "jobs": len(jobs),
        "queued": account.count("submitted with SLURM jobid"),
        "peak_mb": jobs["peak_mb"].max(),
        "memory_share": (jobs["peak_mb"] / jobs["requested_mb"]).max(),
        "time_share": (jobs["seconds"] / 60 / jobs["requested_minutes"]).max(),
        "slowest": ", ".join(f"{rule} {total:.0f} s" for rule, total in slowest.items()),
    }


def read_with_pandas(path: Path) -> dict[str, Any]:
    started = time.perf_counter()
    pd.read_csv(path, index_col=0)
    return {"seconds": time.perf_counter() - started, "peak_mb": peak_mib() * 2**20 / 1e6}


def fit(name: str, samples: int, cores: int) -> dict[str, Any]:
    """One estimator on that cohort. The peak includes the input, in double precision."""
    with threads(cores):
        getattr(estimators, name)(estimators.simulated(100))
        given, started = estimators.simulated(samples), time.perf_counter()
        labels = getattr(estimators, name)(given)
    seconds, truth = time.perf_counter() - started, given.samples["subtype"]
    return {
        "seconds": seconds,
        "peak_mb": peak_mib() * 2**20 / 1e6,
        "ari": adjusted_rand_score(truth, labels),
    }


def apart(function: Any, *arguments: Any) -> Any:
    """The function's result from a process of its own, whose peak memory is then its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def measure(run: str, given: argparse.Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    way, _, name = run.rpartition(":")
    if way == "api":
        for method in ("fhclust", "gssl"):
            yield {"by": method, **apart(fit, method, int(name), given.cores)}
        return
    apart(write_inputs, name, scratch / name, given.data)
    if name == "wide":
        yield {"by": "pandas.read_csv", **apart(read_with_pandas, scratch / "wide/methylation.csv")}
    for checkout in filter(None, [given.against, CHECKOUT]):
        flags = ["--profile", str(checkout / "slurm")] if way else ["--cores", str(given.cores)]
        yield {"by": checkout.name, **run_workflow(checkout, scratch / name, flags)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+")
    for option in ("--data", "--against", "--keep"):
        parser.add_argument(option, type=lambda path: Path(path).resolve())
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with tempfile.TemporaryDirectory() as temporary:
        for run in arguments.runs:
            for row in measure(run, arguments, arguments.keep or Path(temporary)):
                cells = (
                    f"{k} {v:.4g}" if isinstance(v, float) else f"{k} {v}" for k, v in row.items()
                )
                print(run, *cells, sep="\t", flush=True)
