import re

import omigraph
from projects import ROOT

PAGE = (ROOT / "docs/api.md").read_text()


def test_the_worked_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", PAGE, re.M | re.S)), names)
    assert names["subtypes"].nunique() == 3
    assert names["external"].set_index("metric")["value"]["accuracy"] > 0.9
    assert (tmp_path / "survival.pdf").stat().st_size


def test_the_reference_lists_every_public_name():
    listed = set(re.findall(r"`(\w+)`", PAGE.partition("## Reference")[2]))
    for package in (omigraph, omigraph.plots):
        assert not set(package.__all__) - listed
        assert all(callable(getattr(package, name)) for name in package.__all__)


def test_help_shows_each_parameter_of_an_estimator():
    assert "max_clusters : The most that it may choose." in omigraph.NEMO.__doc__
