"""Snakemake's `--logger omigraph`: a progress bar and the errors, in place of its full account."""

import logging
import sys

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

WIDTH = 30
PLAIN_LINES = 5
# What a failed job's own line says already.
_REPEATS = ("RuleException", "Exiting because", "At least one job", "WorkflowError:\nAt least one")
# What is worth a line at once, though Snakemake gives it as plain information.
_NEWS = ("Nothing to be done", "Creating conda environment")


class LogHandler(LogHandlerBase):
    """A dry run, `--verbose` and `--printshellcmds` keep Snakemake's own output."""

    writes_to_file = False
    has_filter = False
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._running: dict[int, str] = {}
        self._done = self._total = 0
        self._failed = False
        # If no job is planned, as under --list-rules or --unlock, these are the answer.
        self._held: list[str] | None = []

    @property
    def writes_to_stream(self) -> bool:
        given = self.common_settings
        return not (given.dryrun or given.verbose or given.printshellcmds or given.debug_dag)

    def emit(self, record: logging.LogRecord) -> None:
        if not self.writes_to_stream:
            return
        given, text = vars(record), record.getMessage()
        match given.get("event"):
            case LogEvent.RUN_INFO:
                self._total, self._held = given["stats"]["total"], None
            case LogEvent.JOB_INFO:
                self._running[given["jobid"]] = given["rule_name"]
            case LogEvent.JOB_FINISHED:
                self._running.pop(given["job_id"], None)
            case LogEvent.PROGRESS:
                self._advance(given["done"], given["total"])
            case LogEvent.JOB_ERROR:
                self._failed = True
                if self._running.pop(given["jobid"], None):
                    cause = given["rule_msg"] or ""
                    self._say(f"{given['rule_name']} failed: see {', '.join(given['log'])} {cause}")
            case _ if self._is_urgent(text, record.levelno):
                self._held = None
                self._say(text)
            case None if self._held is not None:
                self._held.append(text)
        if self._live:
            self._draw()

    def close(self) -> None:
        if self._live and self.writes_to_stream:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
        while self._held:
            print(self._held.pop(0))
        super().close()

    def _is_urgent(self, text: str, level: int) -> bool:
        if level >= logging.WARNING:
            return not text.startswith(_REPEATS)
        return text.startswith(_NEWS) or (self._failed and text.startswith("Complete log"))

    def _advance(self, done: int, total: int) -> None:
        """Without a terminal, a few plain lines stand for the bar. The findings come last."""
        passed = done * PLAIN_LINES // total > self._done * PLAIN_LINES // total
        self._done, self._total = done, total
        if passed and done < total - 2 and not self._live:
            self._say(f"{done} of {total} jobs done")

    def _draw(self) -> None:
        line = ""
        if self._running:
            filled = WIDTH * self._done // max(self._total, 1)
            names = ", ".join(self._running.values())[:36]
            line = f"[{'#' * filled:-<{WIDTH}}] {self._done}/{self._total} {names}"
        print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)

    def _say(self, text: str) -> None:
        print("\r\033[K" * self._live + text.rstrip(), file=sys.stderr, flush=True)
