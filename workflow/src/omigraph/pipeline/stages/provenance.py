"""Recording what a run was made from."""

from omigraph.pipeline.provenance import as_text, checksums, versions


def provenance(config: str, snakemake: str, files: list[str]) -> dict[str, str]:
    rows = [{"package": name, "version": number} for name, number in versions(snakemake).items()]
    table = as_text(["package", "version"], rows)
    return {"config": config, "versions": table, "inputs": checksums(files)}
