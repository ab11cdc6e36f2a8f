# Finds the library, so that jobs run the code that came with these rules, installed or not.
import os
import shutil
import sys
import tempfile
from pathlib import Path

from snakemake.sourcecache import HostingProviderFile, LocalGitFile


def checkout(rules):
    """The workflow's root folder. A module from git is unpacked, once for each commit."""
    if not isinstance(rules, LocalGitFile | HostingProviderFile):
        return Path(rules.get_path_or_uri(secret_free=True)).resolve().parents[1]
    import git

    local = isinstance(rules, LocalGitFile)
    commit = (git.Repo(rules.repo_path) if local else rules.hosted_repo.repo).commit(rules.ref)
    folder = Path(".snakemake", "omigraph", commit.hexsha).resolve()
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            commit.repo.git.archive(commit.hexsha, output=f"{scratch}/tree.zip")
            shutil.unpack_archive(f"{scratch}/tree.zip", f"{scratch}/tree")
            os.rename(f"{scratch}/tree", folder)
    return folder


ROOT = checkout(workflow.current_basedir)
# Rules are read from there too: Snakemake cannot find the script of a rule that it took from git.
RULES = ROOT / "workflow" / "rules"
PACKAGE = ROOT.parent if ROOT.name == "bundle" else ROOT / "workflow" / "src" / "omigraph"
sys.path.insert(0, str(PACKAGE.parent))
