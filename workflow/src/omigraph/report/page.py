"""One self-contained page, from the parts of one dataset or of several. It reads no table."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

Part = Mapping[str, Any]
COLUMNS = ("What was found", "Can it be believed?", "Survival", "Prediction", "Second cohort")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("omigraph.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["a"] = lambda block, name: type(block).__name__ == name
    environment.filters["css_text"] = partial(re.compile(r"[^\w ]").sub, _css_escape)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _css_escape(character: re.Match[str]) -> str:
    return f"\\{ord(character[0]):x} "


def write_page(parts: Sequence[Part], path: str | Path, joint: bool) -> None:
    """A `joint` page lies above the datasets' folders, and any other in its dataset's folder."""
    if joint:
        # Users' text has its quotes escaped, so this finds only the template's own links.
        parts = [
            {**part, "html": part["html"].replace('href="./', f'href="./{quote(part["name"])}/')}
            for part in parts
        ]
    used = {headline["column"] for part in parts for headline in part["headlines"]}
    script = templates().get_template("page.js").render()
    page = templates().get_template("page.html")
    text = page.render(
        parts=parts,
        joint=joint,
        columns=sorted(used, key=COLUMNS.index),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    Path(path).write_text(text, "utf-8")


def headlines(parts: Iterable[Part]) -> str:
    """What a finished run prints: each dataset's name, over the leads of its main findings."""
    lines = []
    for part in parts:
        lines.append(part["name"] + " (simulated data)" * part["simulated"])
        leads = [headline["lead"] for headline in part["headlines"]] or ["The data was checked."]
        lines += [f"  {' '.join(lead.split())}" for lead in leads]
    return "\n".join(lines) + "\n"
