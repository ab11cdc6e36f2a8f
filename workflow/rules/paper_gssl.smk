include: "functions/paper_gssl.smk"


rule paper_gssl_toys:
    output:
        figures=paper_items("gssl", "iris", "figS1", "fig2", "fig3"),
        claims="results/paper/work/claims/gssl_toys.tsv",
    log:
        "logs/paper/gssl_toys.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        reduced=PAPER["reduced"],
        seed=SEED,
        code=code("paper_gssl_toys", *GSSL_MODULES),
    script:
        "../../scripts/paper_gssl_toys.py"


rule paper_gssl_cohort:
    input:
        unpack(gssl_cohort_inputs),
    output:
        figures=paper_items("gssl", "figS2", "fig4", "fig5", "fig6", "figS3", "fig7"),
        claims="results/paper/work/claims/gssl_cohort.tsv",
    log:
        "logs/paper/gssl_cohort.log",
    conda:
        "../../envs/analysis.yaml"
    threads: config["threads"] if GSSL_DATASET else 1
    resources:
        mem_mb=for_gssl_cohort(memory, raw=40, pairs=500),
        runtime=for_gssl_cohort(minutes, raw=10, pairs=5000),
    params:
        dataset=gssl_cohort_settings,
        reduced=PAPER["reduced"],
        seed=SEED,
        code=code("paper_gssl_cohort", *GSSL_MODULES),
    script:
        "../../scripts/paper_gssl_cohort.py"
