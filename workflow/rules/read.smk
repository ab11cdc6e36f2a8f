include: "functions/read.smk"


rule read_view:
    input:
        lambda wildcards: available(*view_files(view_source(wildcards))),
    output:
        "results/{cohort}/work/raw/{view}.npz",
    log:
        "logs/{cohort}/read/{view}.log",
    conda:
        view_environment
    threads: job_threads
    resources:
        mem_mb=memory(file=8),
        runtime=minutes(file=0.1),
    params:
        view=view_source,
        stamps=lambda wildcards: stamps(*view_files(view_source(wildcards))),
        new=is_new,
        code=reader_code,
    script:
        "../../scripts/read_view.py"


rule align:
    input:
        views=raw_views,
        tables=table_files,
    output:
        "results/{cohort}/work/alignment.json",
    log:
        "logs/{cohort}/align.log",
    conda:
        table_environment
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        cohort=table_settings("filter"),
        new=is_new,
        code=code("align"),
    script:
        "../../scripts/align.py"


rule check_cohort:
    input:
        views=raw_views,
        tables=table_files,
        alignment=rules.align.output[0],
    output:
        samples="results/{cohort}/qc/samples.tsv",
        views="results/{cohort}/qc/views.tsv",
        overview="results/{cohort}/qc/overview.txt",
        sheet="results/{cohort}/work/sheet.tsv",
    log:
        "logs/{cohort}/check.log",
    conda:
        table_environment
    threads: 1
    resources:
        mem_mb=memory(raw=30),
        runtime=minutes(raw=0.1),
    params:
        cohort=table_settings(),
        options=view_options,
        new=is_new,
        code=code("check_cohort"),
    script:
        "../../scripts/check_cohort.py"


# A few columns in a file of their own, so that a change to other columns reruns no fit.
rule sheet_part:
    input:
        tables=table_files,
        alignment=rules.align.output[0],
        checked=ancient(rules.check_cohort.output.views),
    output:
        "results/{cohort}/work/{part,labels|covariates}.tsv",
    log:
        "logs/{cohort}/{part}.log",
    conda:
        table_environment
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        cohort=table_settings(),
        code=code("sheet_part"),
    script:
        "../../scripts/sheet_part.py"


rule check:
    input:
        [f"results/{cohort}/qc/overview.txt" for name in ANALYSED for cohort in cohorts(name)],
    output:
        temp(touch("results/.checked")),
    log:
        "logs/check.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        "cat {input:q} | tee {log:q}"
