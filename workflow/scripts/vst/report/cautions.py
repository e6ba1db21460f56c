"""What a reader must know before trusting the numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator

from vst.analysis.tool_use import NO_CALL
from vst.manifest import Manifest
from vst.records import CHAIN, Node, Result
from vst.report.wording import Tables, count, subset_name

FEW_IMAGES = 30
NOTABLE_SHARE = 0.05
REMEDIES = {
    "unparsed": "held no single answer",
    "truncated": "ran out of tokens (raise max_tokens)",
    "abstained": "were declined",
}


def cautions(manifest: Manifest, tables: Tables, results: Iterable[Result]) -> list[str]:
    return [
        *_small_subsets(manifest),
        *_missing_paths(manifest),
        *_lost_answers(tables),
        *_idle_agents(tables),
        *_doubted_results(results),
        *_greedy_reasoner(manifest),
    ]


def _small_subsets(manifest: Manifest) -> Iterator[str]:
    for name, census in manifest.benchmarks.items():
        if census["images"] < FEW_IMAGES:
            items, images = count(census["items"], "item"), count(census["images"], "image")
            yield f"{name} has {items} on {images}: too small for conclusions."


def _missing_paths(manifest: Manifest) -> Iterator[str]:
    if missing := [path for path in CHAIN if path not in manifest.descriptions]:
        yield f"Not run, and so left out of the partition: {', '.join(missing)}."


def _lost_answers(tables: Tables) -> Iterator[str]:
    for subset, rows in tables["matrix"].groupby(["benchmark", "perturbation"], sort=False):
        name = subset_name(*subset)
        if failed := [f"{row.method} {row.error}" for row in rows.itertuples() if row.error]:
            yield (
                f"{name}: items with an error ({', '.join(failed)}) are left out of every method, "
                f"which leaves {rows['n'].iloc[0]}."
            )
        for status, meaning in REMEDIES.items():
            often = rows[rows[status] >= (NOTABLE_SHARE * rows["n"]).clip(lower=1)]
            if not often.empty:
                shares = ", ".join(f"{r.method} {r[status]} of {r.n}" for _, r in often.iterrows())
                yield f"{name}: replies that {meaning} score 0: {shares}."


def _idle_agents(tables: Tables) -> Iterator[str]:
    for (*subset, method), rows in tables["tool_use"].groupby(
        ["benchmark", "perturbation", "method"], sort=False
    ):
        calls = rows[~rows["tool"].isin([NO_CALL, "terminate"])]
        if calls["calls"].sum() == calls["wasted"].sum():
            yield (
                f"{subset_name(*subset)}: the {method} agent never called a tool, or never "
                "validly, so its score says nothing of what tools would add."
            )


def _doubted_results(results: Iterable[Result]) -> Iterator[str]:
    flags: Counter[tuple[str, str]] = Counter()
    faults: Counter[tuple[str, str, str]] = Counter()
    for result in results:
        if not result.placebo:
            flags.update((result.benchmark, flag) for flag in result.flags)
        found = {fault for node in result.nodes if (fault := _evidence_fault(node))}
        faults.update((result.benchmark, result.method, fault) for fault in sorted(found))
    for (benchmark, flag), times in flags.items():
        yield f"{benchmark}: the grader flagged {count(times, 'answer')} as {flag}."
    for (benchmark, method, fault), times in faults.items():
        yield f"{benchmark}: on {count(times, 'item')} of {method}, {fault}."


def _evidence_fault(node: Node) -> str | None:
    """Name what makes a path look weaker than it is, through no fault of the image."""
    if "tool_error" in node.quality_reasons:
        return "a tool crashed (see the job's log)"
    if "vlm" in node.tags and not node.claim:
        return "the VLM gave no description (if it thinks, raise evidence.caption_tokens)"
    if "truncated" in node.quality_reasons:
        return "the description was cut short at its token budget"
    return None


def _greedy_reasoner(manifest: Manifest) -> Iterator[str]:
    chain = [m for m in manifest.study["methods"] if not m["label"] and m["method"] in CHAIN]
    key = (chain[0]["reasoner"] or "reasoner") if chain else None
    if key and manifest.study["models"][key]["temperature"] == 0:
        yield (
            "The reasoner decodes greedily, so its blind guesses repeat from path to path, "
            "and another seed would show no spread."
        )
