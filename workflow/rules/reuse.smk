include: "functions/reuse.smk"


rule classifier_model:
    input:
        unpack(model_inputs),
        sheet="results/{dataset}/work/labels.tsv",
    output:
        "results/{dataset}/classify/gssl/model.npz",
    log:
        "logs/{dataset}/classify/gssl/model.log",
    wildcard_constraints:
        dataset=TRAINED_HERE,
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=10, samples=40_000),
        runtime=minutes(cells=0.1),
    params:
        design=study_design(),
        code=code("classifier_model"),
    script:
        "../../scripts/classifier_model.py"


rule subtype_model:
    input:
        unpack(model_inputs),
        clusters="results/{dataset}/subtype/{method}/clusters.tsv",
    output:
        "results/{dataset}/subtype/{method}/model.npz",
    log:
        "logs/{dataset}/subtype/{method}/model.log",
    wildcard_constraints:
        dataset=TRAINED_HERE,
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=memory(cells=10, samples=40_000),
        runtime=minutes(cells=0.1),
    params:
        seed=SEED,
        code=code("subtype_model"),
    script:
        "../../scripts/subtype_model.py"


rule classify_new_samples:
    input:
        unpack(unseen_inputs(new=True)),
        model=rules.classifier_model.output[0],
    output:
        "results/{dataset}/new_samples/classify/predictions.tsv",
    log:
        "logs/{dataset}/new_samples/classify.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=unseen_memory,
        runtime=minutes(raw=0.5),
    params:
        options=unseen_options(new=True),
        code=code("apply_model"),
    script:
        "../../scripts/apply_model.py"


rule assign_new_samples:
    input:
        unpack(unseen_inputs(new=True)),
        model=rules.subtype_model.output[0],
    output:
        "results/{dataset}/new_samples/subtype/{method}/clusters.tsv",
    log:
        "logs/{dataset}/new_samples/subtype/{method}/clusters.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=unseen_memory,
        runtime=minutes(raw=0.5),
    params:
        options=unseen_options(new=True),
        code=code("assign_subtypes"),
    script:
        "../../scripts/assign_subtypes.py"


rule apply_saved_model:
    input:
        unpack(unseen_inputs(new=False)),
        model=lambda wildcards: available(setting("model")(wildcards)),
    output:
        "results/{dataset}/predictions.tsv",
    log:
        "logs/{dataset}/predictions.log",
    conda:
        "../../envs/analysis.yaml"
    threads: job_threads
    resources:
        mem_mb=unseen_memory,
        runtime=minutes(raw=0.5),
    params:
        model=setting("model"),
        stamps=lambda wildcards: stamps(setting("model")(wildcards)),
        options=unseen_options(new=False),
        code=code("apply_model"),
    script:
        "../../scripts/apply_model.py"
