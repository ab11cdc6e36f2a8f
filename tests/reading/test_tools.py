"""The layouts of common programs: read rightly, or refused with advice that leads there."""

import numpy as np
import pytest

import tool_outputs as tools
from omigraph.core.errors import InputError
from reading_stage import advice, read, text
from tool_outputs import SAMPLES, VALUES

# Whether a column is a sample follows from the general rules, even if the layout is not known.
GENERAL = [
    "fragpipe", "diann_matrix", "proteome_discoverer", "mzmine", "xcms", "msdial", "featurecounts",
    "deseq2", "genomestudio", "bracken_combined",
]  # fmt: skip
KNOWN = [*GENERAL, "diann_report", "humann", "mothur", "freesurfer_thickness"]
PER_SAMPLE = ["kallisto", "rsem", "bracken"]


def as_advised(view, **settings):
    """Read, following the first advice of each refusal."""
    for _ in range(3):
        try:
            return read(view, **settings)
        except InputError as error:
            view = view | advice(error)
    return read(view, **settings)


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(
    ("tool", "known"), [*((tool, True) for tool in KNOWN), *((tool, False) for tool in GENERAL)]
)
def test_no_table_is_misread(tmp_path, monkeypatch, tool, known, listed):
    if not known:
        monkeypatch.setattr("omigraph.reading.known_layouts.LAYOUTS", ())
    view = {"path": text(tmp_path / "v.txt", getattr(tools, tool)()), "transform": "none"}
    sheet = text(tmp_path / "s.csv", "id,y\n" + "".join(f"{s},a\n" for s in SAMPLES[:-1]))
    frame = as_advised(view, **({"samples": sheet} if listed else {})).frame()
    assert all(sample in name for sample, name in zip(SAMPLES, frame.index, strict=True))
    np.testing.assert_array_equal(frame.T, VALUES)


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("tool", PER_SAMPLE)
def test_one_file_per_sample(tmp_path, monkeypatch, tool, known):
    for sample in SAMPLES:
        (tmp_path / sample).mkdir()
        text(tmp_path / sample / "quant.tsv", getattr(tools, tool)(sample))
    view = {"path": tmp_path / "{sample}/quant.tsv", "transform": "none"}
    if known:
        assert read(view).frame().T.equals(VALUES)
    else:
        monkeypatch.setattr("omigraph.reading.known_layouts.LAYOUTS", ())
        with pytest.raises(InputError, match="`value_column`"):
            read(view)
    with pytest.raises(InputError, match="one sample" if known else "samples"):
        read(tmp_path / "S1/quant.tsv")
