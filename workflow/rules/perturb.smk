rule perturb_images:
    """Put every item under every perturbation, and record what became of it."""
    input:
        chosen=plan.subsets("items.jsonl"),
        references=plan.subsets("references.jsonl"),
        ready_made=plan.subsets("ready_made.jsonl"),
        descriptions=plan.descriptions(*plan.methods),
        settings=settings("perturb_images", jobs.perturb_job(), is_intact=jobs.has_images_of),
    output:
        perturbed=f"{plan.data}/items.jsonl",
        references=f"{plan.data}/references.jsonl",
        variants=f"{plan.results}/variants.jsonl",
    log:
        f"{plan.results}/logs/perturb_images.log",
    localrule: machine.is_local("perturb_images")
    conda:
        "../../envs/data.yaml"
    threads: machine.threads(computes=plan.is_perturbed)
    resources:
        **machine.resources("perturb_images"),
    script:
        "../scripts/perturb_images.py"
