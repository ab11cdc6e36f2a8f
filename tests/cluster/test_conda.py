"""Each conda environment by itself: a rule's job also sees the driver's packages, this does not."""

import ast
import subprocess

import pytest

from omigraph.reading.formats import FORMATS
from projects import ROOT

LIBRARY = ROOT / "workflow/src"
READING = ["omigraph.pipeline.runner", "omigraph.pipeline.stages.read"]


def imports(path):
    """The modules that a file imports, inside its functions too."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    return {node.module for node in nodes if isinstance(node, ast.ImportFrom)} | {
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    }


def needed(environment):
    readers = {}
    for entry in (entry for entry in FORMATS.values() if entry.extra != "analysis"):
        modules = (name.split(".")[0] for name in (entry.reader, entry.frame) if name)
        readers.setdefault(entry.extra, set()).update(f"omigraph.reading.{m}" for m in modules)
    if environment == "analysis":
        # Snakemake's own process plans the jobs, and the format readers have their own files.
        others = set().union(*readers.values())
        files = {
            ".".join(path.relative_to(LIBRARY).with_suffix("").parts): path
            for path in LIBRARY.glob("omigraph/**/*.py")
            if not {"command", "pipeline", "__main__.py"} & set(path.parts)
            or "stages" in path.parts
        }
        found = ({name} | imports(files[name]) for name in files.keys() - others)
        return set().union(*found) - others
    files = [LIBRARY / f"{name.replace('.', '/')}.py" for name in readers[environment]]
    return readers[environment].union(READING, *map(imports, files))


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("envs/*.yaml")))
def test_an_environment_imports_what_its_rules_need(environments, name):
    code = (
        f"import sys; sys.path.append({str(LIBRARY)!r}); import {', '.join(sorted(needed(name)))}"
    )
    done = subprocess.run(
        [environments[name] / "bin/python", "-IB", "-c", code], capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
