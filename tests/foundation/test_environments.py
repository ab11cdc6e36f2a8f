import tomllib

import pytest
import yaml

from projects import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


def pins(requirements):
    return dict(line.replace("==", "=").split("=") for line in requirements if "=" in line)


def test_the_analysis_environment_equals_the_pip_pins():
    conda = pins(yaml.safe_load((ROOT / "envs/analysis.yaml").read_text())["dependencies"])
    conda["matplotlib"] = conda.pop("matplotlib-base")
    conda["decoupler"] = conda.pop("decoupler-py")
    del conda["python"], conda["nibabel"], conda["nilearn"]
    pip = pins(EXTRAS["workflow"])
    assert conda == {name: version for name, version in pip.items() if "snakemake" not in name}


def test_a_plain_install_has_all_that_a_run_needs():
    required = {line.partition(">")[0] for line in PROJECT["dependencies"]}
    assert required >= pins(EXTRAS["workflow"]).keys()


def test_the_constraints_hold_every_pin():
    constraints = pins((ROOT / "constraints.txt").read_text().lower().splitlines())
    for requirements in EXTRAS.values():
        assert pins(map(str.lower, requirements)).items() <= constraints.items()


@pytest.mark.parametrize("path", sorted(ROOT.glob("envs/*.yaml")), ids=lambda path: path.stem)
def test_environments_are_exact_and_from_conda_forge(path):
    environment = yaml.safe_load(path.read_text())
    assert environment["channels"] == ["conda-forge"]
    for entry in environment["dependencies"]:
        named = entry["pip"] if isinstance(entry, dict) else [entry]
        assert all(version[0].isdigit() for version in pins(named).values())
        assert len(pins(named)) == len(named)
