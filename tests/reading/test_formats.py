import anndata
import mudata
import nibabel
import numpy as np
import pandas as pd
import pytest
from bed_reader import to_bed
from pgenlib import PgenWriter
from scipy import sparse

from omigraph import FHClust
from omigraph.core.errors import InputError
from reading_stage import matrix, read, saved, text

CLEAN = matrix()


def test_anndata_and_mudata_bring_their_annotations(tmp_path):
    obs = pd.DataFrame(
        {"y": pd.Categorical(["a", "b", None] * 2), "n": [1.0, 2, 3] * 2}, CLEAN.index
    )
    one = anndata.AnnData(sparse.csr_matrix(CLEAN), obs, pd.DataFrame(index=CLEAN.columns))
    one.layers["twice"] = 2 * CLEAN.to_numpy()
    one.write_h5ad(tmp_path / "a.h5ad")
    cohort = read({"path": tmp_path / "a.h5ad", "layer": "twice"}, label="y")
    pd.testing.assert_frame_equal(cohort.frame(), 2 * CLEAN)
    assert cohort.sheet["y"].fillna("").tolist() == ["a", "b", ""] * 2
    both = mudata.MuData({"rna": one, "other": anndata.AnnData(matrix(4, prefix="m"))})
    both.write(tmp_path / "m.h5mu")
    cohort = read(dict.fromkeys(both.mod, tmp_path / "m.h5mu"), label="n")
    pd.testing.assert_frame_equal(cohort.frame("rna"), CLEAN)
    assert cohort.sheet["n"].tolist() == list("123123")
    assert len(FHClust(n_clusters=2).fit(both).labels_) == 6
    with pytest.raises(InputError, match=r"no modality 'RNAs'.*Did you mean 'rna'"):
        read({"RNAs": tmp_path / "m.h5mu"})


def test_geo_and_gct_bring_their_annotations(tmp_path):
    body = CLEAN.T.to_csv(sep="\t", index_label="ID_REF")
    head, rows = body.split("\n", 1)
    geo = (
        '!Series_title\t"A 5" screen"\n!Sample_geo_accession\t' + head.split("\t", 1)[1]
        + "\n!Sample_characteristics_ch1" + '\t"y: a"\t"y: b"' * 3
        + f"\n!series_matrix_table_begin\n{body}!series_matrix_table_end\n"
    )  # fmt: skip
    gct = f"#1.3\n5\t6\t0\t1\n{head}\ny" + "\ta\tb" * 3 + f"\n{rows}"
    for name, content in {"GSE1_series_matrix.txt": geo, "x.gct": gct}.items():
        cohort = read(text(tmp_path / name, content), label="y")
        pd.testing.assert_frame_equal(cohort.frame(), CLEAN)
        assert cohort.sheet["y"].tolist() == list("ababab")
    with pytest.raises(InputError, match="cut short"):
        read(text(tmp_path / "x.gct", gct.replace("5\t6", "7\t6", 1)))


def test_genotypes_count_the_same_allele_in_every_format(tmp_path):
    ids, counts = list("abcd"), np.array([[0, 2], [1, 1], [2, np.nan], [0, 0]])
    sites = {"sid": ["rs1", "rs2"], "allele_1": ["G", "C"], "allele_2": ["A", "T"]}
    to_bed(tmp_path / "g.bed", counts, {"iid": ids, **sites})
    text(
        tmp_path / "g.vcf",
        '##fileformat=VCFv4.2\n##contig=<ID=1>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\td\n"
        "1\t1\trs1\tA\tG\t.\t.\t.\tGT\t0/0\t0|1\t1\t0/0\n"
        "1\t2\trs2\tC\tT,G\t.\t.\t.\tGT\t0/0\t0/2\t./1\t1/2\n",
    )
    text(
        tmp_path / "g.traw",
        "CHR\tSNP\t(C)M\tPOS\tCOUNTED\tALT\t0_a\t0_b\t0_c\t0_d\n"
        "1\trs1\t0\t1\tG\tA\t0\t1\t2\t0\n1\trs2\t0\t2\tC\tT\t2\t1\tNA\t0\n",
    )
    text(
        tmp_path / "g.raw",
        "FID IID PAT MAT SEX PHENOTYPE rs1_A rs2_C\n"
        "f a 0 0 1 -9 2 2\nf b 0 0 1 -9 1 1\nf c 0 0 1 -9 0 NA\nf d 0 0 1 -9 2 0\n",
    )
    expected = pd.DataFrame({"rs1_A": [2, 1, 0, 2], "rs2_C": [2, 1, -1, 0]}, ids, dtype=np.int8)
    for ending in ("bed", "vcf", "traw", "raw"):
        cohort = read({"path": tmp_path / f"g.{ending}", "max_missing": 0.5})
        pd.testing.assert_frame_equal(cohort.frame(), expected)
        assert cohort.qc.at["v", "features_kept"] == 1  # rs2 fails the call rate


