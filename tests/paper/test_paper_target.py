import numpy as np
import pandas as pd
import pytest
import yaml

from omigraph.core.storage import read_table


def test_the_reduced_form_draws_both_papers_and_judges_their_claims(workflow):
    workflow.run({"paper": {"reduced": True}}, "paper")
    folder = workflow.results / "paper"
    for paper in ("fhclust", "gssl"):
        drawn = list((folder / paper).glob("*.png"))
        assert len(drawn) >= 8
        assert all(path.with_suffix(form).exists() for path in drawn for form in (".pdf", ".tsv"))
    claims = read_table(folder / "claims.tsv")
    assert set(claims["paper"]) == {"FH-Clust", "GSSL"}
    assert claims[["claim", "published", "measured", "data", "verdict"]].notna().all(axis=None)


def write_imaging_cohort(folder, subjects=40):
    """Simulated files where config/mcic.yaml looks. Patients differ in the atlas's third region."""
    nibabel, bed_reader = pytest.importorskip("nibabel"), pytest.importorskip("bed_reader")
    rng, ill = np.random.default_rng(0), np.arange(subjects) % 2
    ids = [f"M{number:03}" for number in range(subjects)]
    (folder / "contrasts").mkdir(parents=True)
    atlas, affine = np.arange(1, 17).repeat(32).reshape(8, 8, 8), np.diag([3.0, 3, 3, 1])
    nibabel.save(nibabel.Nifti1Image(atlas.astype(np.int16), affine), folder / "aal.nii.gz")
    (folder / "aal.nii.txt").write_text("".join(f"{n} Region_{n}_L\n" for n in range(1, 17)))
    for subject, shift in zip(ids, 2.0 * ill, strict=True):
        contrast = nibabel.Nifti1Image(rng.normal(shift * (atlas == 3)), affine)
        nibabel.save(contrast, folder / "contrasts" / f"{subject}.nii.gz")
    bed_reader.to_bed(folder / "genotypes.bed", rng.integers(3, size=(subjects, 200)), {"iid": ids})
    sites = pd.DataFrame(rng.random((100, subjects)), columns=ids).add_prefix("cg", axis=0)
    sites.to_csv(folder / "methylation.tsv", sep="\t", index_label="site")
    columns = {
        "diagnosis": np.where(ill, "SZ", "HC"),
        "age": 20.5 + 30 * ill + rng.random(subjects),
    }
    table = pd.DataFrame(columns | {"sex": rng.choice(["F", "M"], subjects)}, ids)
    table.to_csv(folder / "subjects.tsv", sep="\t", index_label="subject")


def test_the_example_for_the_real_cohort_runs_on_files_laid_out_as_it_says(workflow):
    write_imaging_cohort(workflow.folder / "data" / "mcic")
    config = yaml.safe_load((workflow.checkout / "config" / "mcic.yaml").read_text())
    config["paper"]["reduced"] = True
    workflow.run(config, "results/paper/gssl/fig7.png")
    assert read_table(workflow.results / "paper/gssl/fig7.tsv")["region"][0] == "Region_3_L"
    claims = read_table(workflow.results / "paper/work/claims/gssl_cohort.tsv").set_index("claim")
    assert set(claims["data"]) == {"mcic"}
    assert claims["verdict"].filter(like="neither age nor sex").item() == "not reproduced"


@pytest.mark.parametrize(
    ("paper", "words"),
    [({"cohorts": ["wisconsin"]}, "'survival'"), ({"gssl": {"dataset": "simulated"}}, "fmri")],
)
def test_a_dataset_that_cannot_stand_for_the_papers_is_refused(workflow, paper, words):
    assert words in workflow.run({"paper": paper}, "paper", "--dry-run", succeeds=False)
