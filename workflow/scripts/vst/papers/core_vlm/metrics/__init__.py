"""Text metrics of open answers against their references. This module picks the texts.

`overlap` and `bertscore` compute the metrics, `measures` adds intervals and tests, and `report`
and `actors` have the tables and figures.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from vst.answers.cue import CUE, after_cue
from vst.answers.explained import read_explained
from vst.answers.thinking import split
from vst.grading import all_graders
from vst.records import Record, Reply, Result
from vst.storage.hashing import digest

FIRST, FINAL = "first", "final"  # a loop's first answers, and those that it returned
TITLES = {
    "exact_match": "Exact match",
    "bleu1": "BLEU-1",
    "bleu4": "BLEU-4",
    "rouge_l": "ROUGE-L",
    "bertscore_f1": "BERTScore",
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1",
}


class Pair(NamedTuple):
    answer: str
    references: tuple[str, ...]

    @property
    def key(self) -> str:
        return digest(self.answer, self.references)[:24]


class BertScores(Record):
    """The file that the rule `score_with_bert` writes for the tables."""

    settings: str
    f1: dict[str, float]  # by `Pair.key`


def is_open(result: Result) -> bool:
    """Tell whether the metrics apply. They do not to multiple choice, or to a placebo."""
    return bool(result.answer) and not result.options and not result.placebo


def final_pair(result: Result) -> Pair:
    """An unfinished reply counts as empty, as it does for the graders."""
    is_cut = result.status in ("truncated", "abstained")
    return _pair("" if is_cut else result.response, result)


def first_pair(result: Result) -> Pair | None:
    """Return the first answer of a method that revises, and None for other methods."""
    first = result.details.get("first_answer")
    return _pair(first, result) if isinstance(first, str) else None


def _pair(response: str, result: Result) -> Pair:
    """Take the answer out of the reply, in the same way for every method."""
    text = split(Reply(content=response)).answer
    grader = all_graders().get(result.grader)
    if grader and grader.answer_form == "explained" and (explained := read_explained(text)):
        return Pair(explained.answer, result.answer)
    is_cue_wanted = any(map(CUE.search, result.answer))  # as in the transcript of a worksheet
    return Pair(text if is_cue_wanted else after_cue(text), result.answer)


def pairs_of(results: Iterable[Result], benchmarks: Collection[str]) -> set[Pair]:
    return {
        pair
        for result in results
        if result.benchmark in benchmarks and is_open(result)
        for pair in (final_pair(result), first_pair(result))
        if pair
    }
