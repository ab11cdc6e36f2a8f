"""Prints docs/results.md from the declared tables: python docs/results_reference.py"""

from omigraph.results import DECLARED

HEAD = """\
# Results

Start with `results/report.html`. It needs no other file, except for its links. It names samples, so
treat it as patient-level data. Each dataset also has its own `results/<dataset>/report.html`, with
its figures in `figures/`. `snakemake --report all.zip` packs the page, figures and summaries in
Snakemake's own format.

Tables are tab-separated, with one header line, ids as you wrote them, and empty cells for what is
missing. Text that a spreadsheet would run as a formula gets a leading apostrophe. Files in `work/`
are caches, and `superseded/` holds what [an earlier config](cluster.md#reruns) made.
[Methods](methods.md) defines the figures. This page is made by `docs/results_reference.py`.

## Over all datasets

| Under `results/` | Content |
|---|---|
| `summary/subtype.tsv`, `summary/classify.tsv` | One row per dataset and method |
| `provenance/` | Config, versions, checksums and costs: see [Clusters](cluster.md#provenance) |
| `paper/` | The papers' figures and `claims.tsv`: see [Reproduction](reproduction.md) |

## Per dataset

`new_samples/` repeats this layout for a second cohort.
"""
ORDER = ("", "qc", "subtype", "classify", "risk")


def page() -> str:
    folders: dict[str, dict[str, str]] = {}
    for tables in sorted(DECLARED, key=lambda t: (ORDER.index(t.folder.split("/")[0]), t.folder)):
        folder = tables.folder.replace("{", "<").replace("}", ">")
        own = folders.setdefault(f"results/<dataset>/{folder}".rstrip("/"), {})
        own |= {tables.files[name]: about for name, about in tables.about.items()}
    lines = [HEAD]
    for folder, files in folders.items():
        lines += [f"| Under `{folder}/` | Content |", "|---|---|"]
        lines += [*(f"| `{file}` | {about} |" for file, about in files.items()), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
