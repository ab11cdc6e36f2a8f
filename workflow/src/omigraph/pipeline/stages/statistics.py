"""Setting subtypes and classes against outcomes, variables and features; learning risk groups."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.classify.signature.search import subtype_signature
from omigraph.core.storage import read_table
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.prepared import Prepared, load_views
from omigraph.reading.annotations import load_sheet, survival, variables
from omigraph.reading.cohort import load_view
from omigraph.reading.sheet import candidate_confounders
from omigraph.statistics import evaluation
from omigraph.statistics.confounding import confounding
from omigraph.statistics.evaluation import Roles, load_clusters
from omigraph.statistics.meaning.brain import accuracy_maps
from omigraph.statistics.meaning.description import Describer, Description
from omigraph.statistics.names import group_name, named
from omigraph.statistics.profiles import profiles
from omigraph.statistics.sample_map import sample_map

Tables = dict[str, pd.DataFrame]
Results = Iterator[tuple[str, pd.DataFrame]]


def statistics(
    views: list[str],
    raw: Mapping[str, str],
    alignment: str,
    sheet: str,
    duplicates: str,
    fitted: Mapping[str, str],
    options: Mapping[str, Mapping[str, Any]],
    roles: Roles,
    methods: list[str],
    classes: bool,
    names: Mapping[str, str],
    cap: int | None,
    n_markers: int,
    signature_size: int,
    seed: int,
    outputs: Mapping[str, str],
    regions: str | None = None,
    maps: Path | None = None,
) -> Results:
    """`fitted` holds the subtypes' own tables as `method/name`; some are published from here."""
    table, prepared = load_sheet(sheet), load_views(views)
    copies = list(read_table(duplicates)["sample"])
    roles = replace(roles, copies=tuple(copies))
    associations = evaluation.label_associations(table, roles, seed)
    yield from {"qc/map": sample_map(prepared), "qc/associations": associations}.items()
    if not methods and not classes:
        return
    data = Dataset([load_view(path, alignment) for path in raw.values()], table, options)
    describe = Describer(data, n_markers, prepared)
    for method, own_names in zip(methods, _names(methods, names), strict=True):
        paths = {
            key.split("/")[1]: at for key, at in fitted.items() if key.startswith(f"{method}/")
        }
        found = {name: read_table(path) for name, path in paths.items()}
        clusters = load_clusters(paths["clusters"])
        found |= evaluation.evaluate(clusters, table, roles, cap, seed, own_names)
        found |= _stored(describe(clusters.drop(copies, errors="ignore")), maps, method)
        found |= _checks(clusters, found, table, prepared, roles, seed)
        if signature_size:
            shown = clusters.map(lambda n, own=own_names: group_name(n, own) if own else n)
            found |= subtype_signature(
                prepared, shown, table, signature_size, seed, read_table(duplicates)
            )
        named_tables = {name: named(own, own_names) for name, own in found.items()}
        yield from _declared(
            f"subtype/{method}", named_tables | _levels(found, table, roles, seed), outputs
        )
    if classes:
        labels = table[roles.label].dropna().drop(copies, errors="ignore")
        found = _of_classes(describe(labels, clustered=False), data, regions, maps)
        found["table1"] = evaluation.characteristics(labels, table, roles, associations)
        yield from _declared("classify", found, outputs)


def evaluate_subtypes(
    assigned: Mapping[str, str],
    sheet: str,
    roles: Roles,
    names: Mapping[str, str],
    cap: int | None,
    seed: int,
    methods: list[str],
) -> Results:
    table = load_sheet(sheet)
    for method, own_names in zip(methods, _names(methods, names), strict=True):
        clusters = load_clusters(assigned[method])
        tables = evaluation.evaluate(clusters, table, roles, cap, seed, own_names)
        for name, found in tables.items():
            yield f"subtype/{method}/{name}", named(found, own_names)


def risk(
    views: list[str],
    sheet: str,
    duplicates: str,
    lookalikes: str,
    roles: Roles,
    permutations: int,
    seed: int,
) -> Tables:
    from omigraph.classify.validation.design import Design  # slow to import
    from omigraph.statistics.risk.groups import risk_tables

    table, prepared = load_sheet(sheet), load_views(views)
    clinical = variables(table, roles.adjust_for or roles.clinical)
    groups = table[roles.group] if roles.group else None
    alike = {"duplicates": read_table(duplicates), "lookalikes": read_table(lookalikes)}
    design = Design.of(prepared, table, groups, alike)
    fixed = roles.times, roles.unit
    return risk_tables(prepared, survival(table), clinical, permutations, seed, design, *fixed)


def _names(methods: list[str], names: Mapping[str, str]) -> list[dict[int, str]]:
    """The names are the first method's: another's cluster 1 is another group."""
    own = {int(number): name for number, name in names.items()}
    return [own if method == methods[0] else {} for method in methods]


def _checks(
    clusters: pd.Series,
    found: Tables,
    sheet: pd.DataFrame,
    views: list[Prepared],
    roles: Roles,
    seed: int,
) -> Tables:
    kinds = candidate_confounders(sheet.columns, roles.regressed)
    return {
        "profiles": profiles(clusters, found),
        "confounding": confounding(clusters, sheet, kinds, views, seed),
        "single_view_tests": evaluation.single_view_tests(
            found["single_views"], sheet, roles, seed
        ),
    }


def _levels(found: Tables, sheet: pd.DataFrame, roles: Roles, seed: int) -> Tables:
    if "levels" not in found:
        return {}
    return evaluation.evaluate_levels(found["levels"].set_index("sample"), sheet, roles, seed)


def _of_classes(
    described: Description, data: Dataset, regions: str | None, maps: Path | None
) -> Tables:
    """With a map of the classifier's `regions` table, if there is one."""
    ranked = accuracy_maps(data.matrices, read_table(regions)) if regions else {}
    for view, image in ranked.items():
        listed, file = described.tables["brain_maps"], f"{view}-accuracy-rank.nii.gz"
        listed.loc[len(listed)] = {"view": view, "content": "accuracy rank", "file": file}
        described.maps[file] = image
    found = _stored(described, maps, "classes")
    return {name: table.rename(columns={"cluster": "class"}) for name, table in found.items()}


def _stored(description: Description, maps: Path | None, whose: str) -> Tables:
    """Write the images. In the tables, their files are named from the dataset's folder."""
    for file, image in description.maps.items():
        assert maps is not None
        image.to_filename(maps / f"{whose}-{file}")
    listed = description.tables["brain_maps"]
    files = [f"maps/{whose}-{file}" for file in listed["file"]]
    return {**description.tables, "brain_maps": listed.assign(file=files)}


def _declared(folder: str, tables: Tables, outputs: Mapping[str, str]) -> Results:
    """Less the tables that the job only read, and those of analyses that the dataset lacks."""
    return (
        (key, table) for name, table in tables.items() if (key := f"{folder}/{name}") in outputs
    )
