import nibabel
import numpy as np
import pandas as pd
import pytest
import yaml
from nilearn.maskers import NiftiLabelsMasker

from omigraph.reading.annotations import survival
from omigraph.reading.views import read_view
from projects import ROOT
from reading_stage import read

SHAPES = {
    "plink/hapmap.bed": (60, 5000),
    "plink/bglr_sample.bed": (120, 20),
    "vcf/1000g_chr22.vcf.gz": (5, 10376),
    "vcf/hapmap_exome_chr22.vcf.gz": (22, 1011),
    "anndata/wu2020_200.h5ad": (200, 3000),
    "anndata/anndata_v0.7.8.h5ad": (30, 20),
    "anndata/breast_tcga_mrna.h5ad": (220, 200),
    "xena/LUAD_RPPA_relaid.gz": (364, 276),
    "cbioportal/data_expression_median.txt": (526, 6),
    "cbioportal/data_methylation_hm27.txt": (311, 8),
    "geo/GSE51280_series_matrix.txt.gz": (24, 123),
    "geo/GSE19161_series_matrix.txt.gz": (61, 658),
    "gct/leukemia_v1.2.gct": (48, 1000),
    "gct/p100_v1.3.gct": (96, 96),
}


@pytest.fixture
def formats(real):
    return real / "data/formats"


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(formats, name):
    assert read({"path": formats / name, "transform": "none"}).frame().shape == SHAPES[name]


@pytest.mark.parametrize("version", ["0.1.2", "0.3.10"])
def test_mudata_layouts(formats, version):
    cohort = read(dict.fromkeys(["mod1", "mod2"], formats / f"anndata/mudata_v{version}.h5mu"))
    assert cohort.qc["features"].tolist() == [20, 30]
    assert len(cohort.samples) == 100


def test_hapmap_in_four_formats(formats):
    bed, traw, vcf, raw = (
        read(formats / f"plink/hapmap.{ending}").frame()
        for ending in ("bed", "traw", "vcf.gz", "raw")
    )
    pd.testing.assert_frame_equal(bed, traw)
    pd.testing.assert_frame_equal(bed, vcf)
    assert list(bed.index) == list(raw.index)
    flipped = np.where(raw < 0, -1, 2 - raw)
    np.testing.assert_array_equal(bed, np.where(bed.columns == raw.columns, raw, flipped))


def test_breast_tcga_as_h5mu_as_tables_and_as_r_wrote_it(real, formats):
    folder, names = real / "data/labelled/breast_tcga", ["mrna", "mirna", "protein"]
    columns = {"label": "label", "split": "split"}
    tables = read(
        {n: folder / f"{n}.tsv.gz" for n in names}, samples=folder / "samples.tsv", **columns
    )
    packed = read(dict.fromkeys(names, formats / "anndata/breast_tcga.h5mu"), **columns)
    pd.testing.assert_frame_equal(packed.sheet, tables.sheet)
    for ours, theirs in zip(packed.prepared(), tables.prepared(), strict=True):
        np.testing.assert_allclose(ours.values, theirs.values, atol=1e-5)
    for path in sorted((formats / "r_table").glob("[mp]*")):
        cohort = read(path, samples=formats / "r_table/subtype_write.csv2.csv", label="subtype")
        expected = tables.frame(path.name.split("_")[0]).loc[cohort.frame().index]
        np.testing.assert_allclose(cohort.frame(), expected, rtol=1e-3, atol=1e-3)
        assert cohort.sheet["subtype"].count() == 150


def test_portal_annotations(formats):
    folder = formats / "cbioportal"
    tables = [folder / "data_clinical_patients.txt", folder / "data_clinical_samples.txt"]
    settings = {"label": "SUBTYPE", "survival": {"time": "OS_MONTHS", "event": "OS_STATUS"}}
    sheet = read(folder / "data_expression_median.txt", samples=tables, **settings).sheet
    assert survival(sheet).loc["TCGA-A1-A0SK-01"].tolist() == [31.77, 1]
    outcome = {"time": "survival in months", "event": "event indicator"}
    sheet = read(formats / "geo/GSE19161_series_matrix.txt.gz", survival=outcome).sheet
    assert survival(sheet).loc["GSM475067"].tolist() == [55, 1]
    xena = read(
        formats / "xena/LUAD_RPPA_relaid.gz",
        samples=formats / "xena/LUAD_clinicalMatrix",
        ids="tcga",
        clinical=["gender", "pathologic_stage"],
    )
    assert xena.sheet["gender"].count() > 300


