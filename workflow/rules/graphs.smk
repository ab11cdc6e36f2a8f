rule view_graph:
    input:
        "results/{dataset}/work/prepared/top/{view}.npz",
    output:
        "results/{dataset}/work/graphs/{view}.npz",
    log:
        "logs/{dataset}/graphs/{view}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=10, samples=20_000),
        runtime=minutes(cells=0.05, pairs=0.01),
    params:
        code=code("view_graph"),
    script:
        "../../scripts/view_graph.py"
