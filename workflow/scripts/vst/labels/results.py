"""Add the labels to graded results. No model is called."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import cast

from vst.labels import LABELLERS, OWN_PATH
from vst.labels.labeller import LabelSettings, Rules
from vst.own import is_own
from vst.records import Label, Reference, Remark, Result
from vst.rotation import rotated


def label_all(
    results: Iterable[Result],
    references: Mapping[tuple[str, str, str], Reference],
    remarks: Iterable[Remark],
    methods: Mapping[str, str],
    settings: LabelSettings,
) -> Iterator[Result]:
    """`references` are keyed by their place, and `methods` by the study's labels for them."""
    remarks_on: dict[object, dict[str, Remark]] = defaultdict(dict)
    for remark in remarks:
        remarks_on[remark.key][remark.labeller] = remark
    for result in results:
        said = remarks_on.get(result.key, {})
        labels: tuple[Label, ...] = ()
        if not result.placebo and result.status != "error":
            reference = rotated(references[result.place], result.rotation)
            labels = tuple(_labels(result, reference, said, methods[result.method], settings))
        leak = any(label.kind == "leak" and label.values for label in labels)
        yield result.model_copy(
            update={"labels": labels, "remarks": tuple(said.values()), "leak": leak}
        )


def _labels(
    result: Result,
    reference: Reference,
    said: Mapping[str, Remark],
    method: str,
    settings: LabelSettings,
) -> Iterator[Label]:
    kind = OWN_PATH if is_own(method) and result.evidence else method
    for name, labeller in LABELLERS.items():
        if kind in labeller.methods:
            remark = said.get(name)
            replies = remark.replies if remark and not remark.error else None
            rules = cast(Rules, import_module(labeller.module))
            yield from rules.label(result, method, replies, settings, reference)
            if remark and remark.error:
                yield Label(kind=name, by="judge", valid=False, reason="the judge gave no reply")
