"""CPU time and peak memory of reading large simulated inputs, each in a process of its own.

    python -m benchmarks.large_inputs FOLDER [maf | files | array | array_in_rows ...]

The files are kept in FOLDER, and used again.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

READ = """
import json, resource, sys, time
from omigraph.reading import read_cohort
started = time.process_time()
shape = read_cohort({"views": {"v": json.loads(sys.argv[1])}}).shape
seconds, peak = time.process_time() - started, resource.getrusage(0).ru_maxrss / 1e6
print(f"{shape[0]:,} x {shape[1]:,}", f"{seconds:.1f} s", f"{peak:.2f} GB", sep="\\t")
"""
RNG = np.random.default_rng(0)


def maf(folder: Path, rows: int) -> dict:
    """300 mutations per sample, in 20 columns."""
    path, rest = folder / f"{rows}.maf", "\tfiller" * 17
    if not path.exists():
        header = "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode"
        with path.open("w") as file:
            file.write(header + "".join(f"\tc{n}" for n in range(17)) + "\n")
            for row, gene in enumerate(RNG.integers(0, 18_000, rows).tolist()):
                kind = "Missense_Mutation" if row % 4 else "Silent"
                file.write(f"G{gene}\t{kind}\tS{row // 300}{rest}\n")
    return {"path": str(path)}


def files(folder: Path, count: int) -> dict:
    """5,000 transcripts per sample, as salmon writes them."""
    (home := folder / f"salmon{count}").mkdir(exist_ok=True)
    rows = (f"T{n}\t900\t750.5\t1.25\t{v}\n" for n, v in enumerate(RNG.poisson(90, 5000)))
    content = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n" + "".join(rows)
    for sample in range(count):
        (home / f"S{sample}.sf").write_text(content)
    return {"path": f"{home}/{{sample}}.sf"}


def array(folder: Path, probes: int, side: str = "columns") -> dict:
    """500 samples' beta values, to four decimals."""
    path = folder / f"beta{probes}{side}.tsv"
    names = [f"cg{n:08}" for n in range(probes)], [f"S{n}" for n in range(500)]
    rows, columns = names if side == "columns" else names[::-1]
    if not path.exists():
        lines = ["\t".join(map("{:.4f}".format, RNG.random(len(columns)))) for _ in range(7)]
        with path.open("w") as file:
            file.write("\t".join(["id", *columns]) + "\n")
            file.writelines(f"{name}\t{lines[n % 7]}\n" for n, name in enumerate(rows))
    return {"path": str(path), "samples_in": side}


CASES = {
    "maf": (maf, [750_000, 1_500_000, 3_000_000]),
    "files": (files, [500, 1000, 2000]),
    "array": (array, [450_000]),
    "array_in_rows": (lambda folder, probes: array(folder, probes, "rows"), [450_000]),
}


def main(folder: str, *names: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names or CASES:
        write, sizes = CASES[name]
        for size in sizes:
            view = json.dumps(write(Path(folder), size))
            print(name, f"{size:,}", sep="\t", end="\t", flush=True)
            subprocess.run([sys.executable, "-c", READ, view], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
