"""`omigraph init`: a config for the files in a folder, with a comment at each guess."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import yaml

from omigraph.command.draft_columns import column_guesses
from omigraph.command.draft_files import Found, Guess, survey
from omigraph.command.draft_views import view_guesses
from omigraph.core.errors import InputError, listing
from omigraph.pipeline.config import RESERVED
from omigraph.reading.alignment import align
from omigraph.reading.axes import Axes
from omigraph.reading.cohort import aligned_samples, view_of
from omigraph.reading.formats import COMPRESSED
from omigraph.reading.ids import PRIMARY_TUMOURS, sample_type


def draft_config(folder: Path) -> str:
    """YAML with a dataset for each set of views that share samples. Paths start with `folder`."""
    if not folder.is_dir():
        raise InputError(f"{folder} is no folder. Name the folder that holds your data.")
    cohorts, unused = survey(folder)
    if not cohorts:
        causes = "".join(f"\n{reason}" for reason in list(unused.values())[:5])
        raise InputError(f"{folder} holds no file that can be read as a view.{causes}")
    lines = ["# A draft. Each comment marks a guess: correct it, then run `omigraph check`."]
    lines += [_comment(f"Not used: {reason}") for reason in unused.values()]
    datasets: dict[str, Guess] = {}
    for cohort in cohorts:
        first = next(iter(cohort.views))
        title = folder.resolve().name if len(cohorts) == 1 else _stem(first)
        datasets[_name(title, [*datasets, *RESERVED])] = Guess(_dataset(cohort))
    return "\n".join([*lines, *_yaml({"datasets": Guess(datasets)}), ""])


def _dataset(cohort: Found) -> dict[str, Guess]:
    for path, raw in cohort.views.items():
        raw.name = _name(_stem(path), [view.name for view in cohort.views.values()])
    keys = _naming(cohort)
    if cohort.tables:
        tables = cohort.tables[0] if len(cohort.tables) == 1 else cohort.tables
        keys["samples"] = Guess(tables, "it lists the views' samples")
    settings = {key: guess.value for key, guess in keys.items()}
    settings["views"] = {raw.name: {"path": path} for path, raw in cohort.views.items()}
    views = {name: {"path": Guess(view["path"])} for name, view in settings["views"].items()}
    try:
        alignment = align([Axes.of(raw) for raw in cohort.views.values()], settings)
        for raw in cohort.views.values():
            side = alignment["views"][raw.name]["samples_in"]
            views[raw.name] = view_guesses(raw, view_of(raw, alignment), side, cohort)
        keys |= column_guesses(settings, aligned_samples(alignment))
        fault = ""
    except InputError as error:
        fault = f"To be settled: {error}"
    return {"views": Guess({name: Guess(view) for name, view in views.items()}, fault), **keys}


def _naming(cohort: Found) -> dict[str, Guess]:
    raws = cohort.views.values()
    ids = [str(name) for raw in raws for name in (*raw.rows[:5000], *raw.columns[:5000])]
    barcodes = [name for name in ids if re.match(r"TCGA[-._]", name, re.IGNORECASE)]
    if not barcodes:
        return {}
    keys = {"ids": Guess("tcga", "the ids are TCGA barcodes")}
    types = [kind for name in barcodes if (kind := sample_type(name)) and kind < 10]
    if 2 * sum(kind not in PRIMARY_TUMOURS for kind in types) > len(types):
        found = [f"{kind:02}" for kind in sorted(set(types))]
        keys["sample_types"] = Guess(found, f"most tumours are not primary: {listing(found)}")
    return keys


def _stem(path: str) -> str:
    """A file's name less its endings; for a pattern, what is left of it, or its folder's name."""
    parts = re.sub(COMPRESSED + "$", "", path).replace("{sample}", "").split("/")
    parts[-1] = parts[-1].rsplit(".", 1)[0]
    return next((part for part in reversed(parts) if re.search(r"[^\W_]", part)), "")


def _name(title: str, taken: Collection[str]) -> str:
    """A name that can be a file's, and is not `taken`."""
    plain = re.sub(r"[\W_]+", "_", title).strip("_") or "data"
    names = (f"{plain}_{number}".removesuffix("_1") for number in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in map(str.casefold, taken))


def _yaml(keys: dict[str, Guess], depth: int = 0) -> Iterator[str]:
    for key, guess in keys.items():
        value, start = guess.value, "  " * depth + "# " * guess.off + f"{_flow(key)}:"
        remark = f"  {_comment(guess.why)}" if guess.why else ""
        if isinstance(value, dict) and any(isinstance(part, Guess) for part in value.values()):
            yield start + remark
            yield from _yaml(value, depth + 1)
        else:
            yield f"{start} {_flow(value)}{remark}"


def _flow(value: Any) -> str:
    """On one line. Text is quoted unless YAML is sure to read it as that text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if not isinstance(value, str):
        return str(value)
    if re.fullmatch(r"[A-Za-z_/][\w./-]*", value, re.ASCII) and yaml.safe_load(value) == value:
        return value
    return yaml.safe_dump(value, default_style='"', width=2**30, allow_unicode=True).rstrip()


def _comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)
