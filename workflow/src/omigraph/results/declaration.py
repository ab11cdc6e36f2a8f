"""A group of result tables, and the record of all groups."""

import re

from omigraph.core.errors import suggestion

DECLARED: list["Tables"] = []


class Tables:
    """Tables that one job writes together: each keyword is a name, and its value what it holds.

    `folder` lies under a cohort's results, and may hold `{method}`. A name stands for a `.tsv` file
    unless `endings` gives it another.
    """

    def __init__(self, folder: str, endings: dict[str, str] | None = None, /, **about: str) -> None:
        self.folder, self.about = folder, about
        self.files = {name: name + (endings or {}).get(name, ".tsv") for name in about}
        DECLARED.append(self)

    def paths(self, root: str, method: str = "") -> dict[str, str]:
        """Each table's path by name, for the cohort whose results are in `root`."""
        folder = f"{root}/{self.folder.format(method=method)}".rstrip("/")
        return {name: f"{folder}/{file}" for name, file in self.files.items()}


def require_declared(folder: str, name: str) -> str:
    """What the table holds. A KeyError unless a cohort's `folder`, such as `qc`, can hold it."""
    folder = re.sub("^new_samples/?|/endpoints/[^/]+$", "", folder)
    here = [t for t in DECLARED if re.fullmatch(re.sub(r"{\w+}", "[^/]+", t.folder), folder)]
    if name not in (known := {name: about for t in here for name, about in t.about.items()}):
        raise KeyError(f"No table {name!r} is declared in {folder!r}. {suggestion(name, known)}")
    return known[name]
