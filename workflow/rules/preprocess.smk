include: "functions/preprocess.smk"


rule preprocess:
    input:
        raw="results/{dataset}/work/raw/{view}.npz",
        alignment="results/{dataset}/work/alignment.json",
        covariates=covariate_sheet,
        checked=ancient("results/{dataset}/qc/views.tsv"),
    output:
        "results/{dataset}/work/prepared/{features}/{view}.npz",
    log:
        "logs/{dataset}/preprocess/{features}/{view}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(raw=40),
        runtime=minutes(raw=0.5),
    params:
        options=preparation_options,
        regress_out=regressed_columns,
        code=code("preprocess"),
    script:
        "../../scripts/preprocess.py"
