"""What still matters of a view's settings once its file is read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from omigraph.core.errors import InputError, suggestion
from omigraph.core.estimator import check_fields
from omigraph.core.settings import setting
from omigraph.data.view import Kind


@dataclass(frozen=True)
class _Options:
    """Types and limits alone. The config's schema describes the keys, and their users default."""

    kind: Kind = "continuous"
    transform: str | None = None
    top_variance: int | None = setting(None, minimum=0)
    max_missing: float = setting(0, minimum=0, exclusiveMaximum=1)
    min_call_rate: float = setting(0, minimum=0, maximum=1)
    min_maf: float = setting(0, minimum=0, maximum=0.5)
    regress_out: tuple[str, ...] = ()
    weight: float | Literal["auto"] | None = setting(None, minimum=0)
    ancestry: int = setting(0, minimum=0)
    features: Collection[str] = ()


OPTIONS = [key.name for key in fields(_Options)]


def checked_options(
    options: Mapping[str, Mapping[str, Any]], views: list[str]
) -> dict[str, dict[str, Any]]:
    """A copy of the options, with an entry for each of the `views`."""
    for name, given in options.items():
        if name not in views:
            raise InputError(f"`options` names no view with {name!r}. {suggestion(name, views)}")
        for key in given.keys() - set(OPTIONS):
            raise InputError(f"View {name!r} has no option {key!r}. {suggestion(key, OPTIONS)}")
        check_fields(_Options(**given), f"View {name!r}")
    return {name: dict(options.get(name, {})) for name in views}
