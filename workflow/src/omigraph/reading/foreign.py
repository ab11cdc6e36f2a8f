"""Formats that are not read, and what to give instead."""

import re
from pathlib import Path

from omigraph.core.errors import InputError
from omigraph.reading.formats import COMPRESSED

_EXPORT = "Export it as a table of tab-separated text."
_PROCESS = "Give the table of values that your pipeline makes from such files."
# By ending: the format's name, and the mend.
_FOREIGN = {
    "zarr": ("a Zarr store", "Write it as .h5ad or .h5mu, as with anndata's write_h5ad."),
    "loom": ("a Loom file", "Write it as .h5ad."),
    "h5|hdf5|h5seurat|gctx": ("an HDF5 file", "Write it as .h5ad, or as a table of text."),
    "mtx": ("a Matrix Market file", "Write it as .h5ad, which holds the names too."),
    "biom": ("a BIOM table", "Run biom convert --to-tsv."),
    "qza|qzv": ("a QIIME 2 artifact", "Run qiime tools export, then biom convert --to-tsv."),
    "xls|xlsb|ods|numbers": ("a workbook other than .xlsx", "Save it as .xlsx."),
    "feather|arrow": ("an Arrow file", "Write it as Parquet."),
    "npy|npz|pkl|pickle": ("a NumPy or pickle file", "Write a DataFrame as Parquet."),
    "mat": ("a MATLAB file", _EXPORT),
    "sav|dta|sas7bdat|xpt": ("an SPSS, Stata or SAS file", _EXPORT),
    "db|sqlite": ("an SQLite database", _EXPORT),
    "pdf|docx?|pptx?": ("a PDF or Office document", _EXPORT),
    "bgen|gds": ("a BGEN or GDS file", "Convert it to pgen or VCF."),
    "bam|cram|sam|fastq|fq": ("a file of sequencing reads (BAM, CRAM or FASTQ)", _PROCESS),
    "idat|cel": ("a raw array (IDAT or CEL)", _PROCESS),
    "mzml|mzxml|wiff": ("a file of raw mass spectra", _PROCESS),
    "dcm|mg[hz]|gii|mnc|nrrd": ("a DICOM, MGH, GIFTI, MINC or NRRD image", "Convert it to NIfTI."),
    "tar|tgz|7z|rar": ("an archive", "Unpack it, and name the files in it."),
}
# Many programs write tab-separated text under these endings.
_OFTEN_TEXT = ("xls", "mat")


def foreign_format(path: str) -> tuple[str, str] | None:
    """The name of the format that the file's ending shows, and the mend; None if it is not one."""
    name = Path(path).name.lower()
    endings = (key for key in _FOREIGN if re.search(rf"\.({key}){COMPRESSED}$", name))
    return _FOREIGN.get(next(endings, ""))


def refuse_foreign(path: str, binary: bool = False) -> None:
    """`binary` says that the file has been found not to be text."""
    if (found := foreign_format(path)) and (binary or not path.lower().endswith(_OFTEN_TEXT)):
        raise InputError(f"{path} is {found[0]}, which omigraph does not read. {found[1]}")
