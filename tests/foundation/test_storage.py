import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from omigraph.core.storage import load_arrays, read_table, save_arrays, write_table

AWKWARD = ["001", "1e5", "NA", "=1+1", "'=1+1", "@SUM(A1)", "-1", "+", 'a "b"', "a\tb", "é $x_$"]


def test_text_comes_back_as_written(tmp_path):
    write_table(pd.DataFrame({"sample": AWKWARD, "value": 0.5}), tmp_path / "table.tsv")
    assert list(read_table(tmp_path / "table.tsv")["sample"]) == AWKWARD


@pytest.mark.parametrize("formula", ["=1+1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-HYPERLINK(A1)"])
def test_no_cell_is_a_spreadsheet_formula(tmp_path, formula):
    write_table(pd.DataFrame({formula: [formula]}), tmp_path / "table.tsv")
    assert (tmp_path / "table.tsv").read_text().splitlines() == [f"'{formula}"] * 2


def test_arrays_come_back_without_pickle(tmp_path):
    tree = {"names": np.array(["a", "é"], object), "more": [1.5, None, {"array": sparse.eye(3)}]}
    save_arrays(tree, tmp_path / "tree.npz")
    loaded = load_arrays(tmp_path / "tree.npz")
    assert list(loaded["names"]) == ["a", "é"]
    assert loaded["more"][:2] == [1.5, None]
    np.testing.assert_array_equal(loaded["more"][2]["array"].toarray(), np.eye(3))
