"""Genotypes as allele counts, in one byte each.

A feature is named `<variant>_<counted allele>`. Of two known alleles, the first in the alphabet is
counted, so that files which order them differently give the same values.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from omigraph.data.view import MISSING_GENOTYPE
from omigraph.reading.chromosomes import chromosomes
from omigraph.reading.raw import Raw

_NO_ALLELE = ("0", ".", "")
LONGEST_ALLELE = 20

# Id, chromosome, position, the allele that the file counts, and the other if there is only one.
Site = tuple[str | None, object, object, str, str]


def allele_counts(raw: Raw) -> Raw:
    """A table of 0, 1 and 2, or of dosages between them, as genotypes."""
    wrong = (raw.values < 0) | (raw.values > 2)
    raw.refuse(wrong, "but allele counts run from 0 to 2. List a missing call's code in `missing`.")
    counts = np.nan_to_num(np.rint(raw.values), copy=False, nan=MISSING_GENOTYPE)
    return replace(raw, values=counts.astype(np.int8), kind="genotype")


def genotypes_of(counts: np.ndarray, sites: Sequence[Site], samples: np.ndarray) -> Raw:
    """`counts` has a row for each site."""
    where = chromosomes([site[1] for site in sites])
    variants, counted, others = [], [], []
    for row, (name, _, position, allele, other) in enumerate(sites):
        if other not in _NO_ALLELE and (allele in _NO_ALLELE or other < allele):
            np.subtract(2, counts[row], out=counts[row], where=counts[row] >= 0)
            allele, other = other, allele
        variants.append(f"{where[row]}:{position}" if name in (None, ".") else str(name))
        counted.append(allele[:LONGEST_ALLELE])
        others.append("" if other in _NO_ALLELE else other[:LONGEST_ALLELE])
    about = {
        "variant": np.array(variants, str),
        "chromosome": np.where(where == "0", "", where),
        "position": np.array([site[2] for site in sites], np.int64),
        "counted": np.array(counted, str),
        "other": np.array(others, str),
    }
    names = np.array([f"{a}_{b}" for a, b in zip(variants, counted, strict=True)], str)
    return Raw(counts, names, samples, "columns", "genotype", annotation={"rows": about})
