"""Errors that the user can mend, and help in wording them."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in the user's files or settings. The message gives place, cause and mend."""


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, quoted, and a count of the rest."""
    texts = [repr(str(item)) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the closest choice, or `otherwise`, or else lists the choices."""
    by_fold = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(word.casefold(), by_fold, n=1):
        return f"Did you mean {by_fold[close[0]]!r}?"
    return otherwise or f"Choose from {listing(by_fold.values(), most=20)}."
