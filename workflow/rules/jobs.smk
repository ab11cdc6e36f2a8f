# A rule for each job of the plan. omigraph/pipeline/plans says what they are.
from omigraph.pipeline.captions import caption

for step in PLAN.steps.values():

    rule:
        name:
            step.name
        input:
            step.inputs,
            # Only a job that is to run waits, so that checking again reruns nothing else.
            ancient(step.gate) if step.done else step.gate,
        output:
            [report(path, **caption(path)) if caption(path) else path for path in step.outputs],
            [
                (
                    report(
                        directory(path), patterns=["{name}.svg"], **caption(path, step.job.cohort)
                    )
                    if name == "figures"
                    else directory(path)
                )
                for name, path in step.drafts.items()
            ],
            step.receipt,
        log:
            step.log,
        localrule: step.job.local
        conda:
            step.environment
        threads: step.threads
        resources:
            mem_mb=step.memory_mb,
            runtime=step.minutes,
        params:
            # As a function, since Snakemake would take the braces in a text for wildcards.
            call=lambda wildcards, step=step: step.call,
            library=str(PACKAGE.parent),
        script:
            "../../scripts/job.py"
