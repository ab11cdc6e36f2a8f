"""The config's JSON Schema, put together from the settings' classes and the folder `schemas`."""

from functools import cache, reduce
from pathlib import Path
from typing import Any

import yaml

from omigraph.core.settings import schema_of
from omigraph.pipeline.settings import Settings

# The sections that a dataset can override, key by key.
PER_DATASET = ("subtype", "classify")


def config_schema() -> dict[str, Any]:
    """The whole schema, with every `$ref` replaced by what it names."""
    schema = schema_of(Settings)
    dataset = _inlined({"$ref": "dataset.schema.yaml"}, "")
    for section in PER_DATASET:
        dataset["properties"][section] = _without_defaults(schema["properties"][section]) | {
            "description": f"Overrides keys of the top-level `{section}` for this dataset."
        }
    schema["properties"]["datasets"] = {
        "description": "The cohorts to analyse, by name. They replace the demo's.",
        "type": "object",
        "minProperties": 1,
        "additionalProperties": dataset,
    }
    return {**schema, "required": ["datasets"]}


def _without_defaults(schema: dict[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in schema.items() if key != "default"}
    if "properties" in own:
        own["properties"] = {k: _without_defaults(v) for k, v in own["properties"].items()}
    return own


def _inlined(node: Any, file: str) -> Any:
    if isinstance(node, list):
        return [_inlined(item, file) for item in node]
    if not isinstance(node, dict):
        return node
    own = {key: _inlined(value, file) for key, value in node.items() if key != "$ref"}
    if "$ref" not in node:
        return own
    name, _, pointer = node["$ref"].partition("#")
    target = reduce(dict.__getitem__, pointer.split("/")[1:], _read(name or file))
    return {**_inlined(target, name or file), **own}


@cache
def _read(name: str) -> dict[str, Any]:
    text = (Path(__file__).parent / "schemas" / name).read_bytes()
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
