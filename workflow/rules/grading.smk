rule judge_replies:
    """Ask the judge about a shard's replies, where their grader needs one."""
    input:
        chosen=plan.subsets("items.jsonl"),
        references=plan.subsets("references.jsonl"),
        attempts=lambda w: plan.attempts([w.shard]),
        model=lambda w: plan.installation("judge"),
    output:
        verdicts=f"{plan.results}/verdicts/{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/judge_replies/{{shard}}.log",
    conda:
        "../../envs/core.yaml"
    threads: lambda w: machine.threads(plan.model("judge"))
    resources:
        **machine.resources("judge_replies", lambda w: plan.model("judge")),
    params:
        job=lambda w: plan.judge_job(),
        code=fingerprint("judge_replies"),
    script:
        "../scripts/judge_replies.py"


rule grade_replies:
    """Score every reply. No model is called."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        references=plan.subsets("references.jsonl"),
        attempts=plan.attempts(plan.shards),
        verdicts=plan.verdicts(),
    output:
        scores=f"{plan.results}/items.csv",
        records=f"{plan.results}/records.jsonl",
    log:
        f"{plan.results}/logs/grade_replies.log",
    conda:
        "../../envs/grade.yaml"
    resources:
        **machine.resources("grade_replies"),
    params:
        methods=list(plan.methods),
        code=fingerprint("grade_replies"),
    script:
        "../scripts/grade_replies.py"


rule write_manifest:
    """Record what was run, with what, and where."""
    input:
        records=rules.grade_replies.output.records,
        censuses=plan.subsets("census.json"),
        models=list(plan.installations().values()),
        ocr=plan.ocr(*plan.methods),
    output:
        manifest=f"{plan.results}/manifest.json",
    log:
        f"{plan.results}/logs/write_manifest.log",
    conda:
        "../../envs/grade.yaml"
    resources:
        **machine.resources("write_manifest"),
    params:
        setup=plan.setup(),
        installations=plan.installations(),
        code=fingerprint("write_manifest"),
    script:
        "../scripts/write_manifest.py"
