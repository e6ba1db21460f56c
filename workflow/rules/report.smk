exhibits = figures(plan.study.name, *plan.topics) + latex(plan.study.name, *plan.topics)


rule write_report:
    """Write the page with its item browser, and the summary that a run ends with."""
    input:
        manifest=rules.write_manifest.output.manifest,
        records=rules.grade_replies.output.records,
        tables=tables(plan.study.name, *plan.topics),
        # It only links to these, so under `all` a new style leaves it alone. Asked for by name
        # or by a user's rule, it brings them along.
        linked=exhibits if is_module or f"{plan.reports}/index.html" in command.targets() else [],
    output:
        page=f"{plan.reports}/index.html",
        summary=f"{plan.reports}/summary.txt",
    log:
        f"{plan.results}/logs/write_report.log",
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("write_report"),
    params:
        images=str(IMAGES),
        code=fingerprint("write_report"),
    script:
        "../scripts/write_report.py"


rule export_items:
    """For a benchmark's authors: the items that need vision, as ids and as an item file."""
    input:
        manifest=rules.write_manifest.output.manifest,
        tables=tables(plan.study.name, "profile"),
        chosen=plan.subsets("items.jsonl"),
        references=plan.subsets("references.jsonl"),
    output:
        folder=directory(f"{plan.reports}/needs_vision"),
    log:
        f"{plan.results}/logs/export_items.log",
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("export_items"),
    params:
        images=str(IMAGES),
        code=fingerprint("export_items"),
    script:
        "../scripts/export_items.py"


rule pack_bundle:
    """Pack the run for artifact review."""
    input:
        manifest=rules.write_manifest.output.manifest,
        records=rules.grade_replies.output.records,
        references=rules.perturb_images.output.references,
        kept=[
            rules.grade_replies.output.scores,
            *tables(plan.study.name, *plan.topics),
            *plan.read_by(*plan.topics),
        ],
    output:
        bundle=f"{plan.reports}/{{bundle}}.zip",
    log:
        f"{plan.results}/logs/pack_bundle/{{bundle}}.log",
    wildcard_constraints:
        bundle="bundle|bundle-with-images",
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("pack_bundle"),
    params:
        images=lambda w: str(IMAGES) if w.bundle == "bundle-with-images" else None,
        code=fingerprint("pack_bundle"),
    script:
        "../scripts/pack_bundle.py"
