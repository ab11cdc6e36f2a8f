"""A config as Snakemake hands it over, or as a file, made complete."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from omigraph.core.errors import InputError
from omigraph.pipeline.config import merged, resolve
from omigraph.pipeline.locations import ROOT
from omigraph.pipeline.schema import config_schema

DEMO = Path("config/config.yaml")


def read_config(path: str | Path) -> dict[str, Any]:
    """The keys in a YAML or JSON file, as they were written."""
    try:
        keys = yaml.safe_load(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the config's path.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(keys, dict):
        raise InputError(f"{path} is not a config. `omigraph init` drafts one.")
    return keys


def workflow_config(
    given: Mapping[str, Any], command_line: Mapping[str, Any], hosted: bool
) -> dict[str, Any]:
    """The resolved config. One that names no datasets changes config/config.yaml.

    `command_line` is what `--config` set. A `hosted` workflow passes over its host's keys.
    """
    given = merged(given, _typed(command_line))
    if hosted:
        known = config_schema()["properties"]
        given = {key: value for key, value in given.items() if key in known}
    if "datasets" not in given:
        given = merged(read_config(DEMO if DEMO.exists() else ROOT / DEMO), given)
    return resolve(given)


def _typed(node: Any) -> Any:
    """Snakemake hands over the numbers in `--config 'subtype={k: 3}'` as text."""
    if isinstance(node, Mapping):
        return {key: _typed(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_typed(item) for item in node]
    plain = isinstance(node, str) and re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?|true|false|null", node)
    return json.loads(node) if plain else node
