"""Which files of a folder are views, which are sample tables, and which belong together."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omigraph.core.errors import InputError
from omigraph.reading.columns import is_text
from omigraph.reading.foreign import refuse_foreign
from omigraph.reading.formats import COMPRESSED, FORMATS, format_of, sample_files
from omigraph.reading.ids import Naming
from omigraph.reading.known_layouts import layout_of
from omigraph.reading.networks import is_edge_list
from omigraph.reading.numbers import NO_NUMBER
from omigraph.reading.patterns import SAMPLE
from omigraph.reading.raw import Raw
from omigraph.reading.table_views import first_table
from omigraph.reading.tables import read_text_table
from omigraph.reading.views import read_view
from omigraph.reading.words import POSITIONAL

DEPTH = 3
FEWEST_FILES = 3  # of one kind make a pattern
MOST_SOURCES = 40
FEW_VARIABLES = 10
_OWN_FOLDERS = ("results", "logs", "resources", "__MACOSX", "__pycache__")
_NO_DATA = re.compile(
    r"(\.(bim|fam|pvar|psam|hdr|tbi|csi|map|ped|cls|md5?|ya?ml|json|html|log|py|r|sh|png|svg)"
    rf"|(^|/)(readme|licen[cs]e|manifest|meta_)[^/]*){COMPRESSED}$",
    re.IGNORECASE,
)
_SAMPLES = re.compile(
    r"sample|clinic|meta(?!bol|phl|gen)|pheno|surviv|design|patient|particip|subject|label|coldata",
    re.IGNORECASE,
)
_FEATURES = re.compile(r"feature|probe|annot|atlas|aal", re.IGNORECASE)
_KEY = Naming(tcga=True).key


@dataclass(frozen=True)
class Guess:
    """A key's value, and `why`. One that is `off` is written as a comment."""

    value: Any
    why: str = ""
    off: bool = False


@dataclass
class Found:
    """One cohort: its views by path, its sample tables, and files that may describe features."""

    views: dict[str, Raw]
    tables: list[str | dict[str, str]] = field(default_factory=list)
    gene_sets: list[str] = field(default_factory=list)


def survey(folder: Path) -> tuple[list[Found], dict[str, str]]:
    """The cohorts, and for each file that is not used a sentence that names it and says why."""
    files = _files(folder)
    gene_sets = [path for path in files if re.search(rf"\.gmt{COMPRESSED}$", path)]
    sources = _with_patterns([path for path in files if path not in gene_sets])
    if len(sources) > MOST_SOURCES:
        raise InputError(
            f"{folder} holds {len(sources)} different data files, and the limit is {MOST_SOURCES}. "
            "Name a folder that holds one study."
        )
    unused: dict[str, str] = {}
    views: dict[str, Raw] = {}
    tables: dict[str, dict[str, set[str]]] = {}
    for path in sources:
        try:
            if _holds_variables(path):
                cells = read_text_table({"path": path})
                tables[path] = {str(name): _keys(column) for name, column in cells.items()}
            else:
                views[path] = read_view("", {"path": path})
        except InputError as error:
            unused[path] = str(error)
    for path, columns in list(tables.items()):
        if not any(_fits(columns.values(), _axes(raw)) for raw in views.values()):
            try:
                raw = read_view("", {"path": path})
            except InputError:
                continue
            if not views or any(_fits([_keys(raw.columns)], _axes(v)) for v in views.values()):
                views[path] = raw
                del tables[path]
    cohorts = [Found(part, gene_sets=gene_sets) for part in _by_shared_samples(views)]
    used: set[str] = set()
    for cohort in cohorts:
        found = _sample_tables(cohort, tables)
        cohort.tables, used = list(found.values()), used | found.keys()
    for path in tables.keys() - used:
        unused[path] = f"{path} lists none of the views' samples. It may serve as `annotation`."
    return cohorts, dict(sorted(unused.items()))


def _files(folder: Path) -> list[str]:
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        deep = len(Path(parent).relative_to(folder).parts) >= DEPTH
        folders[:] = [n for n in folders if not deep and n[0] != "." and n not in _OWN_FOLDERS]
        found += [str(Path(parent, name)) for name in names if not name.startswith((".", "~$"))]
    return sorted(path for path in found if not _NO_DATA.search(path))


def _with_patterns(files: list[str]) -> list[str]:
    """The files, but a pattern for those of one sample each: in one folder, or in a folder each."""
    kinds: dict[tuple[object, ...], list[str]] = defaultdict(list)
    for path in files:
        parent, name = Path(path).parent, Path(path).name
        kinds[parent.parent, name].append(path)
        for sample in (r"\d+", r"^[^._]+", r"^[^.]+"):
            kinds[parent, sample, re.sub(sample, "", name)].append(path)
    left, patterns = dict.fromkeys(files), []
    for paths in sorted(kinds.values(), key=len, reverse=True):
        if len(paths) < FEWEST_FILES or not left.keys() >= set(paths):
            continue
        # The pattern's fixed parts end at a separator, so that ids stay whole.
        start = re.sub(r"[^\W_]*$", "", _common_start(paths))
        start = re.sub(r"(?<![^\W_])sub-$", "", start)
        end = re.sub(r"^[^\W_]*", "", _common_start([p[::-1] for p in paths])[::-1])
        view = {"path": start + SAMPLE + end}
        if sample_files(view).keys() == set(paths) and all(map(_is_one_sample, paths[:3])):
            for path in paths:
                del left[path]
            patterns.append(view["path"])
    return sorted([*left, *patterns])


