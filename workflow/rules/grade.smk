from vst.pipeline.fingerprint import grading_functions


rule grade_with_judge:
    """Ask the judge about a shard's replies, where a grader or a label needs one."""
    input:
        chosen=plan.subsets("items.jsonl"),
        perturbed=rules.perturb_images.output.perturbed,
        references=rules.perturb_images.output.references,
        attempts=lambda w: plan.attempts([w.shard]),
        model=plan.installed("judge"),
        settings=settings("grade_with_judge", lambda w: jobs.judge_job(), uses=grading_functions()),
    output:
        verdicts=f"{plan.results}/verdicts/{{shard}}.jsonl",
        remarks=f"{plan.results}/remarks/{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/grade_with_judge/{{shard}}.log",
    conda:
        "../../envs/core.yaml"
    threads: machine.threads(plan.placement("judge"))
    resources:
        **machine.resources("judge_replies", lambda w: plan.placement("judge")),
    script:
        "../scripts/grade_with_judge.py"


rule grade_with_further_judge:
    """Ask another model for some of the judge's labels, so that the two can be compared."""
    input:
        chosen=plan.subsets("items.jsonl"),
        perturbed=rules.perturb_images.output.perturbed,
        references=rules.perturb_images.output.references,
        attempts=lambda w: plan.attempts([w.shard]),
        model=lambda w: plan.installed(w.model),
        settings=settings(
            "grade_with_further_judge",
            lambda w: jobs.judge_job(w.model),
            uses=grading_functions(),
            script="grade_with_judge.py",
        ),
    output:
        verdicts=f"{plan.results}/verdicts/{{model}}/{{shard}}.jsonl",
        remarks=f"{plan.results}/remarks/{{model}}/{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/grade_with_further_judge/{{model}}-{{shard}}.log",
    conda:
        "../../envs/core.yaml"
    threads: lambda w: machine.threads(plan.placement(w.model))
    resources:
        **machine.resources("judge_replies", lambda w: plan.placement(w.model)),
    script:
        "../scripts/grade_with_judge.py"


rule grade_round_with_judge:
    """Ask the judge about a shard's replies in one round."""
    input:
        chosen=plan.subsets("items.jsonl"),
        perturbed=rules.perturb_images.output.perturbed,
        references=rules.perturb_images.output.references,
        attempts=lambda w: plan.attempts([w.shard], [w.round]),
        model=plan.installed("judge"),
        settings=settings(
            "grade_round_with_judge",
            lambda w: jobs.judge_job(),
            uses=grading_functions(),
            script="grade_with_judge.py",
        ),
    output:
        verdicts=f"{plan.results}/verdicts/{{round}}-{{shard}}.jsonl",
        remarks=f"{plan.results}/remarks/{{round}}-{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/grade_round_with_judge/{{round}}-{{shard}}.log",
    conda:
        "../../envs/core.yaml"
    threads: machine.threads(plan.placement("judge"))
    resources:
        **machine.resources("judge_replies", lambda w: plan.placement("judge")),
    script:
        "../scripts/grade_with_judge.py"


rule grade_before_round:
    """List the attempts that a round must ask, and the evidence for them. No key is in a list."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        references=rules.perturb_images.output.references,
        attempts=lambda w: plan.attempts(
            plan.shards, plan.deciding_rounds(w.round), plan.schedule.deciding(w.round)
        ),
        verdicts=lambda w: plan.judged("verdicts", plan.deciding_rounds(w.round)),
        settings=settings("grade_before_round", jobs.round_grading(), uses=grading_functions()),
    output:
        open=f"{plan.data}/rounds/{{round}}/open.jsonl",
        needed=f"{plan.data}/rounds/{{round}}/needed.jsonl",
    log:
        f"{plan.results}/logs/grade_before_round/{{round}}.log",
    localrule: machine.is_local("grade_replies")
    conda:
        plan.grading_environment()
    resources:
        **machine.resources("grade_replies"),
    script:
        "../scripts/grade_before_round.py"


rule grade_replies:
    """Score and label every reply. No model is called."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        references=rules.perturb_images.output.references,
        attempts=plan.attempts(plan.shards, plan.every_round),
        verdicts=plan.judged("verdicts", plan.every_round),
        remarks=plan.remarks(),
        settings=settings("grade_replies", jobs.grading(), uses=grading_functions()),
    output:
        scores=f"{plan.results}/items.csv",
        records=f"{plan.results}/records.jsonl",
    log:
        f"{plan.results}/logs/grade_replies.log",
    localrule: machine.is_local("grade_replies")
    conda:
        plan.grading_environment()
    resources:
        **machine.resources("grade_replies"),
    script:
        "../scripts/grade_replies.py"


rule grade_manifest:
    """Record what was run and graded, with what, and where."""
    input:
        records=rules.grade_replies.output.records,
        censuses=plan.subsets("census.json"),
        models=plan.installed(*plan.models),
        ocr=plan.ocr(*plan.methods),
        settings=settings("grade_manifest", jobs.manifest()),
    output:
        manifest=f"{plan.results}/manifest.json",
    log:
        f"{plan.results}/logs/grade_manifest.log",
    localrule: machine.is_local("write_manifest")
    conda:
        plan.grading_environment()
    resources:
        **machine.resources("write_manifest"),
    script:
        "../scripts/grade_manifest.py"
