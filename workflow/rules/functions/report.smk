CAPTIONS = ROOT / "workflow" / "report"


def report_targets(dataset):
    return [f"results/{dataset}/report.html"]


def report_config(datasets):
    """What the report quotes from the config."""
    sections = {key: config[key] for key in ("seed", "subtype", "classify")}
    return {**sections, "datasets": {name: DATASETS[name] for name in datasets}}


def captioned(path, caption, category="Summary", **options):
    """An output that `snakemake --report` shows."""
    return report(path, caption=str(CAPTIONS / f"{caption}.rst"), category=category, **options)
