"""Prints config/README.md from the schemas: python docs/config_reference.py > config/README.md"""

from collections.abc import Iterator
from typing import Any

import yaml

from omigraph.pipeline.schema import PER_DATASET, config_schema

HEAD = """\
# Configuration

Pass your own file with `omigraph run my.yaml`; `omigraph init FOLDER` drafts one. Its datasets
replace the demo's, and only `views` is required. Relative paths start at the working directory. An
unknown key stops the run; a fault in a dataset's files fails only that dataset.

```yaml
datasets:
  breast:
    samples: data/samples.tsv
    views:
      expression: {path: data/rna.tsv.gz, transform: log1p}
      methylation: {path: data/meth.csv}
    label: pam50
    survival: {time: time, event: event}
    clinical: [gender, age, stage]
subtype:
  methods: [fhclust, nemo]
```

[docs/inputs.md](../docs/inputs.md) has a snippet for each file format. In this folder,
`config.yaml` is the demo, `tcga.yaml` holds the FH-Clust paper's ten cohorts, and `mcic.yaml` is a
template for the GSSL paper's cohort. The tables below are made from the schema by
`docs/config_reference.py`.
"""
Schema = dict[str, Any]


def forms(node: Any) -> list[Schema]:
    """A schema, its alternatives, and those of a list's items."""
    if not isinstance(node, dict):
        return []
    others = [*node.get("oneOf", []), *node.get("anyOf", []), node.get("items")]
    return [node, *(form for other in others for form in forms(other))]


def rows(node: Schema, prefix: str, seen: dict[str, str]) -> Iterator[str]:
    """A table row for each key below `node`. A part that recurs is listed once."""
    for form in forms(node):
        properties = form.get("properties", {})
        if properties and seen.setdefault(repr(properties), prefix) != prefix:
            yield f"| `{prefix}*` | | As under `{seen[repr(properties)][:-1]}`. |"
            continue
        for key, entry in properties.items():
            yield row(f"{prefix}{key}", entry)
            yield from rows(entry, f"{prefix}{key}.", seen)
        if isinstance(named := form.get("additionalProperties"), dict):
            yield from rows(named, f"{prefix}<name>.", seen)


def row(key: str, entry: Schema) -> str:
    text = " ".join(entry["description"].split())
    choices = [str(choice) for form in forms(entry) for choice in form.get("enum", [])]
    if any(choice not in text for choice in choices):
        text += f" Choices: {', '.join(f'`{choice}`' for choice in choices)}."
    default = entry.get("default")
    shown = yaml.safe_dump([default], default_flow_style=True, width=1000).strip()[1:-1]
    cells = f"`{key}`", "" if default in (None, {}) else f"`{shown}`", text.replace("|", r"\|")
    return f"| {' | '.join(cells)} |"


def page() -> str:
    keys = config_schema()["properties"]
    sections = {"`datasets.<name>`": keys.pop("datasets")["additionalProperties"]}
    for name in PER_DATASET:  # Their keys are listed once, in their own sections.
        del sections["`datasets.<name>`"]["properties"][name]["properties"]
    sections |= {f"`{key}`": keys.pop(key) for key in list(keys) if "properties" in keys[key]}
    sections["Top level"] = {"properties": keys}
    lines = [HEAD]
    for title, node in sections.items():
        lines += [f"## {title}\n", "| Key | Default | Meaning |", "|---|---|---|"]
        lines += [*dict.fromkeys(rows(node, "", {})), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
