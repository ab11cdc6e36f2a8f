rule check:
    input:
        PLAN.targets["check"],
    log:
        "logs/check.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    shell:
        "cat {input:q} | tee {log:q}"


rule paper:
    input:
        PLAN.targets["paper"],


rule paper_gssl:
    input:
        PLAN.targets["paper_gssl"],


rule paper_fhclust:
    input:
        PLAN.targets["paper_fhclust"],