def _common_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    return next(first[:n] for n in range(len(first), -1, -1) if last.startswith(first[:n]))


def _is_one_sample(path: str) -> bool:
    name = format_of({"path": path})
    if name != "table":
        return name in ("maf", "seg") or (
            name == "images" and not _FEATURES.search(Path(path).name)
        )
    try:
        table = first_table({"path": path})
    except InputError:
        return False
    if is_edge_list(table, None):
        return False
    layout = layout_of(table)
    headerless = not is_text(table.header[1:] * 2) and not is_text([row[0] for row in table.head])
    single = sum(not POSITIONAL.fullmatch(name) for name in table.header[1:]) == 1
    single = single or len(table.header) == 2
    narrow = single or (len(table.header) <= 4 and not is_text(table.header[1:]))
    square = table.header[1:4] == [row[0] for row in table.head[:3]]
    return headerless or narrow or square or bool(layout and "value_column" in layout.keys)


def _holds_variables(path: str) -> bool:
    """Whether the file may be a table about samples or features, and not a view."""
    refuse_foreign(path)
    entry = FORMATS[format_of({"path": path})]
    if format_of({"path": path}) == "images" and SAMPLE not in path:
        raise InputError(f"{path} is a single image. It may serve as a view's `atlas`.")
    if entry.reader != FORMATS["table"].reader or SAMPLE in path:
        return False
    table = first_table({"path": path})
    if layout_of(table) or is_edge_list(table, None):
        return False
    columns = list(zip(*table.head, strict=True))[1:500]
    levels = [len({cell.lower() for cell in cells} - NO_NUMBER) for cells in columns]
    if len(columns) <= FEW_VARIABLES and 2 in levels and max(levels) > 3:  # an event and a time
        return True
    text = sum(map(is_text, columns))
    named = _SAMPLES.search(Path(path).name) or _FEATURES.search(Path(path).name)
    return bool(named and (text or len(table.header) < 50)) or 4 * text >= len(table.header) - 1


def _keys(names: Iterable[Any]) -> set[str]:
    return {_KEY(str(name)) for name in names} - {""}


def _axes(raw: Raw) -> list[set[str]]:
    """The ids on each axis that may hold the samples, the columns first."""
    sides = [raw.samples_in] if raw.samples_in else ["columns", "rows"]
    return [_keys(raw.names(side)) for side in sides]


def _fits(some: Iterable[set[str]], others: list[set[str]]) -> bool:
    return any(len(a & b) > max(0.3 * min(len(a), len(b)), 2) for a in some for b in others)


def _by_shared_samples(views: dict[str, Raw]) -> list[dict[str, Raw]]:
    """Views that share their genes, and nothing else, are two cohorts."""
    parts: list[list[str]] = []
    axes = {path: _axes(raw) for path, raw in views.items()}

    def shared(a: str, b: str) -> bool:
        if _genes_in_rows(views[a]) and _genes_in_rows(views[b]):
            return _fits(axes[a][:1], axes[b][:1])
        return _fits(axes[a], axes[b])

    for path in views:
        joined = [part for part in parts if any(shared(path, other) for other in part)]
        parts = [part for part in parts if part not in joined]
        parts.append([*(other for part in joined for other in part), path])
    return [{path: views[path] for path in sorted(part)} for part in sorted(parts)]


def _genes_in_rows(raw: Raw) -> bool:
    """Whether the rows far outnumber the columns, or their names start in more different ways."""
    rows, columns = ({str(name)[:2] for name in names[:200]} for names in (raw.rows, raw.columns))
    return len(raw.rows) > max(3 * len(raw.columns), 1000) or len(rows) > 3 * len(columns)


def _sample_tables(
    cohort: Found, tables: dict[str, dict[str, set[str]]]
) -> dict[str, str | dict[str, str]]:
    """Those that list the samples, as the config gives them. The first shows the samples' axis."""
    axes = [axis for raw in cohort.views.values() for axis in _axes(raw)]
    chosen: dict[str, str | dict[str, str]] = {}
    for path in sorted(tables, key=lambda path: not _SAMPLES.search(Path(path).name)):
        columns, name = tables[path], Path(path).name
        if _fits(columns.values(), axes) and (_SAMPLES.search(name) or not _FEATURES.search(name)):
            axes = axes if chosen else [axis for axis in axes if _fits(columns.values(), [axis])]
            ids = max(columns, key=lambda column: max(len(columns[column] & a) for a in axes))
            usual = ids == next(iter(columns)) or "SAMPLE_ID" in columns
            chosen[path] = path if usual else {"path": path, "id_column": ids}
    return chosen
