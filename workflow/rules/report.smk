rule draw_figure:
    """Draw a figure from the table of its name."""
    input:
        table="results/{study}/tables/{figure}.csv",
    output:
        multiext("reports/{study}/figures/{figure}", ".pdf", ".png", ".svg"),
    log:
        "results/{study}/logs/draw_figure/{figure}.log",
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("draw_figure"),
    params:
        code=fingerprint("draw_figure"),
    script:
        "../scripts/draw_figure.py"


rule write_report:
    """Write the page, and the summary that a run ends with."""
    input:
        manifest="results/{study}/manifest.json",
        records="results/{study}/records.jsonl",
        tables=[*rules.partition_items.output, *rules.tabulate_scores.output],
        figures=multiext("reports/{study}/figures/partition", ".pdf", ".png", ".svg"),
    output:
        page="reports/{study}/index.html",
        summary="reports/{study}/summary.txt",
    log:
        "results/{study}/logs/write_report.log",
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("write_report"),
    params:
        code=fingerprint("write_report"),
    script:
        "../scripts/write_report.py"
