"""Each conda environment by itself: a rule's job also sees the driver's packages, this does not."""

import ast
import subprocess

import pytest

from omigraph.reading.formats import FORMATS
from projects import ROOT

LIBRARY = ROOT / "workflow/src"
READING = ["read_view", "align", "check_cohort", "sheet_part"]


def imports(path):
    """The modules that a file imports, inside its functions too."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    return {node.module for node in nodes if isinstance(node, ast.ImportFrom)} | {
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    }


def needed(environment):
    readers = {
        extra: {
            f"omigraph.reading.{f.reader.split('.')[0]}"
            for f in FORMATS.values()
            if f.extra == extra
        }
        for extra in ("anndata", "genotypes", "images")
    }
    if environment == "analysis":
        # Snakemake's own process checks the config, and the format readers have their own files.
        others = {"omigraph.pipeline.config"}.union(*readers.values())
        files = {
            ".".join(path.relative_to(LIBRARY).with_suffix("").parts): path
            for path in LIBRARY.glob("omigraph/**/*.py")
        }
        return (
            set().union(*({name} | imports(files[name]) for name in files.keys() - others)) - others
        )
    files = [
        ROOT / f"scripts/{name}.py" for name in READING[: None if environment == "anndata" else 1]
    ]
    files += [LIBRARY / f"{name.replace('.', '/')}.py" for name in readers[environment]]
    return readers[environment].union(*map(imports, files))


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("envs/*.yaml")))
def test_an_environment_imports_what_its_rules_need(environments, name):
    code = (
        f"import sys; sys.path.append({str(LIBRARY)!r}); import {', '.join(sorted(needed(name)))}"
    )
    done = subprocess.run(
        [environments[name] / "bin/python", "-IB", "-c", code], capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
