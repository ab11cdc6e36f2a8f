# A host workflow keeps its own hooks and report.
import time

from omigraph.pipeline.ending import show_errors, tidy

STARTED = time.time() - 1

if not HOSTED:

    report: "../report/workflow.rst"

    onsuccess:
        tidy(PLAN)

    onerror:
        tidy(PLAN)
        show_errors(PLAN, STARTED)
