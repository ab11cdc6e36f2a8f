"""How often a table with added columns and header rows is misread, and a clean one refused.

python -m benchmarks.messy_tables [first seed] [count]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from tests.messy_tables import clean, messy

from omigraph.core.errors import InputError
from omigraph.reading import read_cohort


def outcome(text: str, expected: object, folder: Path, listed: bool) -> str:
    (folder / "v.tsv").write_text(text)
    settings = {"views": {"v": {"path": str(folder / "v.tsv")}}}
    try:
        data = read_cohort(settings | ({"samples": str(folder / "s.tsv")} if listed else {}))
    except InputError:
        return "refused"
    return "right" if data.views["v"].T.equals(expected) else "misread"


def main(first: int = 1000, count: int = 1000) -> None:
    counts: Counter[tuple[str, str, str]] = Counter()
    with tempfile.TemporaryDirectory() as name:
        for seed in range(first, first + count):
            rng, listed = np.random.default_rng(seed), bool(seed % 2)
            table = clean(rng)
            # One sample is always absent from the sample table.
            Path(name, "s.tsv").write_text("id\ty\n" + "\ta\n".join([*table.columns[1:], ""]))
            texts = {"clean": table.to_csv(sep="\t"), "messy": messy(table, rng)}
            for kind, text in texts.items():
                found = outcome(text, table.sort_index(axis=1), Path(name), listed)
                counts[kind, "with a sample table" if listed else "alone", found] += 1
                if (kind, found) == ("clean", "refused") or found == "misread":
                    print(seed, kind, found, text.split("\n")[0].split("\t"))
    for key, number in sorted(counts.items()):
        print(*key, number, sep="\t")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
