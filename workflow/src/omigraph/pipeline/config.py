"""Checks a config against its schema, and fills in the defaults."""

import copy
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from omigraph.core.errors import InputError, suggestion
from omigraph.pipeline.schema import config_schema

RESERVED = ("paper", "provenance", "report.html", "summary")
_NAME = re.compile(r"\w([\w .+-]*[\w+-])?")
_TYPES = {
    "array": "a list, such as [a, b]",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "empty",
    "number": "a number",
    "object": "a mapping of keys to values",
    "string": "text (in quotes, if it looks like a number)",
}


def resolve(config: Mapping[str, Any]) -> dict[str, Any]:
    """A complete copy of the config. Raises InputError, with a line for each fault."""
    schema = config_schema()
    resolved = _plain(config)
    if faults := [_explain(error) for error in Draft202012Validator(schema).iter_errors(resolved)]:
        raise InputError("\n".join(dict.fromkeys(faults)))
    _fill_defaults(resolved, schema)
    _check_names("datasets", resolved["datasets"], RESERVED)
    for name, dataset in resolved["datasets"].items():
        _check_names(f"datasets.{name}.views", dataset["views"])
        _settle_tasks(name, dataset)
        _check_columns(name, dataset)
        for view in (dataset.get("new_samples") or {}).get("views", {}).keys() - dataset["views"]:
            raise InputError(
                f"Config, datasets.{name}.new_samples.views: the dataset has no view {view!r}. "
                + suggestion(view, dataset["views"])
            )
    return resolved


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with the `changes`, key by key at every depth."""
    both = {**base, **changes}
    for key in base.keys() & changes.keys():
        if isinstance(base[key], Mapping) and isinstance(changes[key], Mapping):
            both[key] = merged(base[key], changes[key])
    return both


def _plain(node: Any) -> Any:
    """A deep copy with `~/` expanded, and text keys: YAML reads the name 2019 as a number."""
    if isinstance(node, Mapping):
        return {str(key): _plain(value) for key, value in node.items()}
    if isinstance(node, str) and node.startswith("~/"):
        return str(Path(node).expanduser())
    return [_plain(item) for item in node] if isinstance(node, list | tuple) else node


def _fill_defaults(node: Any, schema: Any) -> None:
    if not isinstance(schema, dict):
        return
    for option in [*schema.get("oneOf", []), *schema.get("anyOf", []), *schema.get("allOf", [])]:
        if Draft202012Validator(option).is_valid(node):
            _fill_defaults(node, option)
    if isinstance(node, list):
        for item in node:
            _fill_defaults(item, schema.get("items"))
    elif isinstance(node, dict):
        properties = schema.get("properties", {})
        for key, entry in properties.items():
            if isinstance(entry, dict) and "default" in entry:
                node.setdefault(key, copy.deepcopy(entry["default"]))
        for key, value in node.items():
            _fill_defaults(value, properties.get(key, schema.get("additionalProperties")))


def _explain(error: ValidationError) -> str:
    if error.context:
        # Of several allowed forms, judge by the one that has the right type.
        wrong = {e.relative_schema_path[0] for e in error.context if _is_wrong_form(e)}
        fitting = [e for e in error.context if e.relative_schema_path[0] not in wrong]
        if fitting:
            unknown = [e for e in fitting if e.validator == "additionalProperties"]
            return _explain(best_match(unknown or fitting))
    place = "Config" + (
        f", {'.'.join(map(str, error.absolute_path))}" if error.absolute_path else ""
    )
    value, rule = error.instance, error.validator_value
    match error.validator:
        case "additionalProperties":
            known = error.schema.get("properties", {})
            return "\n".join(
                f"{place}: unknown key {key!r}. {suggestion(key, known)}"
                for key in value
                if key not in known
            )
        case "required":
            missing = next(key for key in rule if key not in value)
            return f"{place}: the key {missing!r} is missing. Add it."
        case "enum":
            return f"{place}: {value!r} is not allowed. {suggestion(str(value), map(str, rule))}"
        case "type" | "oneOf" | "anyOf":
            forms = [error, *error.context]
            kinds = [e.validator_value for e in forms if e.validator == "type"]
            names = [k for kind in kinds for k in ([kind] if isinstance(kind, str) else kind)]
            if names:
                wanted = " or ".join(dict.fromkeys(_TYPES[name] for name in names))
                return (
                    f"{place}: should be {wanted}, not {'empty' if value is None else repr(value)}."
                )
    return f"{place}: {error.message}."


def _is_wrong_form(error: ValidationError) -> bool:
    return error.validator == "type" and not error.relative_path


def _check_names(place: str, names: Mapping[str, Any], reserved: tuple[str, ...] = ()) -> None:
    taken = dict.fromkeys(reserved, "the results use that name")
    for name in names:
        cause = taken.get(name.casefold())
        if not _NAME.fullmatch(name):
            cause = "use letters, digits, spaces and . _ + - only"
        if cause:
            raise InputError(f"Config, {place}: {name!r} cannot name a file: {cause}. Rename it.")
        taken[name.casefold()] = f"it differs from {name!r} only in case"


def _settle_tasks(name: str, dataset: dict[str, Any]) -> None:
    if dataset.get("tasks") is None:
        usual = ["subtype", "classify"] if dataset.get("label") else ["subtype"]
        dataset["tasks"] = [] if dataset.get("model") else usual
    for task, key in (("classify", "label"), ("risk", "survival")):
        if task in dataset["tasks"] and not dataset.get(key):
            raise InputError(
                f"Config, datasets.{name}: the task {task!r} needs the key {key!r}. Add the key, "
                "or remove the task."
            )


def regressed(dataset: Mapping[str, Any]) -> dict[str, Any]:
    """Every column that is removed from some view, with its settings."""
    lists = [part.get("regress_out") or [] for part in (*dataset["views"].values(), dataset)]
    return {
        name: names[name] if isinstance(names, dict) else None for names in lists for name in names
    }


def _check_columns(name: str, dataset: Mapping[str, Any]) -> None:
    survival = dataset.get("survival") or {}
    times = survival["time"] if isinstance(survival.get("time"), list) else [survival.get("time")]
    for column in {dataset.get("label"), *times, survival.get("event")}:
        if column in regressed(dataset):
            raise InputError(
                f"Config, datasets.{name}.regress_out: {column!r} is a label or an outcome, and "
                "removing it from the views would leak it into them. Take it off the list."
            )
