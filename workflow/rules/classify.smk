include: "functions/classify.smk"


rule cross_validate_chunk:
    input:
        unpack(classifier_inputs),
    output:
        "results/{dataset}/work/classify/{method}/{chunk}.npz",
    log:
        "logs/{dataset}/classify/{method}/chunks/{chunk}.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=classifier_memory,
        runtime=classifier_minutes(),
    params:
        design=study_design(),
        settings=classifier_settings(),
        chunks=chunk_count,
        code=classifier_code("cross_validate_chunk"),
    script:
        "../../scripts/cross_validate_chunk.py"


rule cross_validate:
    input:
        unpack(classifier_inputs),
        chunks=chunk_files,
    output:
        **method_tables("classify", TABLES),
    log:
        "logs/{dataset}/classify/{method}/cross_validate.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=classifier_memory,
        runtime=classifier_minutes(),
    params:
        design=study_design(),
        settings=classifier_settings(),
        code=classifier_code("cross_validate"),
    script:
        "../../scripts/cross_validate.py"


for analysis, entry in ANALYSES.items():

    rule:
        name:
            analysis
        input:
            unpack(classifier_inputs),
            whole=whole_views if analysis == "regions" else [],
        output:
            **method_tables("classify", entry.tables),
        log:
            f"logs/{{dataset}}/classify/{{method}}/{analysis}.log",
        conda:
            "../../envs/analysis.yaml"
        threads: job_threads
        resources:
            mem_mb=classifier_memory,
            runtime=classifier_minutes(analysis),
        params:
            analysis=analysis,
            design=study_design("analysis_repeats"),
            settings=classifier_settings(*entry.settings),
            code=classifier_code("analyse_classifier", entry.module),
        script:
            "../../scripts/analyse_classifier.py"


rule select_features:
    input:
        views=per_view("results/{dataset}/work/prepared/top/{view}.npz"),
        sheet="results/{dataset}/work/labels.tsv",
    output:
        "results/{dataset}/classify/features.tsv",
    log:
        "logs/{dataset}/classify/features.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=10),
        runtime=minutes(cells=0.05),
    params:
        design=study_design(),
        top=CLASSIFY["top_features"],
        code=code("select_features"),
    script:
        "../../scripts/select_features.py"


rule compare_classifiers:
    input:
        predictions=expand(
            rules.cross_validate.output.cv_predictions,
            method=CLASSIFY["methods"],
            allow_missing=True,
        ),
        views=per_view("results/{dataset}/work/prepared/top/{view}.npz"),
        sheet="results/{dataset}/work/labels.tsv",
    output:
        "results/{dataset}/classify/comparisons.tsv",
    log:
        "logs/{dataset}/classify/comparisons.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        design=study_design(),
        methods=CLASSIFY["methods"],
        code=code("compare_classifiers"),
    script:
        "../../scripts/compare_classifiers.py"


rule summarise_classifiers:
    input:
        expand(
            "results/{dataset}/classify/{method}/{table}.tsv",
            dataset=CLASSIFIED,
            method=CLASSIFY["methods"],
            table=["cv_predictions", "predictions", "scores"],
        ),
    output:
        captioned("results/summary/classify.tsv", "classify"),
    log:
        "logs/summary/classify.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        datasets={
            name: {key: bool(DATASETS[name].get(key)) for key in ("split", "group")}
            for name in CLASSIFIED
        },
        methods=CLASSIFY["methods"],
        code=code("summarise_classifiers"),
    script:
        "../../scripts/summarise_classifiers.py"
