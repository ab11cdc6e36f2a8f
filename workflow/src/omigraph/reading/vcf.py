"""Genotypes from VCF and BCF files."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from cyvcf2 import VCF

from omigraph.core.errors import InputError
from omigraph.data.view import MISSING_GENOTYPE
from omigraph.reading.chromosomes import chromosome
from omigraph.reading.genotypes import genotypes_of
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import reading

_MAYBE_HAPLOID = ("X", "Y", "MT", "23", "24", "26")


def read_vcf(view: Mapping[str, Any]) -> Raw:
    """Calls, or else rounded dosages. A site that failed a filter is missing in every sample.

    As in PLINK, a haploid call counts twice. Of several alleles, the reference is counted.
    """
    path = view["path"]
    counts: list[np.ndarray] = []
    sites, failed = [], 0
    haploid: dict[str, np.ndarray] = {}
    with reading(path, "VCF"):
        file = VCF(path)
        samples = np.array(file.samples, str)
        for site in file if len(samples) else []:
            if not site.CHROM:  # a blank line
                continue
            if site.end <= site.start:  # htslib gave up on it, and its alleles must not be touched
                raise InputError(
                    f"{path}: record {len(counts) + 1}, which starts with {site.CHROM!r}, has no "
                    "valid position and alleles. Correct or remove it."
                )
            if site.CHROM not in haploid:
                haploid[site.CHROM] = np.full(len(samples), chromosome(site.CHROM) in ("Y", "MT"))
            counts.append(_reference_counts(site, haploid[site.CHROM]))
            if site.FILTER:  # None for PASS and for a dot
                counts[-1][:], failed = MISSING_GENOTYPE, failed + 1
            other = site.ALT[0] if len(site.ALT) == 1 else ""
            sites.append((site.ID, site.CHROM, site.POS, site.REF, other))
            require_size(path, len(counts), len(samples))
    if not counts:
        raise InputError(f"{path} holds no genotypes. Give a VCF with sites and sample columns.")
    raw = genotypes_of(np.stack(counts), sites, samples)
    raw.notes += [f"Sites not used because their FILTER is not PASS: {failed:,}."] * bool(failed)
    return raw


def _reference_counts(site: Any, haploid: np.ndarray) -> np.ndarray:
    """`haploid` says who has been so on this chromosome, for the dosages that have no call."""
    counts = np.full(len(haploid), MISSING_GENOTYPE, np.int8)
    called = np.zeros(len(haploid), bool)
    if "GT" in site.FORMAT:
        alleles = site.genotype.array()[:, :-1]  # -1 is missing, and -2 pads a haploid call
        called = (alleles != -1).all(axis=1) & (alleles[:, 0] >= 0)
        ploidy = (alleles != -2).sum(axis=1)
        counts[called] = np.rint(2 * (alleles[called] == 0).sum(axis=1) / ploidy[called])
        # On an autosome, a lone dot is only a short way to write a missing call.
        shown = called | (ploidy > 1) | (chromosome(site.CHROM) in _MAYBE_HAPLOID)
        haploid[shown] = ploidy[shown] == 1
    if "DS" in site.FORMAT and not called.all():
        dosage = site.format("DS").sum(axis=1)
        dosage = np.where(haploid & (dosage <= 1), 2 * dosage, dosage)
        known = ~called & np.isfinite(dosage)
        counts[known] = 2 - np.rint(dosage[known].clip(0, 2))
    return counts
