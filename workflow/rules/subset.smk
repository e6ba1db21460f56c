rule subset_items:
    """Choose the items, store their images, and set their keys and descriptions apart."""
    input:
        source=rules.download_benchmark.output.source,
        settings=settings(
            "subset_items",
            lambda w: jobs.benchmark(w.benchmark),
            uses=lambda w: plan.benchmark_functions(w.benchmark),
            is_intact=jobs.has_images_of,
        ),
    output:
        chosen=f"{plan.data}/subsets/{{benchmark}}/items.jsonl",
        references=f"{plan.data}/subsets/{{benchmark}}/references.jsonl",
        descriptions=f"{plan.data}/subsets/{{benchmark}}/descriptions.jsonl",
        census=f"{plan.data}/subsets/{{benchmark}}/census.json",
        ready_made=f"{plan.data}/subsets/{{benchmark}}/ready_made.jsonl",
    log:
        f"{plan.results}/logs/subset_items/{{benchmark}}.log",
    localrule: machine.is_local("subset_items")
    conda:
        "../../envs/data.yaml"
    resources:
        **machine.resources("subset_items"),
    script:
        "../scripts/subset_items.py"
