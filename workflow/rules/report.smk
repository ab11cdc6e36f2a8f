report: "../report/workflow.rst"


rule dataset_report:
    input:
        tables=lambda wildcards: dataset_targets(wildcards.dataset),
        versions="results/provenance/versions.tsv",
    output:
        figures=captioned(
            directory("results/{dataset}/figures"), "figure", "{dataset}", patterns=["{name}.svg"]
        ),
        page="results/{dataset}/report.html",
    log:
        "logs/{dataset}/report.log",
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(samples=5e3),
        runtime=minutes(),
    params:
        config=lambda wildcards: report_config([wildcards.dataset]),
        code=code("dataset_report", "omigraph.report.templates"),
    script:
        "../../scripts/dataset_report.py"


rule report_page:
    input:
        tables=lambda wildcards: [path for name in ANALYSED for path in dataset_targets(name)],
        figures=expand("results/{dataset}/figures", dataset=ANALYSED),
        versions="results/provenance/versions.tsv",
    output:
        page=captioned("results/report.html", "page"),
        headlines="results/summary/headlines.txt",
    log:
        "logs/report.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    threads: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    params:
        config=report_config(ANALYSED),
        code=code("report_page", "omigraph.report.templates"),
    script:
        "../../scripts/report_page.py"
