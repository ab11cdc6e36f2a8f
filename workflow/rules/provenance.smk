include: "functions/provenance.smk"


rule versions:
    output:
        "results/provenance/versions.tsv",
    log:
        "logs/provenance/versions.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        workflow={"snakemake": SNAKEMAKE_VERSION},
        code=code("versions"),
    script:
        "../../scripts/versions.py"


rule provenance:
    input:
        lambda wildcards: available(*input_files()),
    output:
        config="results/provenance/config.yaml",
        inputs="results/provenance/inputs.tsv",
    log:
        "logs/provenance/inputs.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=lambda wildcards, input, attempt: attempt
        * (BASE_MINUTES + int(input.size_mb) // 1000),
    params:
        config=lambda wildcards: f"# Workflow commit: {revision()}\n{resolved_config()}",
        files=lambda wildcards: input_files(),
        stamps=lambda wildcards: stamps(*input_files()),
        code=code("provenance"),
    script:
        "../../scripts/provenance.py"
