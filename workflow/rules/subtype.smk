include: "functions/subtype.smk"


rule fuzzy_relation:
    input:
        "results/{dataset}/work/prepared/top/{view}.npz",
    output:
        "results/{dataset}/work/relations/{view}.npz",
    log:
        "logs/{dataset}/relations/{view}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=10, samples=10e3),
        runtime=minutes(cells=0.05),
    params:
        code=code("fuzzy_relation"),
    script:
        "../../scripts/fuzzy_relation.py"


rule subtype:
    input:
        views=subtype_views,
        relations=fuzzy_relations,
    output:
        **method_tables("subtype", CLUSTER_TABLES),
        summary="results/{dataset}/work/subtype/{method}/run.tsv",
    log:
        "logs/{dataset}/subtype/{method}/clusters.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=subtype_memory(),
        runtime=subtype_minutes(lambda wildcards: 1 + len(subtype_views(wildcards))),
    params:
        k=SUBTYPE_K,
        settings=subtype_settings,
        seed=SEED,
        code=subtype_code("subtype"),
    script:
        "../../scripts/subtype.py"


rule subtype_resamples:
    input:
        views=subtype_views,
    output:
        "results/{dataset}/work/subtype/{method}/resamples/{chunk}.npz",
    log:
        "logs/{dataset}/subtype/{method}/resamples/{chunk}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=subtype_memory(),
        runtime=subtype_minutes(lambda wildcards: len(resample_numbers(wildcards))),
    params:
        k=SUBTYPE_K,
        settings=subtype_settings,
        numbers=resample_numbers,
        seed=SEED,
        code=subtype_code("subtype_resamples"),
    script:
        "../../scripts/subtype_resamples.py"


rule subtype_stability:
    input:
        views=subtype_views,
        clusters="results/{dataset}/subtype/{method}/clusters.tsv",
        summary=rules.subtype.output.summary,
        chunks=other_resample_chunks,
    output:
        **method_tables("subtype", STABILITY_TABLES),
    log:
        "logs/{dataset}/subtype/{method}/stability.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=subtype_memory(),
        runtime=subtype_minutes(lambda wildcards: len(resample_numbers(wildcards))),
    params:
        k=SUBTYPE_K,
        settings=subtype_settings,
        numbers=resample_numbers,
        seed=SEED,
        code=subtype_code("subtype_stability"),
    script:
        "../../scripts/subtype_stability.py"


rule subtype_structure:
    input:
        subtype_views,
    output:
        "results/{dataset}/subtype/structure.tsv",
    log:
        "logs/{dataset}/subtype/structure.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=6),
        runtime=minutes(cells=0.02),
    params:
        draws=SUBTYPE["null_draws"],
        seed=SEED,
        code=code("subtype_structure"),
    script:
        "../../scripts/subtype_structure.py"
