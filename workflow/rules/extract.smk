rule extract_text:
    """Read every image by OCR once, for all the paths that use tools."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        weights=plan.ocr_weights(),
        settings=settings("extract_text", jobs.tool_job()),
    output:
        engine=f"{plan.data}/ocr.txt",
    log:
        f"{plan.results}/logs/extract_text.log",
    localrule: machine.is_local("read_images")
    conda:
        f"../../envs/{plan.study.ocr}.yaml"
    threads: machine.threads(computes=True) - machine.shared_cores
    resources:
        **machine.resources("read_images"),
        shared_cores=machine.shared_cores,
    script:
        "../scripts/extract_text.py"


rule extract_evidence:
    """Gather one path's evidence on a shard's items."""
    input:
        perturbed=rules.perturb_images.output.perturbed,
        prepared=lambda w: plan.method_inputs(w.label),
        needed=lambda w: plan.needed(w.label),
        settings=settings(
            "extract_evidence",
            lambda w: jobs.method_job(w.label, w.shard),
            uses=lambda w: plan.method_functions(w.label),
        ),
    output:
        attempts=f"{plan.results}/evidence/{{label}}/{{shard}}.jsonl",
    log:
        f"{plan.results}/logs/extract_evidence/{{label}}-{{shard}}.log",
    conda:
        lambda w: plan.method_environment(w.label)
    threads: lambda w: machine.threads(plan.method_placement(w.label), plan.computes(w.label))
    resources:
        **machine.resources("extract_evidence", lambda w: plan.method_placement(w.label)),
    script:
        "../scripts/extract_evidence.py"