def test_images_as_voxels_and_as_region_means(tmp_path):
    maps = np.random.default_rng(0).normal(size=(4, 4, 4, 2)).astype(np.float32)
    maps[1, 0, 0, 0] = np.nan
    grid = np.diag([3.0, 3, 3, 1])
    for number, values in enumerate(maps):
        image = nibabel.Nifti1Image(values, grid)
        flipped = image.as_reoriented([[0, -1], [1, 1], [2, 1]])
        (flipped if number % 2 else image).to_filename(tmp_path / f"con_0{number}.nii.gz")
    atlas = np.zeros((12, 12, 6), np.int16)
    atlas[:5], atlas[8:] = 10, 20
    nibabel.Nifti1Image(atlas, np.eye(4)).to_filename(tmp_path / "atlas.nii")
    view = {
        "path": tmp_path / "con_{sample}.nii.gz",
        "atlas": tmp_path / "atlas.nii",
        "atlas_labels": text(tmp_path / "labels.csv", "index,name\n10.0,left side\n20,right\n"),
    }
    groups = read(view).views["v"].groups
    assert {name: len(voxels) for name, voxels in groups.items()} == {"left side": 15, "right": 8}
    means = read({**view, "region_means": True}).frame()
    assert list(means.index) == ["00", "01", "02", "03"]
    expected = maps[:, :2].reshape(4, -1)[:, 1:].mean(axis=1), maps[:, 3].mean(axis=(1, 2))
    np.testing.assert_allclose(means.T, expected, atol=1e-6)
    nibabel.Nifti1Image(maps[0], np.eye(4)).to_filename(tmp_path / "con_09.nii.gz")
    with pytest.raises(InputError, match="not on the grid"):
        read(view)


