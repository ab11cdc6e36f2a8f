"""Small files as instruments and portals write them, each with the config that a user would try."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from omigraph.core.errors import InputError
from omigraph.reading.annotations import survival
from reading_stage import advice, read

S = [f"S{n}" for n in range(1, 9)]
PATIENTS = [f"TCGA-ZZ-000{n}" for n in range(1, 9)]


@pytest.fixture
def case(monkeypatch):
    """The settings of a dataset in a case's config, with that case's folder as the current one."""

    def settings(folder, dataset=None):
        monkeypatch.chdir(Path(__file__).parent / "cases" / folder)
        return yaml.safe_load(Path("config.yaml").read_text())["datasets"][dataset or folder]

    return settings


def tsv(path, **options):
    return pd.read_csv(path, **{"sep": "\t", "index_col": 0, **options})


def edges(sample):
    return np.loadtxt(f"{sample}_conn.tsv")[np.triu_indices(4, 1)]


def star(sample):
    return tsv(f"{sample}.star_gene_counts.tsv", skiprows=1)["unstranded"][4:]


def mutated():
    rows = tsv("m.maf", skiprows=1, index_col=None)
    return pd.crosstab(rows["Hugo_Symbol"], rows["Tumor_Sample_Barcode"]).clip(upper=1)


def long():
    return tsv("long.tsv", index_col=None).pivot(index="feature", columns="sample", values="value")


# The case, its dataset, its samples, and an independent read with the features in rows.
MATRICES = [
    ("connectivity_per_subject", None, S, lambda: np.transpose([edges(s) for s in S])),
    ("firehose_two_headers", None, PATIENTS, lambda: tsv("rna.txt", skiprows=[1])),
    ("gistic_lesions", None, PATIENTS, lambda: tsv("all_lesions.txt").filter(like="TCGA")),
    ("long_format", None, S, long),
    ("long_format", "long_with_sheet", S, long),
    ("maf_file", "maf_binary", PATIENTS, mutated),
    ("maf_file", "maf_plain", PATIENTS, mutated),
    (
        "maxquant_protein_groups",
        None,
        S[:4],
        lambda: tsv("proteinGroups.txt").filter(like="LFQ")[:6],
    ),
    (
        "metaboanalyst_label_row",
        "label_row_text",
        S,
        lambda: tsv("peaks.csv", sep=",", skiprows=[1]),
    ),
    ("metaboanalyst_label_row", "label_row_coded", S, lambda: tsv("coded.csv", sep=",")[1:]),
    ("metaphlan_tax_id", None, S, lambda: tsv("merged.txt", skiprows=1)[S].iloc[[2, 4]]),
    ("olink_wide", None, S, lambda: pd.read_excel("npx.xlsx", index_col=0).loc[S].iloc[:, :3].T),
    ("qiime_hash_header", None, S, lambda: tsv("otu.tsv", skiprows=1)[S]),
    (
        "spectronaut_filtered",
        None,
        S,
        lambda: tsv("report.csv", sep=",", na_values="Filtered").iloc[:, 1:],
    ),
    ("star_per_sample", "star_pattern", S[:3], lambda: np.transpose([star(s) for s in S[:3]])),
    (
        "workbook_dimension",
        "stale",
        [f"s{n}" for n in range(10)],
        lambda: pd.read_excel("stale.xlsx", index_col=0),
    ),
]


@pytest.mark.parametrize(("folder", "dataset", "samples", "expected"), MATRICES)
def test_values_equal_an_independent_read(case, folder, dataset, samples, expected):
    frame = read(**case(folder, dataset)).frame()
    assert list(frame.index) == samples
    np.testing.assert_array_equal(frame.T, np.asarray(expected(), float))


def test_a_workbook_from_r_and_segments(case):
    assert read(**case("workbook_dimension", "from_r")).frame().shape == (10, 20)
    cohort = read(**case("seg_tcga"))
    assert list(cohort.samples.index[cohort.samples["kept"]]) == PATIENTS
    assert cohort.frame().at[PATIENTS[0], "2:10000001-11000000"] == pytest.approx(0.362)


@pytest.mark.parametrize(
    ("folder", "column", "counts"),
    [
        ("gdc_several_diagnoses", "diagnoses.ajcc_pathologic_stage", {"Stage I": 4, "Stage II": 4}),
        ("geo_repeated_key", "tissue", {"normal": 4, "tumour": 4}),
        ("geo_repeated_key", "drug", {"none": 4, "alpha": 2, "alpha; beta": 2}),
        ("plink_minus9", "PHENO", {"1": 3, "2": 3}),
        ("qiime_hash_header", "site", {"gut": 4, "skin": 4}),
        ("stray_quote", "group", {"A": 4, "B": 4}),
    ],
)
def test_columns_of_the_sample_table(case, folder, column, counts):
    sheet = read(**case(folder)).sheet
    assert (len(sheet), sheet[column].value_counts().to_dict()) == (8, counts)


def test_both_channels_of_a_series_stay_reachable(case):
    sheet = read(**case("geo_repeated_key") | {"clinical": ["tissue:ch1", "tissue:ch2"]}).sheet
    assert sheet.iloc[0].tolist() == ["pooled reference", "tumour"]


def test_the_living_are_not_lost_for_want_of_a_time(case):
    settings = case("gdc_two_time_columns")
    with pytest.raises(InputError, match="no time for 4 of the 4 censored") as error:
        read(**settings)
    settings["survival"] |= advice(error.value)
    outcome = survival(read(**settings).sheet)
    assert (outcome["time"].count(), outcome["event"].sum()) == (8, 4)
    assert outcome["time"].tolist()[:2] == [900, 150]


@pytest.mark.parametrize(
    ("folder", "dataset"), [("salmon_single_sample", None), ("star_per_sample", "star_one")]
)
def test_one_samples_file_is_refused(case, folder, dataset):
    with pytest.raises(InputError, match=r"of one sample.*\{sample\}"):
        read(**case(folder, dataset))


def test_zeros_that_look_like_gaps_are_pointed_out(case):
    settings = case("zeros_as_missing")
    note = read(**settings).qc.at["v", "note"]
    assert "14 of 96 values are 0" in note
    settings["views"]["v"] |= advice(note)
    assert read(**settings).frame().isna().sum().sum() == 14


def test_a_views_own_filter_adds_to_its_layouts(case):
    settings = case("maxquant_protein_groups")
    settings["views"]["v"]["filter"] = {"drop": {"Gene names": "G0"}}
    assert list(read(**settings).frame()) == ["P2", "P3", "P4", "P5", "P6"]
