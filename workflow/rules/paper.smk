include: "functions/paper.smk"


rule paper_fhclust_examples:
    output:
        figures=paper_items("fhclust", "fig2", "fig4", "fig5"),
        claims="results/paper/work/claims/fhclust_examples.tsv",
    log:
        "logs/paper/fhclust_examples.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        draws=10 if PAPER["reduced"] else 200,
        seed=SEED,
        code=code("paper_fhclust_examples", *PAPER_MODULES),
    script:
        "../../scripts/paper_fhclust_examples.py"


rule paper_fhclust_cohort:
    output:
        **PAPER_FILES,
    log:
        "logs/paper/simulate/{dataset}.log",
    wildcard_constraints:
        dataset="|".join(PAPER_SIMULATIONS),
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        shape=lambda wildcards: PAPER_SIMULATIONS[wildcards.dataset],
        seed=SEED,
        code=code("paper_fhclust_cohort"),
    script:
        "../../scripts/paper_fhclust_cohort.py"


rule paper_fhclust_compare:
    input:
        views=subtype_views,
        sheet="results/{dataset}/work/sheet.tsv",
        alignment="results/{dataset}/work/alignment.json",
    output:
        scores="results/paper/work/scores/{dataset}.tsv",
        counts="results/paper/work/counts/{dataset}.tsv",
    log:
        "logs/paper/compare/{dataset}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(cells=30, samples=20e3, pairs=100),
        runtime=minutes(cells=20, pairs=200),
    params:
        clinical=setting("clinical"),
        methods=PAPER_METHODS,
        permutations=2000 if PAPER["reduced"] else config["statistics"]["permutations"],
        seed=SEED,
        code=code("paper_fhclust_compare", *PAPER_MODULES),
    script:
        "../../scripts/paper_fhclust_compare.py"


rule paper_fhclust_figures:
    input:
        scores=expand(rules.paper_fhclust_compare.output.scores, dataset=PAPER_COHORTS),
        counts=expand(rules.paper_fhclust_compare.output.counts, dataset=PAPER_COHORTS),
    output:
        figures=paper_items("fhclust", *(f"fig{number}" for number in range(6, 10))),
        tables=paper_items("fhclust", *(f"table{number}" for number in range(1, 7))),
        claims="results/paper/work/claims/fhclust_benchmark.tsv",
    log:
        "logs/paper/fhclust_figures.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        simulated=[name for name in PAPER_COHORTS if DATASETS[name].get("simulated")],
        code=code("paper_fhclust_figures"),
    script:
        "../../scripts/paper_fhclust_figures.py"


rule paper_claims:
    input:
        rules.paper_gssl_toys.output.claims,
        rules.paper_gssl_cohort.output.claims,
        rules.paper_fhclust_examples.output.claims,
        rules.paper_fhclust_figures.output.claims,
    output:
        "results/paper/claims.tsv",
    log:
        "logs/paper/claims.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        code=code("paper_claims"),
    script:
        "../../scripts/paper_claims.py"


rule paper_gssl:
    input:
        rules.paper_gssl_toys.output,
        rules.paper_gssl_cohort.output,


rule paper_fhclust:
    input:
        rules.paper_fhclust_examples.output,
        rules.paper_fhclust_figures.output,


rule paper:
    input:
        rules.paper_gssl.input,
        rules.paper_fhclust.input,
        rules.paper_claims.output,
