"""The cautions that any run can have, and a way to write one from a table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import pandas as pd

from vst.answers.thinking import LONGEST_ANSWER, TOO_LONG
from vst.records import TOOL_ERROR, Result
from vst.results.outcome import Outcome
from vst.wording import count, listing, subset_name

REMEDIES = {"equal_only_as_numbers": " (they score 0, but the grader `equal` would accept them)"}


def caution_where(
    caution: str, table: pd.DataFrame, find: Callable[[pd.DataFrame], str]
) -> Iterator[str]:
    """Yield the caution followed by its cases, or nothing if there are none.

    `find` describes the cases in the rows of one benchmark and perturbation, or returns "". For
    each benchmark, only the first perturbation with cases is described. The others are named.
    """
    cases = []
    for benchmark, rows in table.groupby("benchmark", sort=False):
        found = {name: find(part) for name, part in rows.groupby("perturbation", sort=False)}
        if affected := [name for name, case in found.items() if case]:
            first, *others = affected
            is_all = len(affected) == len(found) > 2
            names = "every other perturbation" if is_all else listing(others)
            likewise = f", and likewise under {names}" if others else ""
            cases.append(f"{found[first]} in {subset_name(benchmark, first)}{likewise}")
    if cases:
        yield f"{caution}: {'; '.join(cases)}."


def skipped_labels(outcome: Outcome) -> Iterator[str]:
    if outcome.manifest and outcome.manifest.unlabelled:
        yield (
            "These labels were left out, as the study has no model named judge: "
            f"{listing(outcome.manifest.unlabelled)}. No score depends on them."
        )


class RecordProblems:
    """Counts the problems that only the records show, such as a tool that crashed."""

    def __init__(self) -> None:
        # The number of replies, by problem, benchmark and method.
        self._replies: dict[str, dict[str, Counter[str]]] = defaultdict(
            lambda: defaultdict(Counter)
        )

    def note(self, result: Result) -> None:
        if not result.placebo:
            for problem in dict.fromkeys(_problems(result)):
                self._replies[problem][result.benchmark][result.method] += 1

    def cautions(self, outcome: Outcome) -> Iterator[str]:
        for problem, benchmarks in self._replies.items():
            cases = [f"{_times(by, outcome)} in {name}" for name, by in benchmarks.items()]
            yield f"{problem}: {'; '.join(cases)}."


def _times(methods: Counter[str], outcome: Outcome) -> str:
    return ", ".join(
        f"{outcome.method_name(method)} {count(times, 'time')}" for method, times in methods.items()
    )


def _problems(result: Result) -> Iterator[str]:
    for flag in result.flags:
        yield f"The grader flagged answers as {flag}{REMEDIES.get(flag, '')}"
    # These make a path look weaker than it is.
    for node in result.nodes:
        if TOOL_ERROR in node.quality_reasons:
            yield f"The tool {node.tool} crashed (see the job's log)"
        elif "vlm" in node.tags and not node.claim:
            yield "The VLM gave no description (if it thinks, raise evidence.caption_tokens)"
        elif "truncated" in node.quality_reasons:
            yield "The description was cut short at its token budget"
    purposes = [step.purpose for step in result.steps]
    if "ask" in purposes and "reasoner" in purposes and not result.nodes:
        yield "A path asked a model, but called no `add_evidence`"
    if result.rule == TOO_LONG:
        yield (
            f"Replies of over {LONGEST_ANSWER:,} characters are most likely loops. They are not "
            "read, and both their scores are 0"
        )
