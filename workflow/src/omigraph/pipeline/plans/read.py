"""The jobs that read a cohort's files, match its samples and check them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from omigraph.pipeline.job import Job
from omigraph.pipeline.project import SMALL_BYTES, Cohort, DatasetConfig
from omigraph.reading.formats import FORMATS, format_of, sample_tables
from omigraph.results.quality import CHECKS

# Keys of a view that say how to prepare it, not how to read it.
PREPARATION = (
    "transform",
    "top_variance",
    "max_missing",
    "min_call_rate",
    "min_maf",
    "weight",
    "ancestry",
)
NAMING = ("ids", "sample_types", "filter")
# A few columns in a file of their own, so that a change to other columns reruns no fit.
SHEET_PARTS = {"labels": ("label", "group", "split"), "covariates": ("regress_out",)}
SHEET = (
    "label",
    "known_labels",
    "group",
    "split",
    "clinical",
    "survival",
    "endpoints",
    "regress_out",
)


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    for cohort in dataset.cohorts:
        yield from _reading(cohort)
        options = {
            view: preparation(cohort, view) | {"regress_out": dataset.regress_out(view)}
            for view in cohort.views
        }
        yield _table_job(
            cohort,
            "align",
            (),
            inputs={"raw": cohort.raw},
            outputs={"alignment": cohort.alignment},
            memory={"input": 1},  # A doubtful column is judged by its values.
            local=True,
        )
        yield _table_job(
            cohort,
            "check",
            SHEET,
            {"name": cohort.name, "options": options},
            inputs={"raw": cohort.raw, "alignment": cohort.alignment},
            outputs={**CHECKS.paths(cohort.folder), "sheet": cohort.sheet()},
            memory={"raw": 30},
            time={"raw": 0.1},
        )
    for part, keys in SHEET_PARTS.items():
        yield _table_job(
            dataset.cohort,
            "sheet_part",
            keys,
            detail=part,
            inputs={"alignment": dataset.cohort.alignment},
            outputs={"sheet": dataset.cohort.sheet(part)},
            local=True,
            optional=True,
            checked=True,
        )


def preparation(cohort: Cohort, view: str) -> dict[str, Any]:
    """The view's keys that say how to prepare it."""
    return {key: value for key, value in cohort.keys["views"][view].items() if key in PREPARATION}


def _reading(cohort: Cohort) -> Iterator[Job]:
    """A job for each large view, and one for the small views of each environment."""
    sources: dict[str, Mapping[str, Any]] = {
        name: {
            key: value for key, value in view.items() if key not in (*PREPARATION, "regress_out")
        }
        for name, view in cohort.keys["views"].items()
    }
    formats = {name: FORMATS[format_of(source)] for name, source in sources.items()}
    batches: dict[tuple[str, str], list[str]] = {}
    for view in cohort.views:
        alone = view if cohort.view_bytes[view] > SMALL_BYTES else ""
        batches.setdefault((formats[view].extra, alone), []).append(view)
    for (environment, _), views in batches.items():
        yield Job(
            "read.read",
            cohort,
            views[0] if len(batches) > 1 else "",
            params={"views": {view: sources[view] for view in views}, "new": cohort.new},
            files=[path for view in views for path in cohort.view_files[view]],
            outputs={view: cohort.raw[view] for view in views},
            modules=_readers(
                [*(sources[view] for view in views), *(sources[v].get("annotation") for v in views)]
            ),
            memory={"file": 8},
            time={"file": 0.1},
            views=views,
            environment=environment,
        )


def _table_job(
    cohort: Cohort,
    stage: str,
    keys: tuple[str, ...],
    params: Mapping[str, Any] | None = None,
    **fields: Any,
) -> Job:
    """A job that reads the sample tables, and these `keys` of the cohort."""
    tables = sample_tables(cohort.keys)
    settings = {"samples": tables, **{key: cohort.keys.get(key) for key in (*NAMING, *keys)}}
    if "clinical" not in keys and isinstance(described := cohort.keys["clinical"], dict):
        # A column's `type`, `missing` and `merge` hold wherever it is used.
        used = {settings.get("label"), *(settings.get("regress_out") or [])}
        settings["clinical"] = {name: own for name, own in described.items() if name in used}
    extras = [FORMATS[format_of(table)].extra for table in tables]
    return Job(
        f"read.{stage}",
        cohort,
        params={"settings": settings, "new": cohort.new, **(params or {})},
        files=cohort.table_files,
        modules=_readers(tables),
        environment=max(extras, key=lambda extra: extra != "analysis", default="analysis"),
        **fields,
    )


def _readers(sources: Iterable[Mapping[str, Any] | None]) -> list[str]:
    """The modules that these files' formats name."""
    formats = [FORMATS[format_of(source)] for source in sources if source]
    named = {
        name.split(".")[0] for entry in formats for name in (entry.reader, entry.frame) if name
    }
    return [f"omigraph.reading.{name}" for name in sorted(named)]
