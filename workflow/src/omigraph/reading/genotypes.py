"""Genotypes from PLINK and VCF files, as allele counts in one byte each.

A feature is named `<variant>_<counted allele>`. Of two known alleles, the first in the alphabet is
counted, so that files which order them differently give the same values.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from omigraph.core.errors import InputError
from omigraph.data.view import MISSING_GENOTYPE
from omigraph.reading.layout import open_table
from omigraph.reading.matrix import matrix_of
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import lines, reading

_NO_ALLELE = ("0", ".", "")


def read_bed(view: Mapping[str, Any]) -> Raw:
    from bed_reader import open_bed  # an optional extra

    path = view["path"]
    with reading(path, "PLINK bed"), open_bed(path, num_threads=1) as bed:
        require_size(path, *bed.shape)
        counts = np.maximum(bed.read(dtype="int8").T, MISSING_GENOTYPE)
        names = list(map(_variant, bed.sid, bed.chromosome, bed.bp_position))
        return _counted(counts, names, bed.allele_1, bed.allele_2, _subjects(bed.fid, bed.iid))


def read_plink_raw(view: Mapping[str, Any]) -> Raw:
    """PLINK's `--recode A`. It names the counted allele only, so that one stays counted."""
    path = view["path"]
    table = open_table(path, lines(path))
    _require_header(path, table.header, "IID", "raw")
    families = np.array([line.split(None, 1)[0] for _, line in table.body], str)
    raw = matrix_of(open_table(path, lines(path)), view, layout=(1, 6))
    additive = ~np.char.endswith(raw.columns, "_HET")
    names = np.array([re.sub(r"\(/.*\)$", "", name) for name in raw.columns[additive]], str)
    raw = replace(raw, values=raw.values[:, additive], rows=_subjects(families, raw.rows))
    return allele_counts(replace(raw, columns=names, samples_in="rows", source=path))


def read_plink_traw(view: Mapping[str, Any]) -> Raw:
    """PLINK's `--recode A-transpose`."""
    path = view["path"]
    table = open_table(path, lines(path))
    _require_header(path, table.header, "SNP", "traw")
    sites = [line.split(None, 6)[:6] for _, line in table.body]
    raw = matrix_of(open_table(path, lines(path)), view, layout=(1, 6))
    families, subjects = zip(*map(_family_and_subject, raw.columns), strict=True)
    return _counted(
        allele_counts(replace(raw, source=path)).values,
        [_variant(site[1], site[0], site[3]) for site in sites],
        [site[4] for site in sites],
        [site[5] for site in sites],
        _subjects(families, subjects),
    )


def read_vcf(view: Mapping[str, Any]) -> Raw:
    """Calls, or else rounded dosages. With several other alleles, the reference is counted."""
    from cyvcf2 import VCF  # an optional extra

    path = view["path"]
    counts, names, references, others = [], [], [], []
    with reading(path, "VCF"):
        file = VCF(path)
        samples = np.array(file.samples, str)
        for site in file if len(samples) else []:
            counts.append(_reference_counts(site, len(samples)))
            names.append(_variant(site.ID, site.CHROM, site.POS))
            references.append(site.REF)
            others.append(site.ALT[0] if len(site.ALT) == 1 else "")
            require_size(path, len(counts), len(samples))
    if not counts:
        raise InputError(f"{path} holds no genotypes. Give a VCF with sites and sample columns.")
    return _counted(np.stack(counts), names, references, others, samples)


def allele_counts(raw: Raw) -> Raw:
    """A table of 0, 1 and 2, or of dosages between them, as genotypes."""
    wrong = (raw.values < 0) | (raw.values > 2)
    raw.refuse(wrong, "but allele counts run from 0 to 2. Write NA for a missing call.")
    counts = np.nan_to_num(np.rint(raw.values), copy=False, nan=MISSING_GENOTYPE)
    return replace(raw, values=counts.astype(np.int8), kind="genotype")


def _reference_counts(site: Any, samples: int) -> np.ndarray:
    counts = np.full(samples, MISSING_GENOTYPE, np.int8)
    if "GT" in site.FORMAT:
        alleles = site.genotype.array()[:, :-1]  # -1 is missing, and -2 pads a haploid call
        called = (alleles != -1).all(axis=1) & (alleles[:, 0] >= 0)
        share = (alleles[called] == 0).sum(axis=1) / (alleles[called] >= 0).sum(axis=1)
        counts[called] = np.rint(2 * share)
    elif "DS" in site.FORMAT:
        dosage = site.format("DS").sum(axis=1)
        counts[np.isfinite(dosage)] = 2 - np.rint(dosage[np.isfinite(dosage)].clip(0, 2))
    return counts


def _counted(
    counts: np.ndarray,
    variants: Sequence[str],
    counted: Sequence[str],
    others: Sequence[str],
    samples: np.ndarray,
) -> Raw:
    """`counts` has variants in rows, and counts the alleles in `counted`."""
    names = []
    for row, (variant, allele, other) in enumerate(zip(variants, counted, others, strict=True)):
        if other not in _NO_ALLELE and (allele in _NO_ALLELE or other < allele):
            np.subtract(2, counts[row], out=counts[row], where=counts[row] >= 0)
            allele = other
        names.append(f"{variant}_{allele[:20]}")
    return Raw(counts, np.array(names, str), samples, "columns", "genotype")


def _variant(name: str | None, chromosome: object, position: object) -> str:
    return f"{chromosome}:{position}" if name in (None, ".") else str(name)


def _subjects(families: Sequence[str] | np.ndarray, ids: Sequence[str] | np.ndarray) -> np.ndarray:
    """The individual ids or, if families share some, `<family>_<individual>`."""
    joined = [f"{family}_{subject}" for family, subject in zip(families, ids, strict=True)]
    return np.array(ids if len(set(ids)) == len(set(joined)) else joined, str)


def _family_and_subject(column: str) -> tuple[str, str]:
    doubled = re.fullmatch(r"(.+)_\1", column)
    family, _, subject = column.partition("_")
    return (doubled[1], doubled[1]) if doubled else (family, subject or family)


def _require_header(path: str, header: list[str], second: str, name: str) -> None:
    if len(header) < 7 or header[1] != second:
        raise InputError(
            f"{path} lacks the six leading columns of a PLINK .{name} file. If it is a plain "
            "table, set `format: table`."
        )
