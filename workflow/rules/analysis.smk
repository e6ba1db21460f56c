rule partition_items:
    """Give each item to the first path that solves it."""
    input:
        scores="results/{study}/items.csv",
    output:
        partition="results/{study}/tables/partition.csv",
        first_success="results/{study}/tables/first_success.csv",
        categories="results/{study}/tables/categories.csv",
    log:
        "results/{study}/logs/partition_items.log",
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("partition_items"),
    params:
        code=fingerprint("partition_items"),
    script:
        "../scripts/partition_items.py"


rule tabulate_scores:
    """Tabulate scores, tokens and tool calls by benchmark and method."""
    input:
        scores="results/{study}/items.csv",
        records="results/{study}/records.jsonl",
    output:
        matrix="results/{study}/tables/matrix.csv",
        ocrbench_v2="results/{study}/tables/ocrbench_v2.csv",
        tokens="results/{study}/tables/tokens.csv",
        tool_use="results/{study}/tables/tool_use.csv",
    log:
        "results/{study}/logs/tabulate_scores.log",
    conda:
        "../../envs/plot.yaml"
    resources:
        **machine.resources("tabulate_scores"),
    params:
        code=fingerprint("tabulate_scores"),
    script:
        "../scripts/tabulate_scores.py"
