"""A new method takes its own file and one line."""

import os
import subprocess
import sys

from omigraph.core.storage import read_table
from projects import Workflow, repository_copy, small_project

FILE = '''\
"""A toy."""

from omigraph.subtype.base import Subtyper
from omigraph.subtype.clustering import Clustering


class Halves(Subtyper):
    """The sign of the first feature."""

    def _cluster(self, views, seed):
        return Clustering(views[0].samples, (views[0].values[:, 0] > 0).astype(int))
'''
LINE = '    "halves": Entry("omigraph.subtype.halves", "Halves", "Two halves", "a coin on edge"),\n'
USE = """
import omigraph
from docs.config_reference import page
from omigraph.simulate import cohort

print(omigraph.Halves().fit(cohort(30).views).n_clusters_, "`halves`" in page())
"""


def test_a_toy_method_is_in_the_schema_the_api_the_docs_and_the_report(tmp_path):
    checkout = repository_copy(tmp_path / "checkout")
    folder = checkout / "workflow/src/omigraph/subtype"
    (folder / "halves.py").write_text(FILE)
    table = (folder / "methods.py").read_text()
    (folder / "methods.py").write_text(table.replace("METHODS = {\n", "METHODS = {\n" + LINE))

    environment = {**os.environ, "PYTHONPATH": str(checkout / "workflow/src")}
    printed = subprocess.check_output([sys.executable, "-c", USE], cwd=checkout, env=environment)
    assert printed.split() == [b"2", b"True"]

    workflow = Workflow(tmp_path / "project", checkout)
    config = small_project(workflow.folder) | {"subtype": {"methods": ["halves"]}}
    config["datasets"]["mine"]["tasks"] = ["subtype"]
    workflow.run(config)
    assert set(read_table(workflow.results / "mine/subtype/halves/clusters.tsv")["cluster"]) == {
        1,
        2,
    }
    assert "Two halves (a coin on edge" in (workflow.results / "report.html").read_text()
