rule demo_data:
    output:
        simulated=expand(
            "resources/demo/simulated/{name}.tsv",
            name=["samples", "expression", "methylation", "mirna"],
        ),
        wisconsin=expand(
            "resources/demo/wisconsin/{name}.tsv", name=["samples", "mean", "error", "worst"]
        ),
    log:
        "logs/demo_data.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        code=code("demo_data"),
    script:
        "../../scripts/demo_data.py"
