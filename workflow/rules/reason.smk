rule reason_from_evidence:
    """Let the reasoner answer a shard's items from the evidence of every path and placebo."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        evidence=lambda w: plan.evidence(w.model, w.shard),
        descriptions=lambda w: plan.descriptions(*plan.paths(w.model)),
        model=lambda w: plan.installed(w.model),
        settings=settings("reason_from_evidence", lambda w: jobs.reasoner_job(w.model, w.shard)),
    output:
        attempts=f"{plan.results}/reasoned/{{model}}/{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/reason_from_evidence/{{model}}-{{shard}}.log",
    conda:
        "../../envs/core.yaml"
    threads: lambda w: machine.threads(plan.placement(w.model))
    resources:
        **machine.resources("ask_reasoner", lambda w: plan.placement(w.model)),
    script:
        "../scripts/reason_from_evidence.py"


rule reason_in_round:
    """Let the reasoner answer what is still open of one path, or of one repeat."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        open=f"{plan.data}/rounds/{{round}}/open.jsonl",
        evidence=lambda w: plan.evidence(w.model, w.shard, w.round),
        descriptions=lambda w: plan.descriptions(*plan.paths(w.model, w.round)),
        model=lambda w: plan.installed(w.model),
        settings=settings("reason_in_round", lambda w: jobs.reasoner_job(w.model, w.shard, w.round)),
    output:
        attempts=f"{plan.results}/reasoned/{{model}}/{{round}}-{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/reason_in_round/{{model}}-{{round}}-{{shard}}.log",
    conda:
        "../../envs/core.yaml"
    threads: lambda w: machine.threads(plan.placement(w.model))
    resources:
        **machine.resources("ask_reasoner", lambda w: plan.placement(w.model)),
    script:
        "../scripts/reason_in_round.py"


rule reason_directly:
    """Let a method that needs no reasoner answer a shard's items."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        prepared=lambda w: plan.method_inputs(w.label),
        predecessor=lambda w: plan.predecessor(w.label, w.shard),
        settings=settings(
            "reason_directly",
            lambda w: jobs.method_job(w.label, w.shard),
            uses=lambda w: plan.method_functions(w.label),
        ),
    output:
        attempts=f"{plan.results}/answers/{{label}}/{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/reason_directly/{{label}}-{{shard}}.log",
    conda:
        lambda w: plan.method_environment(w.label)
    threads: lambda w: machine.threads(plan.method_placement(w.label), plan.computes(w.label))
    resources:
        **machine.resources("answer_directly", lambda w: plan.method_placement(w.label)),
    script:
        "../scripts/reason_directly.py"
