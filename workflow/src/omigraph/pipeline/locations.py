"""Where the workflow's files are: in a checkout, or inside the installed package."""

from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2]
_PACKED = LIBRARY / "omigraph" / "bundle"
ROOT = _PACKED if _PACKED.is_dir() else LIBRARY.parents[1]
