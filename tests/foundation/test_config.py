from pathlib import Path

import pytest
import yaml

from omigraph.core.errors import InputError
from omigraph.pipeline.config import resolve
from omigraph.pipeline.schema import config_schema

ROOT = Path(__file__).parents[2]


def config(view=None, top=None, **dataset):
    views = {"rna": {"path": "rna.tsv", **(view or {})}}
    return {"datasets": {"mine": {"views": views, **dataset}}, **(top or {})}


def test_views_alone_are_enough():
    resolved = resolve(config())
    assert resolved["datasets"]["mine"]["tasks"] == ["subtype"]
    assert resolved["subtype"]["methods"] == ["fhclust"]
    assert resolved["classify"]["methods"] == ["gssl", "ridge"]
    assert resolve(resolved) == resolved


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (config(lable="x"), "datasets.mine: unknown key 'lable'. Did you mean 'label'"),
        (config({"transfrom": "log1p"}), "Did you mean 'transform'"),
        (config({"transform": "log"}), "'log' is not allowed"),
        (config(top={"subtype": {"methods": ["NEMO"]}}), "Did you mean 'nemo'"),
        (config(top={"classify": {"folds": "ten"}}), "a whole number"),
        (config(survival={"time": "days"}), "'event' is missing"),
        (config(tasks=["classify"]), "needs the key 'label'"),
        ({"datasets": {"a/b": config()["datasets"]["mine"]}}, "cannot name a file"),
        ({"datasets": {"summary": config()["datasets"]["mine"]}}, "the results use that name"),
    ],
)
def test_a_fault_gets_one_line(given, words):
    with pytest.raises(InputError, match=words) as raised:
        resolve(given)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_are_valid(path):
    assert resolve(yaml.safe_load(path.read_text()))["datasets"]


def test_every_key_is_described_and_unknown_keys_are_refused():
    def check(node, place):
        if isinstance(node, list):
            for item in node:
                check(item, place)
        elif isinstance(node, dict):
            assert "properties" not in node or node.get("additionalProperties") is False, place
            for key, entry in node.get("properties", {}).items():
                assert entry.get("description"), f"{place}.{key}"
                check(entry, f"{place}.{key}")
            for part in ("additionalProperties", "items", "oneOf", "anyOf"):
                check(node.get(part), place)

    check(config_schema(), "config")
