rule provenance:
    output:
        "results/provenance/jobs.tsv",
    shell:
        "touch {output}"
