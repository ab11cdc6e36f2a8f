include: "functions/statistics.smk"


rule evaluate_subtypes:
    input:
        clusters="results/{cohort}/subtype/{method}/clusters.tsv",
        sheet="results/{cohort}/work/sheet.tsv",
    output:
        **method_tables("subtype", TEST_TABLES, "cohort"),
    log:
        "logs/{cohort}/subtype/{method}/tests.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(samples=5e3),
        runtime=minutes(samples=5e3),
    params:
        roles=variable_roles,
        cap=STATISTICS["permutations"],
        seed=SEED,
        code=code("evaluate_subtypes"),
    script:
        "../../scripts/evaluate_subtypes.py"


rule describe_subtypes:
    input:
        views=per_view("results/{dataset}/work/prepared/top/{view}.npz"),
        clusters="results/{dataset}/subtype/{method}/clusters.tsv",
        single_views="results/{dataset}/subtype/{method}/single_views.tsv",
        sheet="results/{dataset}/work/sheet.tsv",
    output:
        **method_tables("subtype", MEANING_TABLES),
    log:
        "logs/{dataset}/subtype/{method}/meaning.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=6),
        runtime=minutes(cells=0.02, samples=5e3),
    params:
        roles=variable_roles,
        markers=STATISTICS["markers"],
        seed=SEED,
        code=code("describe_subtypes"),
    script:
        "../../scripts/describe_subtypes.py"


rule describe_samples:
    input:
        views=per_view("results/{dataset}/work/prepared/top/{view}.npz"),
        sheet="results/{dataset}/work/sheet.tsv",
    output:
        map="results/{dataset}/qc/map.tsv",
        associations="results/{dataset}/qc/associations.tsv",
    log:
        "logs/{dataset}/describe_samples.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=8),
        runtime=minutes(cells=0.05),
    params:
        roles=variable_roles,
        seed=SEED,
        code=code("describe_samples"),
    script:
        "../../scripts/describe_samples.py"


rule risk_groups:
    input:
        views=per_view("results/{dataset}/work/prepared/top/{view}.npz"),
        sheet="results/{dataset}/work/sheet.tsv",
    output:
        **{name: f"results/{{dataset}}/risk/{name}.tsv" for name in RISK_TABLES},
    log:
        "logs/{dataset}/risk.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=8, samples=60 * STATISTICS["risk_permutations"]),
        runtime=minutes(cells=0.1, samples=30 * STATISTICS["risk_permutations"]),
    params:
        roles=variable_roles,
        permutations=STATISTICS["risk_permutations"],
        seed=SEED,
        code=code("risk_groups"),
    script:
        "../../scripts/risk_groups.py"


rule summarise_subtypes:
    input:
        expand("results/{dataset}/subtype/structure.tsv", dataset=SUBTYPED),
        expand(
            "results/{dataset}/subtype/{method}/{table}.tsv",
            dataset=SUBTYPED,
            method=SUBTYPE["methods"],
            table=["run", "tests", "agreement", "confounding"],
        ),
    output:
        captioned("results/summary/subtype.tsv", "subtype"),
    log:
        "logs/summary/subtype.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        datasets=SUBTYPED,
        methods=SUBTYPE["methods"],
        code=code("summarise_subtypes"),
    script:
        "../../scripts/summarise_subtypes.py"
