"""The library's layers, and what a job's fingerprint sees."""

import ast
import re
import subprocess
import sys

import pytest

from omigraph.pipeline.fingerprint import fingerprint
from omigraph.results import require_declared
from projects import ROOT

LIBRARY = ROOT / "workflow/src"
LAYERS = [
    "core", "results", "data", "simulate", "reading", "preprocessing", "graphs", "classify",
    "subtype", "statistics", "plots", "report", "paper", "pipeline", "command", "__main__",
]  # fmt: skip


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("omigraph."):
            yield node.module.split(".")[1]


def test_imports_run_downwards_only():
    upwards = [
        f"{path.relative_to(LIBRARY)} imports {other}"
        for path in LIBRARY.glob("omigraph/**/*.py")
        if (own := path.relative_to(LIBRARY).with_suffix("").parts[1]) != "__init__"
        for other in imported(path)
        if LAYERS.index(other) > LAYERS.index(own)
    ]
    assert not upwards


def test_the_library_imports_no_name_that_loads_lazily():
    """The fingerprint could not follow such an import to the code behind it."""
    lazy = {
        ".".join(path.parent.relative_to(LIBRARY).parts): path.parent
        for path in LIBRARY.glob("omigraph/**/__init__.py")
        if "__getattr__" in path.read_text()
    }
    hidden = [
        f"{path.name}: {alias.name}"
        for path in LIBRARY.glob("omigraph/**/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module in lazy
        for alias in node.names
        if alias.name != "__version__" and not list(lazy[node.module].glob(f"{alias.name}*"))
    ]
    assert "omigraph" in lazy
    assert not hidden


def test_planning_imports_no_numerical_library():
    code = "import sys, omigraph.command.main; print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=LIBRARY).strip() == b"set()"


def test_the_rules_touch_nothing_private():
    files = [*ROOT.glob("workflow/rules/*.smk"), ROOT / "Snakefile", ROOT / "workflow/Snakefile"]
    for path in files:
        assert not re.search(r"\._[a-z]|workflow\.[\w.]+ = ", path.read_text()), path


@pytest.mark.parametrize(
    "statement",
    [
        "import omigraph.part.used",
        "import os, omigraph.part.used as other",
        "from omigraph.part import used",
        "from omigraph.part.used import (\n    VALUE,\n)",
        "from . import used",
        "from .used import VALUE",
        "from ..part.used import VALUE  # remark",
        "def late():\n    from omigraph.part.used import VALUE",
    ],
)
def test_the_fingerprint_follows_every_form_of_import(tmp_path, statement):
    def hashed(name, used, unused):
        folder = tmp_path / name / "omigraph/part"
        folder.mkdir(parents=True)
        for file, text in {"__init__": "", "user": statement, "used": used, "idle": unused}.items():
            (folder / f"{file}.py").write_text(text)
        return fingerprint(tmp_path / name, ["omigraph.part.user"])

    first = hashed("a", "VALUE = 1", "")
    assert hashed("b", "VALUE = 2", "") != first
    assert hashed("c", "VALUE = 1", "OTHER = 1") == first


def test_an_unknown_table_is_an_error():
    require_declared("new_samples/subtype/nemo", "clusters")
    with pytest.raises(KeyError, match="Did you mean 'clusters'"):
        require_declared("subtype/nemo", "clustres")
