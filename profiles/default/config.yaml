# Snakemake applies these flags unless `--workflow-profile none` is given. Resources do not belong
# here: they would replace those of another profile.
keep-going: true # A fault in one dataset does not stop the others.
rerun-incomplete: true
logger: [omigraph] # A progress bar. The full account goes to .snakemake/log/.
