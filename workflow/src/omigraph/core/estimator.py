"""scikit-learn's estimator protocol, without the two seconds that importing it takes."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from inspect import cleandoc
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, Self, Union, dataclass_transform, get_args, get_origin

import numpy as np

from omigraph.core.errors import InputError, listing, suggestion

_LIMITS = {
    "minimum": (operator.ge, "at least"),
    "maximum": (operator.le, "at most"),
    "exclusiveMinimum": (operator.gt, "above"),
    "exclusiveMaximum": (operator.lt, "below"),
}
_TYPES: dict[Any, tuple[Any, str]] = {
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: ((bool, np.bool_), "True or False"),
    str: (str, "text"),
    tuple: ((tuple, list), "a list"),
    dict: (Mapping, "a dict"),
    NoneType: (NoneType, "None"),
}


@dataclass_transform(eq_default=False, field_specifiers=(field,))
class Estimator:
    """A subclass becomes a dataclass, whose fields are its parameters.

    A field made by `core.settings.setting` is checked against its type and limits by `fit`, and
    its description joins the docstring. What a fit learns has a name that ends in an underscore.
    """

    _role: ClassVar[str | None] = None  # scikit-learn's estimator type

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False)
        if described := "\n".join(_described(cls)):
            cls.__doc__ = f"{cleandoc(cls.__doc__ or '')}\n\nParameters\n----------\n{described}"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name. With `deep`, also a group's, as `group__name`."""
        params = {key.name: getattr(self, key.name) for key in fields(self)}  # type: ignore[arg-type]
        groups = [(name, vars(value)) for name, value in params.items() if is_dataclass(value)]
        inner = {f"{name}__{key}": group[key] for name, group in groups for key in group}
        return params | inner if deep else params

    def set_params(self, **params: Any) -> Self:
        """Change parameters, for the next fit."""
        for name, value in sorted(params.items()):
            if name not in (known := self.get_params()):
                raise InputError(f"{self!r} has no parameter {name!r}. {suggestion(name, known)}")
            name, _, inner = name.partition("__")
            setattr(self, name, replace(known[name], **{inner: value}) if inner else value)
        return self

    def __repr__(self) -> str:
        usual = type(self)().get_params(deep=False)
        given = {name: repr(value) for name, value in self.get_params(deep=False).items()}
        changed = (f"{name}={text}" for name, text in given.items() if text != repr(usual[name]))
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return any(name.endswith("_") for name in vars(self))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags, TransformerTags

        classifies = self._role == "classifier"
        return Tags(
            estimator_type=self._role,
            target_tags=TargetTags(required=classifies),
            classifier_tags=ClassifierTags() if classifies else None,
            transformer_tags=TransformerTags(["float32"]) if hasattr(self, "transform") else None,
            input_tags=InputTags(allow_nan=True),
        )

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"{self!r} is not fitted yet. Call `fit` first.")

    def _check_parameters(self) -> None:
        check_fields(self)


def _described(owner: Any, prefix: str = "") -> Iterator[str]:
    for key in sorted(fields(owner), key=lambda key: key.kw_only is True):
        if is_dataclass(key.type):
            yield from _described(key.type, f"{prefix}{key.name}__")
        elif description := key.metadata.get("description"):
            yield f"{prefix}{key.name} : {description}"


def check_fields(owner: Any, place: str = "") -> None:
    """Refuse a field of a dataclass of `setting`s that has the wrong type or is out of bounds."""
    for key in fields(owner):
        value, limits = getattr(owner, key.name), key.metadata.get("limits", {})
        choices = key.metadata.get("choices")
        kinds = get_args(key.type) if get_origin(key.type) in (Union, UnionType) else [key.type]
        options = [_option(kind, limits, choices, value) for kind in kinds]
        if not any(allowed for allowed, _ in options):
            wanted = ", or ".join(words for _, words in options)
            place = place or type(owner).__name__
            raise InputError(f"{place}: {key.name} is {value!r}. Give {wanted}.")
        if is_dataclass(value):
            check_fields(value)


def _option(kind: Any, limits: Mapping[str, Any], choices: Any, value: Any) -> tuple[bool, str]:
    """Whether `value` is of this kind and within the limits, and how to ask for one that is."""
    if get_origin(kind) is Literal or (kind is str and choices):
        choices = get_args(kind) or choices
        return isinstance(value, str) and value in choices, f"one of {listing(choices, 20)}"
    kind = get_origin(kind) or kind
    accepted, words = _TYPES.get(kind, (object if kind is Any else kind, f"a {kind.__name__}"))
    allowed = isinstance(value, accepted)
    if kind in (int, float):
        bounds = [(*_LIMITS[name], limit) for name, limit in limits.items() if name in _LIMITS]
        allowed = allowed and all(holds(value, limit) for holds, _, limit in bounds)
        words += " and".join(f" {relation} {limit}" for _, relation, limit in bounds)
    return allowed, words.replace("number at", "number of at")
