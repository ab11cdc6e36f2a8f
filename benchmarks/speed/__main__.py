"""python -m benchmarks.speed [--cores N] [MODULE ...]"""

import argparse
import os
import sys
from importlib import import_module

import pandas as pd

from benchmarks.speed.case import measure

MODULES = ("permutation", "matrices", "estimators", "gssl_paper", "reading")


def main() -> None:
    """Print a row per case. Fail if answers differ or a ratio is under what is required."""
    parser = argparse.ArgumentParser(description="Time omigraph beside its peers.")
    parser.add_argument("modules", nargs="*", default=MODULES, help=", ".join(MODULES))
    parser.add_argument("--cores", type=int, default=2, help="cores for both sides")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.cores])
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(arguments.cores)
    rows = []
    for module in arguments.modules:
        for case in import_module(f"benchmarks.speed.{module}").CASES:
            rows.append(measure(case, arguments.cores))
            print(f"{case.work}: {rows[-1]['ratio']:.1f} times {case.peer}", file=sys.stderr)
    table = pd.DataFrame(rows)
    print(table.to_csv(sep="\t", index=False, float_format="%.4g"), end="")
    sys.exit(not (table["agree"] & (table["ratio"] >= table["required"])).all())


if __name__ == "__main__":
    main()