@pytest.mark.parametrize(
    "content",
    [
        "source,target,weight\na,b,2\nc,b,0.5\nb,a,1\n",
        "weight,note,target,source\n2,x,a,b\n0.5,y,c,b\n",
        "a b 2\nc b 0.5\n",
        ",c,a,b\na,0,0,2\nb,0.5,2,0\nc,0,0,0.5\n",
        ",a,b,c\na,0,,\nb,2,0,\nc,0,0.5,0\n",
    ],
)
def test_edge_lists_and_matrices_give_one_similarity(tmp_path, content):
    frame = read({"path": text(tmp_path / "v.txt", content), "kind": "similarity"}).frame()
    assert list(frame.index) == list(frame.columns) == list("abc")
    np.testing.assert_array_equal(frame, [[0, 2, 0], [2, 0, 0.5], [0, 0.5, 0]])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("from,to,w\na,b,-1\nb,c,1\n", "line 2.*weight of 0 or more"),
        (",a,b,c\na,1,2,3\nb,5,1,3\nc,3,3,1\n", "mirror image"),
        (",a,b,c\na,1,2,3\nb,2,1,3\nd,3,3,1\n", "'c', 'd' are on one side only"),
    ],
)
def test_a_faulty_similarity_is_refused(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        read({"path": text(tmp_path / "v.txt", content), "kind": "similarity"})


def test_annotation_excludes_and_groups_features(tmp_path):
    probes = (
        "probe,chr,snp,gene\ng0,chrX,NA,A\ng1,chr1,rs7,A\ng2,chr1,NA,B\ng3,chr2,,B\ng3,chr2,,C\n"
    )
    annotation = {
        "path": text(tmp_path / "probes.csv", probes),
        "exclude": {"chr": ["chrX", "chrY"], "snp": "any"},
        "group_by": "gene",
    }
    sets = text(tmp_path / "sets.gmt", "path\tabout it\tg4\tg2\tunknown\n")
    view = {"path": saved(CLEAN, tmp_path / "v.tsv"), "annotation": annotation, "gene_sets": sets}
    (prepared,) = read(view).prepared()
    assert list(prepared.features) == ["g2", "g3", "g4"]
    assert {name: list(at) for name, at in prepared.groups.items()} == {
        "B": [0, 1],
        "C": [1],
        "path": [0, 2],
    }
    with pytest.raises(InputError, match="never has 'X'"):
        read({**view, "annotation": {**annotation, "exclude": {"chr": "X"}}})


def test_a_vcf_as_its_specification_and_plink_have_it(tmp_path):
    header = (
        "##fileformat=VCFv4.2\n##contig=<ID=chr1>\n##contig=<ID=chrX>\n"
        '##FILTER=<ID=LowQual,Description="">\n'
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
        '##FORMAT=<ID=DS,Number=A,Type=Float,Description="">\n'
        "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c\n"
    )
    sites = (
        "chr1 1 . A G . PASS . GT:DS ./.:1.2 .:0.9 ./.:.\n"
        "chr1 2 . A G . LowQual . GT 0/0 0/1 1/1\n"
        "chrX 3 . A G . . . GT 1 0 0/1\n"
        "chrX 4 . A G . . . DS 1 0 1\n"
        "chrX 5 . A G . . . GT:DS .:0.98 0:0 ./.:1\n"
    )
    path = text(tmp_path / "g.vcf", (header + sites).replace(" ", "\t"))
    cohort = read({"path": path, "max_missing": 0.5, "min_call_rate": 0.5})
    expected = {"1:1_A": [1, 1, -1], "1:2_A": [-1] * 3} | {f"X:{n}_A": [0, 2, 1] for n in (3, 4, 5)}
    assert cohort.frame().to_dict("list") == expected
    assert cohort.qc.at["v", "features_used"] == 3
    assert "FILTER is not PASS: 1" in cohort.overview
    about = {"sid": ["."], "chromosome": ["23"], "bp_position": [3], "allele_1": ["G"]}
    to_bed(tmp_path / "g.bed", [[2], [0], [1]], {"iid": list("abc"), "allele_2": ["A"], **about})
    bed = read(tmp_path / "g.bed")
    assert bed.frame().to_dict("list") == {"X:3_A": [0, 2, 1]}
    for key, known in bed.views["v"].annotation.items():
        assert known[0] == cohort.views["v"].annotation[key][2]


def test_pgen_with_dosages_missing_calls_and_a_third_allele(tmp_path):
    with PgenWriter(bytes(tmp_path / "g.pgen"), 3, 3, False, 3, dosage_present=True) as file:
        file.append_biallelic(np.array([0, 2, -9], np.int8))
        file.append_dosages(np.array([0.3, 1.4, 1.8]))
        file.append_alleles(np.array([0, 0, 0, 2, 1, 2], np.int32), False, 3)
    text(tmp_path / "g.psam", "#IID\tSEX\na\t1\nb\t2\nc\t1\n")
    sites = "#CHROM POS ID REF ALT\n1 1 x A G\n1 2 y T C\n1 3 z T A,C\n"
    text(tmp_path / "g.pvar", sites.replace(" ", "\t"))
    found = read({"path": tmp_path / "g.pgen", "max_missing": 0.5}).frame()
    assert found.to_dict("list") == {"x_A": [2, 0, -1], "y_C": [0, 1, 2], "z_T": [2, 1, 0]}


def test_an_images_mask_of_zeros_is_missing_and_its_grid_is_kept(tmp_path):
    maps, grid = np.random.default_rng(0).normal(size=(3, 2, 2, 2)), np.diag([3.0, 3, 3, 1])
    maps[1, 0, 0] = 0
    for number, values in enumerate(maps):
        nibabel.Nifti1Image(values, grid).to_filename(tmp_path / f"s{number}.nii")
    atlas = np.array([7, 9], np.int16).repeat(4).reshape(2, 2, 2)
    nibabel.Nifti1Image(atlas, grid).to_filename(tmp_path / "atlas.nii")
    settings = {"path": tmp_path / "s{sample}.nii", "atlas": tmp_path / "atlas.nii"}
    view = read(settings).views["v"]
    np.testing.assert_allclose(view.values, maps[:, *view.annotation["voxel"].T], 1e-6)
    assert view.annotation["region"].tolist() == ["region 7"] * 2 + ["region 9"] * 4
    assert view.grid["regions"][view.grid["atlas"][1, 0, 0] - 1] == "region 9"
    np.testing.assert_array_equal(view.grid["affine"], grid)
    assert read(settings | {"missing": []}).frame().shape == (3, 8)


def test_blank_and_broken_lines_of_a_vcf(tmp_path):
    content = (
        '##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
        "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c\n1 5 r A G . . . GT 0/0 0/1 1/1\n"
    ).replace(" ", "\t")
    assert read(text(tmp_path / "g.vcf", content + "\n")).frame()["r_A"].tolist() == [2, 1, 0]
    with pytest.raises(InputError, match="record 2, which starts with 'total'"):
        read(text(tmp_path / "g.vcf", content + "total\t-\n"))
