import sys

# The library that came with the rules, whichever is installed. Its folder does not stay on the
# path, where its neighbours would hide the packages of the job's own environment.
sys.path.insert(0, snakemake.params.library)
import omigraph  # noqa: F401

sys.path.pop(0)

from omigraph.pipeline.runner import run_job

run_job(snakemake)
