"""The measures behind each name in a benchmark's `metrics`, with intervals and paired tests.

Every value is in points of 100. `rows` hold each answer's value or counts in `column`.
"""

from collections.abc import Callable, ItemsView, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

import numpy as np
import pandas as pd

from vst.papers.core_vlm.metrics import (
    FINAL,
    FIRST,
    BertScores,
    Pair,
    final_pair,
    first_pair,
    is_open,
    overlap,
)
from vst.papers.core_vlm.settings import BERTSCORE_FILE, METRICS
from vst.results.entries import benchmarks_of
from vst.results.run import Run
from vst.results.scores import attempt_key, percent, with_records
from vst.stats.intervals import NO_INTERVAL, Floats, estimate
from vst.stats.paired import difference

DRAWS = 2_000
LEAST_IMAGES = 10  # with fewer, a plain bootstrap's interval is far too narrow


class Gain(NamedTuple):
    difference: float
    low: float
    high: float
    p: float


class Mean(NamedTuple):
    """A metric that is the mean of the items' values."""

    of_item: Callable[[Pair], float]
    settings: str

    def value(self, rows: pd.DataFrame, column: str) -> float:
        return percent(rows, column)

    def interval(self, rows: pd.DataFrame, column: str) -> tuple[float, float]:
        # A rescaled BERTScore can lie below 0.
        found = estimate(rows, column, bounds=(min(0, rows[column].min()), 1))
        return found.low, found.high

    def gain(self, rows: pd.DataFrame, baseline: pd.DataFrame, column: str) -> Gain:
        found = difference(rows, baseline, column)
        return Gain(found.difference, found.low, found.high, found.p)


class Pooled(NamedTuple):
    """A metric that is a formula of counts summed over all items, such as BLEU.

    Its interval is a percentile bootstrap over whole images.
    """

    of_item: Callable[[Pair], Sequence[int]]
    formula: Callable[[Sequence[float]], float]
    settings: str

    def value(self, rows: pd.DataFrame, column: str) -> float:
        return 100 * self.formula(np.sum(list(rows[column]), axis=0))

    def interval(self, rows: pd.DataFrame, column: str) -> tuple[float, float]:
        counts = _by_image(rows, column)
        return _percentile_interval(self._values(_resamples(len(counts)) @ counts))

    def gain(self, rows: pd.DataFrame, baseline: pd.DataFrame, column: str) -> Gain:
        """Test by approximate randomization (Riezler and Maxwell, 2005), swapping whole images."""
        ours, theirs = _by_image(rows, column), _by_image(baseline, column)
        observed = self.value(rows, column) - self.value(baseline, column)
        drawn = _resamples(len(ours))
        low, high = _percentile_interval(self._values(drawn @ ours) - self._values(drawn @ theirs))
        swapped = np.random.default_rng(0).integers(2, size=(DRAWS, len(ours))) @ (theirs - ours)
        by_chance = self._values(ours.sum(0) + swapped) - self._values(theirs.sum(0) - swapped)
        p = ((np.abs(by_chance) >= abs(observed) - 1e-9).sum() + 1) / (DRAWS + 1)
        return Gain(observed, low, high, float(p))

    def _values(self, totals: Floats) -> Floats:
        return 100 * np.array([self.formula(each) for each in totals.tolist()])


def _by_image(rows: pd.DataFrame, column: str) -> Floats:
    counts = pd.DataFrame(list(rows[column]), index=rows.index)
    return counts.groupby(rows["image_hash"]).sum().to_numpy(float)


def _resamples(images: int) -> Floats:
    """Return how often each resample draws each image. With too few images there are none."""
    draws = DRAWS if images >= LEAST_IMAGES else 0
    return np.random.default_rng(0).multinomial(images, [1 / images] * images, draws).astype(float)


def _percentile_interval(values: Floats) -> tuple[float, float]:
    """If all resamples agree, as when no 4-gram matches, an interval of width 0 would mislead."""
    if len(set(values)) < 2:
        return NO_INTERVAL
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)


Measure = Mean | Pooled
Measures = Mapping[str, Mapping[str, Measure]]  # by benchmark, then by name


def measures_of(run: Run) -> dict[str, dict[str, Measure]]:
    """Return the measures of each benchmark that asks for any, by their names in a table."""
    measures: dict[str, dict[str, Measure]] = {}
    for benchmark, settings in benchmarks_of(run.manifest).items():
        for metric in METRICS:
            if metric in (settings.get("metrics") or ()):
                measures.setdefault(benchmark, {}).update(_measures(metric, run))
    return measures


def gather(run: Run, measures: Measures) -> pd.DataFrame:
    """Return a row for each answer, with each measure's counts under its name."""
    rows = []
    for result in run.results():
        if result.benchmark not in measures or not is_open(result):
            continue
        for answers, pair in ((FIRST, first_pair(result)), (FINAL, final_pair(result))):
            if pair:
                counts = {n: m.of_item(pair) for n, m in measures[result.benchmark].items()}
                about = {"facets": result.facets, "words": len(pair.answer.split())}
                rows.append(attempt_key(result) | about | {"answers": answers} | counts)
    names = dict.fromkeys(name for asked in measures.values() for name in asked)
    return with_records(run, rows, ["answers", "facets", "words", *names])


def asked(measures: Measures, rows: pd.DataFrame) -> ItemsView[str, Measure]:
    return measures[rows["benchmark"].iloc[0]].items()


def _measures(metric: str, run: Run) -> dict[str, Measure]:
    tokens = f"; {overlap.TOKENS}"
    if metric == "exact_match":
        return {metric: Mean(overlap.exact_match, f"the same tokens as any reference{tokens}")}
    if metric == "bleu":
        library = f"sacrebleu {version('sacrebleu')}; over the corpus, with all references"
        return {
            f"bleu{order}": Pooled(
                overlap.ngrams,
                partial(overlap.bleu, order),
                f"{library}; n-grams up to {order}; brevity penalty; no smoothing{tokens}",
            )
            for order in (1, 4)
        }
    if metric == "rouge_l":
        words = f"rouge-score {version('rouge-score')}; F1 with the best reference; no stemming"
        return {metric: Mean(overlap.rouge_l, words + tokens)}
    if metric == "f1":
        words = "tokens shared with the best reference"
        return {
            "macro_f1": Mean(
                lambda pair: overlap.f1(overlap.overlap(pair)), f"{words}, averaged by item{tokens}"
            ),
            "micro_f1": Pooled(overlap.overlap, overlap.f1, f"{words}, pooled over items{tokens}"),
        }
    assert run.folder
    scores = BertScores.load(run.folder / BERTSCORE_FILE)
    words = f"F1 with the best reference, and 0 for no answer; {scores.settings}"
    return {"bertscore_f1": Mean(lambda pair: scores.f1[pair.key], words)}
