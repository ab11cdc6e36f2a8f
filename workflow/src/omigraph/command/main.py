"""The command line: `omigraph demo | init | check | run`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from omigraph import __version__
from omigraph.command.launch import launch
from omigraph.core.errors import InputError
from omigraph.pipeline.loading import DEMO
from omigraph.pipeline.locations import ROOT
from omigraph.pipeline.terminal import ERROR_MARK, say

_FURTHER = "Other flags, such as --dry-run, go to Snakemake."


def main(words: Sequence[str] | None = None) -> NoReturn:
    parser = _parser()
    given, further = parser.parse_known_args(words)
    if further and given.command == "init":
        parser.error(f"unrecognized arguments: {' '.join(further)}")
    try:
        sys.exit(_run(given, further))
    except InputError as error:
        say(f"{ERROR_MARK}{error}")
        sys.exit(1)


def _run(given: Namespace, further: list[str]) -> int:
    if given.command == "init":
        from omigraph.command.draft import draft_config  # The readers are slow to import.

        print(draft_config(given.folder), end="")
        return 0
    flags = [*(["check"] if given.command == "check" else []), *further]
    if given.command == "demo":
        # A folder of its own, so that the demo cannot replace a study's report.
        return launch(ROOT / DEMO, flags, given.cores, given.slurm, given.folder)
    return launch(given.config, flags, given.cores, given.slurm)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="omigraph",
        description="Subtypes, classes from few labels, and a report, for multi-view cohorts.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"omigraph {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, text: str, runs: bool = True) -> ArgumentParser:
        epilog = _FURTHER if runs else None
        own = commands.add_parser(name, help=text, description=text, epilog=epilog)
        own.allow_abbrev = False
        if runs:
            own.add_argument("-c", "--cores", metavar="N", help="cores to use (default: all)")
            own.add_argument("--slurm", action="store_true", help="submit the jobs to SLURM")
        return own

    add("demo", "analyse a simulated and a real example, offline").add_argument(
        "--folder", type=Path, default=Path("omigraph-demo"), help="(default: %(default)s)"
    )
    add("init", "print a draft config for the files in a folder", runs=False).add_argument(
        "folder", type=Path
    )
    for name, text in (
        ("check", "read a config's files, and show what was understood"),
        ("run", "run a config's analyses, with results in the current folder"),
    ):
        add(name, text).add_argument("config", type=Path)
    return parser
