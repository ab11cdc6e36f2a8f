"""Time and memory of the workflow and of the Python API, on simulated and on real cohorts.

python -m benchmarks.scale [--data DATA] [--cores N] [demo | tcga | api:SAMPLES | SAMPLES ...]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from sklearn.metrics import adjusted_rand_score

from benchmarks.cohorts import TCGA, dataset_config
from benchmarks.speed import estimators
from benchmarks.speed.case import peak_mib
from omigraph.core.parallel import threads
from omigraph.core.storage import read_table

SNAKEFILE = Path(__file__).parents[1] / "Snakefile"
SIZES = ("200", "2000", "20000")


def run_workflow(folder: Path, datasets: dict[str, Any] | None, cores: int) -> dict[str, Any]:
    """From files to report. The shares are the most that any job used of its SLURM estimate."""
    command = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "-d", folder, f"-c{cores}"]
    if datasets:
        (folder / "run.yaml").write_text(yaml.safe_dump({"datasets": datasets}))
        command += ["--configfile", folder / "run.yaml"]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-5000:])
    seconds, jobs = (
        time.perf_counter() - started,
        read_table(folder / "results/provenance/jobs.tsv"),
    )
    slowest = jobs.groupby("rule")["seconds"].sum().nlargest(3)
    return {
        "seconds": seconds,
        "peak_mib": jobs["peak_mb"].max() / 2**20 * 1e6,
        "memory_share": (jobs["peak_mb"] / jobs["requested_mb"]).max(),
        "time_share": (jobs["seconds"] / 60 / jobs["requested_minutes"]).max(),
        "slowest": ", ".join(f"{rule} {total:.0f} s" for rule, total in slowest.items()),
    }


def simulated_workflow(folder: Path, samples: int, cores: int) -> dict[str, Any]:
    """Three views of 2,000 features as text files, with survival and 10% labels."""
    given = estimators.simulated(samples)
    for name, view in given.views.items():
        view.round(3).to_csv(folder / f"{name}.csv")
    given.samples.to_csv(folder / "samples.csv")
    dataset = {
        "samples": "samples.csv",
        "views": {name: {"path": f"{name}.csv"} for name in given.views},
        "label": "label",
        "survival": {"time": "time", "event": "event"},
        "clinical": ["age", "sex", "stage"],
    }
    truth = given.samples["subtype"]
    del given
    row = run_workflow(folder, {"simulated": dataset}, cores)
    clusters = read_table(folder / "results/simulated/subtype/fhclust/clusters.tsv")
    return {**row, "ari": adjusted_rand_score(truth[clusters["sample"]], clusters["cluster"])}


def fit(name: str, samples: int, cores: int) -> dict[str, Any]:
    """One estimator on that cohort. The peak includes the input, in double precision."""
    with threads(cores):
        getattr(estimators, name)(estimators.simulated(100))
        given, started = estimators.simulated(samples), time.perf_counter()
        labels = getattr(estimators, name)(given)
    seconds, truth = time.perf_counter() - started, given.samples["subtype"]
    return {"seconds": seconds, "peak_mib": peak_mib(), "ari": adjusted_rand_score(truth, labels)}


def measure(run: str, data: Path | None, cores: int) -> list[dict[str, Any]]:
    if run.startswith("api:"):
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process:
            return [
                {"run": f"{name}, {run}", **process.submit(fit, name, int(run[4:]), cores).result()}
                for name in ("fhclust", "gssl")
            ]
    with tempfile.TemporaryDirectory() as folder:
        if run.isdigit():
            return [{"run": run, **simulated_workflow(Path(folder), int(run), cores)}]
        real = (
            {name: dataset_config(data, name) for name in TCGA} if data and run == "tcga" else None
        )
        return [{"run": run, **run_workflow(Path(folder), real, cores)}]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*")
    parser.add_argument("--data", type=lambda path: Path(path).resolve())
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    usual = ["demo", *["tcga"] * bool(arguments.data), *SIZES, *(f"api:{n}" for n in SIZES)]
    if "tcga" in arguments.runs and not arguments.data:
        parser.error("tcga needs --data")
    runs = arguments.runs or usual
    rows = [row for run in runs for row in measure(run, arguments.data, arguments.cores)]
    print(pd.DataFrame(rows).to_csv(sep="\t", index=False, float_format="%.4g"), end="")