@pytest.mark.parametrize(
    ("name", "archive"), [("AML", "aml"), ("KIRC", "kidney"), ("LUSC", "lung")]
)
def test_the_benchmarks_files_under_the_shipped_config(real, name, archive):
    folder = real / "data/benchmark-layout"
    settings = yaml.safe_load((ROOT / "config/tcga.yaml").read_text())["datasets"][name]
    settings["samples"] = [folder / archive / "survival", folder / "clinical" / archive]
    cohort = read(
        {**settings.pop("views")["mirna"], "path": folder / archive / "mirna"}, **settings
    )
    table = pd.read_csv(folder / archive / "mirna", sep=" ")
    tumours = table.loc[:, table.columns.str[13:15].isin(["01", "03"])]
    tumours.columns = tumours.columns.str[:12].str.replace(".", "-")
    np.testing.assert_allclose(cohort.frame(), tumours.T.sort_index())
    assert survival(cohort.sheet)["time"].count() > 0.85 * len(cohort.sheet)
    assert cohort.sheet[settings["clinical"][0]].notna().all()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("atlas", "labels"), [("aal", "aal.nii.txt"), ("aal2", "aal2_labels.csv")])
def test_region_means_equal_nilearns(formats, atlas, labels):
    folder = formats / "nifti"
    view = {
        "atlas": folder / f"{atlas}.nii.gz",
        "atlas_labels": folder / labels,
        "region_means": True,
    }
    ours = read({"path": folder / "wager2008/con_{sample}.nii.gz", **view}).frame()
    maps = nibabel.concat_images(sorted(folder.glob("wager2008/*.nii.gz")), axis=3)
    complete = np.isfinite(maps.get_fdata()).all(axis=-1)
    mask = nibabel.Nifti1Image(complete.astype(np.uint8), maps.affine)
    theirs = NiftiLabelsMasker(view["atlas"], mask_img=mask).fit_transform(maps)
    np.testing.assert_allclose(ours, theirs[:, theirs.any(axis=0)], rtol=1e-4, atol=1e-5)
    assert ours.columns[0] == "Precentral_L"


def test_analyze_equals_nifti(formats):
    analyze, nifti = (
        read_view("v", {"path": str(formats / f"nifti/wager2008/con_00810001.{ending}")})
        for ending in ("img", "nii.gz")
    )
    np.testing.assert_array_equal(analyze.columns, nifti.columns)
    np.testing.assert_allclose(analyze.values, nifti.values)


def test_every_labelled_set_reads_with_default_settings(real):
    for folder in sorted((real / "data/labelled").iterdir()):
        views = {path.name.split(".")[0]: path for path in folder.glob("*.tsv.gz")}
        cohort = read(views, samples=folder / "samples.tsv", label="label")
        assert len(cohort.samples) == len(pd.read_csv(folder / "samples.tsv", sep="\t"))


def test_pgen_equals_bed(formats):
    pgen, bed = (read(formats / f"pgen/example.{ending}") for ending in ("pgen", "bed"))
    pd.testing.assert_frame_equal(pgen.frame(), bed.frame())
    np.testing.assert_equal(pgen.views["v"].annotation, bed.views["v"].annotation)
    assert pgen.frame().shape == (500, 1000)


def test_maxquants_protein_groups(formats):
    path = formats / "proteomics/proteinGroups.txt.gz"
    table = pd.read_csv(path, sep="\t", index_col=0).dropna(how="all")
    flagged = table[["Reverse", "Potential contaminant", "Only identified by site"]].eq("+")
    expected = table[~flagged.any(axis=1)].filter(like="LFQ intensity ").replace(0, np.nan)
    expected = expected.rename(columns=lambda name: name[14:]).T.sort_index()
    frame = read({"path": path, "transform": "log1p"}).frame()
    pd.testing.assert_frame_equal(frame, expected.astype(float), check_names=False)
    assert len(frame) == 55
