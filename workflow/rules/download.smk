# The archive is no output of this rule, so Snakemake never deletes one that was placed by hand.
rule download:
    output:
        "resources/downloads/{archive,[^/]+}.sha256",
    log:
        "logs/downloads/{archive}.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        settings=config["downloads"],
    script:
        "../../scripts/download.py"


rule unpack:
    input:
        "resources/downloads/{archive}.sha256",
    output:
        "resources/downloads/{archive,[^/]+}/{member,[^/]+}",
    log:
        "logs/downloads/{archive}/{member}.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    script:
        "../../scripts/unpack.py"
