"""PLINK's genotypes: bed, pgen, and the raw and traw tables."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError
from omigraph.core.parallel import blocks
from omigraph.data.view import MISSING_GENOTYPE
from omigraph.reading.columns import Columns
from omigraph.reading.formats import view_files
from omigraph.reading.genotypes import Site, allele_counts, genotypes_of
from omigraph.reading.layout import open_table
from omigraph.reading.matrix import matrix_of
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import lines, reading

BLOCK_CELLS = 4_000_000


def read_bed(view: Mapping[str, Any]) -> Raw:
    from bed_reader import open_bed  # an optional extra

    path = view["path"]
    with reading(path, "PLINK bed"), open_bed(path, num_threads=1) as bed:
        require_size(path, *bed.shape)
        counts = np.maximum(bed.read(dtype="int8").T, MISSING_GENOTYPE)
        parts = bed.sid, bed.chromosome, bed.bp_position, bed.allele_1, bed.allele_2
        sites = list(zip(*(part.tolist() for part in parts), strict=True))
        return genotypes_of(counts, sites, _subjects(bed.fid, bed.iid))


def read_pgen(view: Mapping[str, Any]) -> Raw:
    """PLINK 2's calls, or its rounded dosages. Of several alleles, the reference is counted."""
    from pgenlib import PgenReader, PvarReader  # an optional extra

    path, variants, people = view_files(view)[:3]
    with reading(people, "PLINK psam"):
        samples = _psam(people)
    with reading(variants, "PLINK pvar"), PvarReader(os.fsencode(variants)) as pvar:
        sites = [_pvar_site(pvar, at) for at in range(pvar.get_variant_ct())]
        require_size(path, len(sites), len(samples))
        counts = np.empty((len(sites), len(samples)), np.int8)
        with (
            reading(path, "PLINK pgen"),
            PgenReader(os.fsencode(path), len(samples), pvar=pvar) as pgen,
        ):
            for rows in blocks(len(sites), BLOCK_CELLS // len(samples)):
                dosages = np.empty(counts[rows].shape, np.float32)
                pgen.read_dosages_range(rows.start, rows.stop, dosages, allele_idx=0)
                counts[rows] = np.rint(dosages).clip(MISSING_GENOTYPE)
    return genotypes_of(counts, sites, samples)


def read_raw(view: Mapping[str, Any]) -> Raw:
    """PLINK's `--recode A`. It names the counted allele only, so that one stays counted."""
    path = view["path"]
    raw, leading = _table(view, "IID", "raw")
    additive = ~np.char.endswith(raw.columns, "_HET")
    parts = [re.fullmatch(r"(.*?)(?:_([^_]*?))?(?:\(/(.*)\))?", n) for n in raw.columns[additive]]
    variants, counted, others = np.array([part.groups("") for part in parts if part], str).T
    names = np.array([re.sub(r"\(/.*\)$", "", name) for name in raw.columns[additive]], str)
    unknown = {"chromosome": np.full(len(names), ""), "position": np.zeros(len(names), np.int64)}
    about = {"variant": variants, **unknown, "counted": counted, "other": others}
    samples = _subjects(leading[0].tolist(), raw.rows)
    values = raw.values[:, additive]
    return allele_counts(
        Raw(values, samples, names, "rows", annotation={"columns": about}, source=path)
    )


def read_traw(view: Mapping[str, Any]) -> Raw:
    """PLINK's `--recode A-transpose`."""
    raw, leading = _table(view, "SNP", "traw")
    leading[3] = pd.to_numeric(leading[3].str.replace(",", ""), "coerce").fillna(0).astype(int)
    families, subjects = zip(*map(_family_and_subject, raw.columns), strict=True)
    return genotypes_of(
        allele_counts(replace(raw, source=view["path"])).values,
        list(leading[[1, 0, 3, 4, 5]].itertuples(index=False, name=None)),
        _subjects(families, subjects),
    )


def _table(view: Mapping[str, Any], second: str, name: str) -> tuple[Raw, pd.DataFrame]:
    """The values, and each row's six leading cells."""
    path = view["path"]
    table = open_table(path, lines(path))
    if len(table.header) < 7 or table.header[1] != second:
        raise InputError(
            f"{path} lacks the six leading columns of a PLINK .{name} file. If it is a plain "
            "table, set `format: table`."
        )
    leading = pd.concat(table.column_blocks(range(6)))
    table = open_table(path, lines(path))
    raw = matrix_of(table, {}, Columns.fixed(table, 1, 6))
    return raw, leading[leading[1].isin(raw.rows)].copy()  # less any row of units or totals


def _pvar_site(pvar: Any, at: int) -> Site:
    other = pvar.get_allele_code(at, 1).decode() if pvar.get_allele_ct(at) == 2 else ""
    name, where = pvar.get_variant_id(at).decode(), pvar.get_variant_chrom(at).decode()
    return name, where, pvar.get_variant_pos(at), pvar.get_allele_code(at, 0).decode(), other


def _psam(path: str) -> np.ndarray:
    """The header starts with #FID or #IID. Without one, the columns are those of a .fam file."""
    rows = [line.split() for _, line in lines(path)]
    alone = any(row[0] == "#IID" for row in rows)
    rows = [row for row in rows if not row[0].startswith("#")]
    return _subjects([row[0] for row in rows], [row[0 if alone else 1] for row in rows])


def _subjects(families: Sequence[str] | np.ndarray, ids: Sequence[str] | np.ndarray) -> np.ndarray:
    """The individual ids or, if families share some, `<family>_<individual>`."""
    joined = [f"{family}_{subject}" for family, subject in zip(families, ids, strict=True)]
    return np.array(ids if len(set(ids)) == len(set(joined)) else joined, str)


def _family_and_subject(column: str) -> tuple[str, str]:
    doubled = re.fullmatch(r"(.+)_\1", column)
    family, _, subject = column.partition("_")
    return (doubled[1], doubled[1]) if doubled else (family, subject or family)
