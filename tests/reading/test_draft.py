"""`omigraph init`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import tool_outputs as tools
from omigraph.command.draft import draft_config
from omigraph.core.errors import InputError
from reading_stage import matrix, read, saved, text


def drafted(folder):
    return yaml.safe_load(draft_config(folder))["datasets"]


def test_a_folder_with_awkward_names_is_drafted_and_reads(tmp_path):
    rng, folder = np.random.default_rng(0), tmp_path / "2019"
    folder.mkdir()
    counts = matrix(20, 60) * 0 + rng.poisson(rng.lognormal(4, 2, 60), (20, 60))
    saved(counts, folder / "rna: #1 'x'.tsv")
    matrix(20, prefix="p").to_csv(folder / "no.csv")
    columns = {
        "subtype: #1\N{NO-BREAK SPACE}x": ["a", "b"] * 10,
        "OS_MONTHS": rng.uniform(1, 90, 20),
        "OS_STATUS": ["1:DECEASED", "0:LIVING"] * 10,
        "null": rng.normal(size=20),
        "1e5": ["u", "v"] * 10,
        "plate": [1, 2] * 10,
    }
    pd.DataFrame(columns, counts.index).to_csv(folder / "clinical.csv", index_label="id")
    text(folder / "notes\nx: 1.txt", "nothing")
    (name, dataset), *others = drafted(folder).items()
    assert (name, others) == ("2019", [])
    views = {name: view["transform"] for name, view in dataset["views"].items()}
    assert views == {"no": "none", "rna_1_x": "log_cpm"}
    assert (dataset["label"], dataset["clinical"]) == (next(iter(columns)), ["null", "1e5"])
    assert dataset["survival"] == {"time": "OS_MONTHS", "event": "OS_STATUS", "unit": "months"}
    assert read(**dataset).frame("no").shape == (20, 5)


def test_known_layouts_and_files_per_sample(tmp_path):
    for sample in tools.SAMPLES:
        (tmp_path / "kallisto" / sample).mkdir(parents=True)
        text(tmp_path / "kallisto" / sample / "abundance.tsv", tools.kallisto(sample))
    text(tmp_path / "combined_protein.tsv", tools.fragpipe())
    (dataset,) = drafted(tmp_path).values()
    assert dataset["views"]["abundance"]["value_column"] == "est_counts"
    assert dataset["views"]["combined_protein"]["sample_columns"] == "{sample} MaxLFQ Intensity"
    cohort = read(**dataset)
    assert all(cohort.frame(name).T.equals(tools.VALUES) for name in dataset["views"])


def test_gdcs_two_time_columns():
    (dataset,) = drafted(Path(__file__).parent / "cases/gdc_two_time_columns").values()
    assert "survival: 4 events, 4 censored" in read(**dataset).overview


def test_a_folder_without_data_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file that can be read as a view"):
        draft_config(tmp_path)


@pytest.mark.parametrize(
    ("name", "transforms", "label"),
    [
        ("AML", ["log1p", "none", "log1p"], "fab"),
        ("KIRC", ["rank_normal", "none", "log1p"], "tcga_subtype"),
    ],
)
def test_real_cohorts(real, name, transforms, label):
    dataset = drafted(real / "data/tcga" / name)[name]
    assert [view["transform"] for view in dataset["views"].values()] == transforms
    assert (dataset["label"], dataset["survival"]) == (label, {"time": "time", "event": "event"})


def test_a_small_table_of_numbers_and_files_of_sites(tmp_path):
    values = matrix(12, 40).abs()
    (tmp_path / "f").mkdir()
    for sample, row in values.iterrows():
        sites = "".join(f"chr1\t{n}\t{n + 1}\t{value}\n" for n, value in enumerate(row))
        text(tmp_path / "f" / f"{sample}.tsv", "chrom\tstart\tend\tbeta\n" + sites)
    table = pd.DataFrame({"t": range(100, 112), "alive": [0, 1] * 6}, values.index)
    table.to_csv(tmp_path / "s.csv", index_label="id")
    (dataset,) = drafted(tmp_path).values()
    assert (list(dataset["views"]), dataset["samples"]) == (["f"], str(tmp_path / "s.csv"))
    assert read(**dataset).frame("f").loc["s3", "chr1:7"] == values.loc["s3", "g7"]
    with pytest.raises(InputError, match="one sample's file"):
        read(tmp_path / "f/s0.tsv")
