from vst.pipeline.fingerprint import bundle_fingerprint

exhibits = figures(plan.study.name, *plan.topics) + latex(plan.study.name, *plan.topics)
further_topics = [topic for topic in plan.topics if topic not in constant_topics]


if further_topics:

    rule report_tables:
        """Compute the tables that only some studies have."""
        input:
            scores=rules.grade_replies.output.scores,
            records=rules.grade_replies.output.records,
            manifest=rules.grade_manifest.output.manifest,
            further=plan.read_by(*further_topics),
            settings=settings(
                "report_tables",
                {"topics": further_topics},
                uses=topic_functions(*further_topics),
            ),
        output:
            tables(plan.study.name, *further_topics),
        log:
            f"{plan.results}/logs/report_tables.log",
        localrule: machine.is_local("tabulate")
        conda:
            "../../envs/plot.yaml"
        resources:
            **machine.resources("tabulate"),
        script:
            "../scripts/report_tables.py"


# Without this rule, redraw.smk makes only the figures and tables that were asked for.
if launch.wants_all_exhibits:

    rule report_exhibits:
        """Make all figures and LaTeX tables in one job, as starting takes longer than drawing."""
        input:
            manifest=rules.grade_manifest.output.manifest,
            tables=tables(plan.study.name, *plan.topics),
            settings=settings(
                "report_exhibits",
                {"images": str(IMAGES), "topics": plan.topics, "folder": plan.reports},
                uses=topic_functions(*plan.topics),
            ),
        output:
            exhibits,
        log:
            f"{plan.results}/logs/report_exhibits.log",
        localrule: machine.is_local("draw_figure")
        conda:
            "../../envs/plot.yaml"
        threads: machine.drawing_threads() - machine.shared_cores
        resources:
            **machine.resources("draw_figure"),
            shared_cores=machine.shared_cores,
        script:
            "../scripts/report_exhibits.py"


rule report_page:
    """Write the page with its item browser, and the summary that a run ends with."""
    input:
        manifest=rules.grade_manifest.output.manifest,
        records=rules.grade_replies.output.records,
        tables=tables(plan.study.name, *plan.topics),
        # The page only links to these, so under `all` it need not wait for them.
        linked=exhibits if launch.wants_page else [],
        settings=settings(
            "report_page", {"images": str(IMAGES)}, uses=topic_functions(*plan.topics)
        ),
    output:
        page=f"{plan.reports}/index.html",
        summary=f"{plan.reports}/summary.txt",
    log:
        f"{plan.results}/logs/report_page.log",
    localrule: machine.is_local("write_report")
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("write_report"),
    script:
        "../scripts/report_page.py"


rule report_dropped_items:
    """List the items that the verdicts drop, with a paragraph that says how."""
    input:
        manifest=rules.grade_manifest.output.manifest,
        tables=rules.partition.output,
        settings=settings("report_dropped_items"),
    output:
        cuts=f"{plan.data}/dropped.jsonl",
    log:
        f"{plan.results}/logs/report_dropped_items.log",
    localrule: machine.is_local("report_dropped_items")
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("report_dropped_items"),
    script:
        "../scripts/report_dropped_items.py"


rule report_needs_vision:
    """For a benchmark's authors: the items that need vision, as ids and as an item file."""
    input:
        cuts=rules.report_dropped_items.output.cuts,
        chosen=plan.subsets("items.jsonl"),
        references=plan.subsets("references.jsonl"),
        descriptions=plan.subsets("descriptions.jsonl"),
        settings=settings(
            "report_needs_vision",
            lambda w: {
                "images": str(IMAGES),
                "benchmarks": list(map(jobs.benchmark, plan.study.benchmarks)),
            },
        ),
    output:
        folder=directory(f"{plan.reports}/needs_vision"),
    log:
        f"{plan.results}/logs/report_needs_vision.log",
    localrule: machine.is_local("export_items")
    conda:
        "../../envs/data.yaml"
    resources:
        **machine.resources("export_items"),
    script:
        "../scripts/report_needs_vision.py"


rule report_bundle:
    """Pack the run for artifact review."""
    input:
        manifest=rules.grade_manifest.output.manifest,
        records=rules.grade_replies.output.records,
        references=rules.perturb_images.output.references,
        kept=[
            rules.grade_replies.output.scores,
            *tables(plan.study.name, *plan.topics),
            *plan.read_by(*plan.topics),
        ],
        settings=settings(
            "report_bundle",
            lambda w: {
                "images": str(IMAGES) if w.bundle == "bundle-with-images" else None,
                "code": bundle_fingerprint(),
            },
            uses=topic_functions(*plan.topics),
        ),
    output:
        bundle=f"{plan.reports}/{{bundle}}.zip",
    log:
        f"{plan.results}/logs/report_bundle/{{bundle}}.log",
    wildcard_constraints:
        bundle="bundle|bundle-with-images",
    localrule: machine.is_local("pack_bundle")
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("pack_bundle"),
    script:
        "../scripts/report_bundle.py"
