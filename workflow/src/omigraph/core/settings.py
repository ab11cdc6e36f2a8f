"""Sections of the config as frozen dataclasses, from which the schema and the docs follow."""

from collections.abc import Collection, Mapping
from dataclasses import Field, field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

Section = TypeVar("Section")

_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}


def setting(
    default: Any, description: str = "", *, choices: Collection[str] | None = None, **limits: Any
) -> Any:
    """A key of the config.

    `default` is a value, or a class that makes one. `limits` are JSON Schema's, such as `minimum`.
    They and `choices` hold for each item of a tuple, but for `minItems`.
    """
    metadata = {"description": description, "choices": choices, "limits": limits}
    if isinstance(default, type):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


def schema_of(section: Any) -> dict[str, Any]:
    """The JSON Schema of a section. Its description is the class's docstring."""
    return {
        "description": section.__doc__,
        "type": "object",
        "additionalProperties": False,
        "default": {},
        "properties": {key.name: _key_schema(key) for key in fields(section)},
    }


def from_config(section: type[Section], given: Mapping[str, Any]) -> Section:
    """The section with the values that are `given`, and defaults for the rest."""
    types: dict[str, Any] = {key.name: key.type for key in fields(section)}  # type: ignore[arg-type]

    def typed(name: str, value: Any) -> Any:
        if isinstance(types[name], type) and is_dataclass(types[name]):
            return from_config(types[name], value)
        return tuple(value) if isinstance(value, list) else value

    return section(**{name: typed(name, value) for name, value in given.items()})


def _key_schema(key: Field[Any]) -> dict[str, Any]:
    if is_dataclass(key.type):
        return schema_of(key.type)
    limits = dict(key.metadata["limits"])
    if key.metadata["choices"] is not None:
        limits["enum"] = list(key.metadata["choices"])
    default = key.default_factory() if callable(key.default_factory) else key.default
    return {
        "description": key.metadata["description"],
        **_type_schema(key.type, limits),
        "default": list(default) if isinstance(default, tuple) else default,
    }


def _type_schema(annotation: Any, limits: dict[str, Any]) -> dict[str, Any]:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return {"type": "string", "enum": list(parts)}
    if origin in (Union, UnionType):
        return {"anyOf": [_type_schema(part, limits) for part in parts]}
    if origin is tuple:
        least = limits.pop("minItems", 0)
        items = _type_schema(parts[0], limits)
        return {"type": "array", "items": items, "minItems": least, "uniqueItems": True}
    if origin is dict:
        return {"type": "object", "additionalProperties": _type_schema(parts[1], {}), **limits}
    return {"type": _JSON_TYPES[annotation], **limits}
