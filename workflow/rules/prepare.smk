rule prepare:
    """Fetch all that needs a network: environments, data and weights."""
    input:
        plan.subsets("items.jsonl"),
        plan.installed(*plan.models),
        ocr_weights(plan),
        environments(plan),


rule create_environment:
    """Snakemake makes an environment only for a job that uses it."""
    output:
        "data/environments/{name}.txt",
    log:
        "data/environments/{name}.log",
    conda:
        lambda w: later_environments(plan)[w.name]
    resources:
        **machine.resources("create_environment"),
    shell:
        "echo $CONDA_PREFIX > {output:q} 2> {log:q}"


rule install_ocr:
    """Fetch the OCR engine's weights, by opening it."""
    output:
        engine="data/ocr/{engine}.txt",
    log:
        "data/ocr/{engine}.log",
    conda:
        "../../envs/{engine}.yaml"
    resources:
        **machine.resources("install_ocr"),
    params:
        folder=own_weights(),
    script:
        "../scripts/install_ocr.py"
