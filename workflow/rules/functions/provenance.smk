import subprocess

import yaml
from snakemake import __version__ as SNAKEMAKE_VERSION


def revision():
    """The workflow's commit, marked if it has been edited since."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return ROOT.name if ROOT.parent.parent.name == ".snakemake" else "unknown"
    command = ["git", "-C", ROOT, "describe", "--always", "--dirty", "--abbrev=40"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


def resolved_config():
    return yaml.safe_dump(json.loads(json.dumps(config)), sort_keys=False, allow_unicode=True)


def input_files():
    return [path for dataset in ANALYSED for path in dataset_files(dataset)]
