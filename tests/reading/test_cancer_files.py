from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from omigraph.core.errors import InputError
from omigraph.reading.annotations import survival
from reading_stage import advice, read, text

MAF = """Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\tFILTER
TP53\tMissense_Mutation\ta\tPASS
TP53\tNonsense_Mutation\ta\tPASS
KRAS\tSilent\tb\tPASS
Unknown\tMissense_Mutation\tb\tPASS
Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\tFILTER
KRAS\tFrame_Shift_Del\tc\tgermline
"""


def test_a_maf_keeps_samples_whose_mutations_are_all_silent(tmp_path):
    view = {"path": text(tmp_path / "data_mutations.txt", MAF)}
    cohort = read(view)
    assert cohort.frame().to_dict("list") == {"TP53": [1, 0, 0], "KRAS": [0, 0, 1]}
    assert (cohort.views["v"].kind, cohort.views["v"].measures) == ("binary", "mutations")
    assert list(read(view | {"filter": {"keep": {"FILTER": "PASS"}}}).frame()) == ["TP53"]
    dropped = read(view | {"filter": {"drop": {"Variant_Classification": "Frame*"}}})
    assert list(dropped.frame()) == ["TP53"]
    silent = read(view | {"filter": {"keep": {"Variant_Classification": "silent"}}})
    assert silent.frame().to_dict("list") == {"KRAS": [0, 1, 0]}


def test_a_maf_for_each_sample(tmp_path):
    header, *rows = MAF.splitlines(keepends=True)
    for name, row in zip("xyz", (rows[0], rows[2], rows[5]), strict=True):
        text(tmp_path / f"{name}.maf", header + row)
    assert list(read(tmp_path / "*.maf").frame().index) == list("abc")
    assert read(tmp_path / "{sample}.maf").frame().sum(axis=1).to_dict() == {"x": 1, "y": 0, "z": 1}


def test_bins_equal_the_mean_over_their_bases(tmp_path):
    rng, rows = np.random.default_rng(0), []
    bases = np.full((4, 2, 10_000), np.nan)
    for sample, chromosome in np.ndindex(4, 2):
        cuts = [0, *np.sort(rng.choice(range(100, 9900, 50), 6, replace=False)), 10_000]
        for start, end in pairwise(cuts):
            bases[sample, chromosome, start + 7 : end] = value = round(rng.normal(), 3)
            name = ["chr2", "chrX"][chromosome]
            rows.append((f"s{sample}", name, start + 8, end, 5, value))
    table = pd.DataFrame(rows, columns=["ID", "chrom", "loc.start", "loc.end", "n", "seg.mean"])
    table.sample(frac=1, random_state=0).to_csv(tmp_path / "v.seg", sep="\t", index=False)
    cohort = read({"path": tmp_path / "v.seg", "bin_size": 1000})
    np.testing.assert_allclose(cohort.frame(), np.nanmean(bases.reshape(4, 20, 1000), axis=2))
    view = cohort.views["v"]
    assert (view.features[11], view.measures) == ("X:1001-2000", "copy_number")
    assert (view.annotation["chromosome"][11], view.annotation["position"][11]) == ("X", 1001)


def test_a_file_of_altered_segments_only(tmp_path):
    rows = "".join(f"s{n}\t{n}\t1\t1000000\t{n}\n" for n in (1, 2, 3))
    view = {"path": text(tmp_path / "v.seg", "a\tb\tc\td\te\n" + rows)}
    with pytest.raises(InputError, match="only the altered segments") as error:
        read(view)
    np.testing.assert_array_equal(read(view | advice(error.value)).frame(), np.diag([1, 2, 3]))


@pytest.mark.parametrize(
    ("header", "rest", "settings"),
    [
        ("ID chrom start end num.mark seg.median.logR copy.number\n", "50 {} 2", {}),
        ("Sample CONTIG START END NUM_POINTS MEAN_LOG2_COPY_RATIO CALL\n", "50 {} 0", {}),
        ("", "50 {}", {}),
        ("sample chr startpos endpos nMajor nMinor\n", "{} 1", {"value_column": "nMajor"}),
    ],
)
def test_a_segments_value_is_not_just_its_last_column(tmp_path, header, rest, settings):
    rows = "".join(f"s{n} 1 1 1000000 {rest.format(n)}\n" for n in range(3))
    view = {"path": text(tmp_path / "v.seg", (header + rows).replace(" ", "\t"))}
    assert read(view | settings).frame().to_numpy().ravel().tolist() == [0, 1, 2]
    if settings:
        with pytest.raises(InputError, match="`value_column`"):
            read(view)


@pytest.fixture
def cancer(real):
    return real / "data/formats/cancer"


def test_the_real_maf(cancer):
    frame = read(cancer / "tcga_laml.maf.gz", ids="tcga").frame()
    assert (len(frame), frame[["FLT3", "DNMT3A", "NPM1"]].sum().tolist()) == (193, [52, 48, 33])
    rows = pd.read_csv(cancer / "tcga_laml.maf.gz", sep="\t")
    rows = rows[rows["Variant_Classification"].str.contains("sense|Frame|Splice_Site")]
    expected = pd.crosstab(rows["Tumor_Sample_Barcode"], rows["Hugo_Symbol"]) > 0
    np.testing.assert_array_equal(frame, expected.reindex(frame.index, fill_value=0)[frame.columns])
    assert frame.shape[1] == expected.shape[1]


def test_the_real_segments_and_lesions(cancer):
    frame = read(cancer / "LAML_CBS_segments.tsv.gz", ids="tcga").frame()
    rows = pd.read_csv(cancer / "LAML_CBS_segments.tsv.gz", sep="\t")
    for name in frame.columns[::97]:
        chromosome, start, end = name.replace(":", "-").split("-")
        part = rows[rows["Chromosome"].astype(str) == chromosome]
        length = (part["End.bp"].clip(upper=int(end)) - part["Start.bp"].clip(int(start)) + 1).clip(
            0
        )
        sums = (
            pd.DataFrame({"a": length * part["Seg.CN"], "b": length}).groupby(part["Sample"]).sum()
        )
        np.testing.assert_allclose(frame[name], sums["a"] / sums["b"], atol=1e-12)
    lesions = read(cancer / "all_lesions.conf_99.txt", ids="tcga").frame()
    table = pd.read_csv(cancer / "all_lesions.conf_99.txt", sep="\t").filter(like="TCGA")
    np.testing.assert_array_equal(lesions, table[:16].T.sort_index())
    assert len(frame) == len(lesions) == 191


def test_the_real_clinical_file(cancer, tmp_path):
    table = pd.read_csv(cancer / "gdc_clinical.tsv", sep="\t", na_values="--", index_col=1)
    pd.DataFrame(np.eye(504)[:3], list("abc"), table.index).to_csv(tmp_path / "v.csv")
    outcome = {"time": "days_to_death", "event": "vital_status"}
    settings = {"samples": cancer / "gdc_clinical.tsv", "ids": "tcga"}
    with pytest.raises(InputError, match="censored samples") as error:
        read(tmp_path / "v.csv", survival=outcome, **settings)
    sheet = read(tmp_path / "v.csv", survival=outcome | advice(error.value), **settings).sheet
    found = survival(sheet)
    assert (len(found), found["time"].count(), found["event"].sum()) == (504, 498, 215)
    expected = table["days_to_death"].fillna(table["days_to_last_follow_up"])
    np.testing.assert_array_equal(found["time"], expected.sort_index())
