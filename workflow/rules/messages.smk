import time

from omigraph.pipeline.logs import input_errors, usage_records
from omigraph.pipeline.provenance import write_jobs

STARTED = time.time() - 1


def record_jobs():
    write_jobs(usage_records(Path("logs")), "results/provenance/jobs.tsv")


def keep_going(log):
    """As with --keep-going, so that a fault in one dataset does not stop the others."""
    workflow.scheduler.keepgoing = True


def show_input_errors(log):
    record_jobs()
    for message in input_errors(Path("logs"), STARTED):
        print(f"\nInput error: {message}", file=sys.stderr)
    pages = [page for dataset in ANALYSED for page in report_targets(dataset)]
    if finished := [page for page in pages if is_fresh(page)]:
        print("\nThe other datasets finished:", *finished, sep="\n  ", file=sys.stderr)


def show_headlines(log):
    record_jobs()
    if is_fresh(headlines := "results/summary/headlines.txt"):
        print(f"\n{Path(headlines).read_text(encoding='utf-8').strip()}", file=sys.stderr)
    for name, path in ("Report", "results/report.html"), ("Claims", "results/paper/claims.tsv"):
        if is_fresh(path):
            print(f"\n{name}: {Path(path).resolve()}", file=sys.stderr)


def is_fresh(path):
    return os.path.exists(path) and os.path.getmtime(path) >= STARTED


# Set directly, because `onstart:` and its like are ignored in a module.
workflow._onstart = keep_going
workflow._onerror = show_input_errors
workflow._onsuccess = show_headlines
