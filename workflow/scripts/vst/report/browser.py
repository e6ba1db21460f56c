"""The data of the item browser. Its scripts are in assets/.

A page that was opened from disk may load scripts but no other data, so each file is a script.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from shutil import rmtree
from typing import Any

from pydantic_core import to_json

from vst.answers.thinking import TOO_LONG, split
from vst.images.decode import BadImage, decode, open_header
from vst.images.files import stored_image
from vst.records import TOOL_ERROR, Label, Node, Picture, Reply, Result, Step
from vst.report.contents import Contents
from vst.report.item_index import Index
from vst.results.outcome import Outcome
from vst.storage.privacy import anonymous

log = logging.getLogger(__name__)

PART_ITEMS = 10  # in one file of attempts
WAITING_BYTES = 20_000_000  # of attempts that are held in memory
SHOWN_OF_A_LOOP = 2000  # characters
LONGEST_SIDE = 1400  # pixels
EXACT_BYTES = 100_000  # an image up to this size is copied as it is

QUESTION_FIELDS = {"question", "options", "rotation", "answer", "facets", "trace", "targets"}
ATTEMPT_FIELDS = {
    *("method", "placebo", "repeat", "status", "parsed", "score", "official_score"),
    *("input_tokens", "output_tokens", "leak", "grader", "donor", "thinking"),
    *("rule", "span", "flags", "details"),
}
STEP_FIELDS = {"purpose", "model", "resized", "tool", "arguments", "feedback", "wasted"}
NODE_FIELDS = {"iteration", "tool", "image", "confidence", "bbox", "quality", "quality_reasons"}


def write_browser(
    outcome: Outcome, topics: Sequence[Contents], results: Iterable[Result], folder: Path
) -> None:
    """Write the index that lists all items, and the attempts and images that load on demand."""
    if folder.exists():
        rmtree(folder)
    gallery = Gallery(outcome.images, folder / "images")
    parts = Parts(folder / "attempts")
    index = Index()
    rotations: dict[tuple[int, int], int] = {}  # of the question that is shown, by item and repeat
    for result in results:
        if not result.is_asked:
            index.leave_out(result)
            continue
        item = index.add(result)
        if (item, result.repeat) not in rotations:
            rotations[item, result.repeat] = result.rotation
            parts.add(item, "question", _question(result, gallery))
        attempt = _attempt(result, gallery)
        # Files from elsewhere may differ in whether a further try moves the options.
        if result.rotation != rotations[item, result.repeat]:
            attempt["asked"] = result.model_dump(include={"options", "answer"})
        parts.add(item, "attempt", attempt)
    parts.flush()
    described = index.describe(outcome, topics) | {"partItems": PART_ITEMS}
    _append(folder / "index.js", _encode(described))
    _append(folder / "words.js", _encode(index.words()))


def _encode(value: object) -> bytes:
    return to_json(value, inf_nan_mode="null")


def _append(script: Path, encoded: bytes) -> None:
    """Write JSON as a string, which is parsed faster than a literal and keeps every key."""
    script.parent.mkdir(parents=True, exist_ok=True)
    # In single quotes, JSON's own quotes need no escape. It holds no line break.
    quoted = encoded.replace(b"\\", b"\\\\").replace(b"'", b"\\'")
    with script.open("ab") as file:
        file.write(b"receive('" + quoted + b"');\n")


class Parts:
    """Numbered files of records. All of an item is in one, in whatever order its records come."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._waiting: dict[int, list[bytes]] = defaultdict(list)
        self._size = 0

    def add(self, item: int, kind: str, record: dict[str, Any]) -> None:
        encoded = _encode({"item": item, kind: record})
        self._waiting[item // PART_ITEMS].append(encoded)
        self._size += len(encoded)
        if self._size >= WAITING_BYTES:
            self.flush()

    def flush(self) -> None:
        for number, records in self._waiting.items():
            _append(self._folder / f"{number}.js", b"[" + b",".join(records) + b"]")
        self._waiting.clear()
        self._size = 0


class Gallery:
    """Copies of the images in the report's folder, so that the folder can be moved."""

    def __init__(self, store: Path | None, folder: Path) -> None:
        self._store = store
        self._folder = folder
        self._names: dict[str, str | None] = {}

    def add(self, image_hash: str) -> str | None:
        """Copy an image once, and return its name in the folder, or None if it is not stored."""
        if image_hash not in self._names:
            self._names[image_hash] = self._copy(image_hash)
        return self._names[image_hash]

    def _copy(self, image_hash: str) -> str | None:
        source = stored_image(self._store, image_hash)
        if source is None:
            return None
        content = source.read_bytes()
        try:
            is_small = max(open_header(content).size) <= LONGEST_SIDE
            image = None if is_small and len(content) <= EXACT_BYTES else decode(content)
        except (BadImage, OSError):
            log.warning("%s is damaged, so the page goes without it.", source)
            return None
        name = f"{image_hash[:2]}/{image_hash}{'.jpg' if image else source.suffix}"
        copy = self._folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if image is None:
            copy.write_bytes(content)
        else:
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            # Without chroma subsampling, small coloured text stays legible.
            image.save(copy, quality=80, subsampling=0)
        return name


def _question(result: Result, gallery: Gallery) -> dict[str, Any]:
    """Return what all attempts at an item share in one repeat."""
    return {
        **result.model_dump(include=QUESTION_FIELDS),
        "repeat": result.repeat,
        "images": [_picture(picture, gallery) for picture in result.images],
    }


def _attempt(result: Result, gallery: Gallery) -> dict[str, Any]:
    """Fields with their default value are left out, to keep the files small."""
    steps = [_step(step, gallery) for step in result.steps]
    if steps and result.response and result.steps[-1].reply.content == result.response:
        steps[-1]["reply"] |= {"text": "", "thinking": "", "final": True}
    evidence = result.evidence
    for node in filter(_crashed, result.nodes):
        evidence = evidence.replace(node.claim, anonymous(node.claim))
    texts = {
        "evidence": evidence,
        "response": _answer(result),
        "error": result.error and anonymous(result.error),
        "steps": steps,
        "nodes": [_node(node, gallery) for node in result.nodes],
        "labels": [_label(label) for label in result.labels],
        "verdict": _reply(result.verdict) if result.verdict else None,
        "remarks": [
            _reply(reply)
            for remark in result.remarks
            if not remark.further_model
            for reply in remark.replies
        ],
    }
    fields = result.model_dump(include=ATTEMPT_FIELDS, exclude_defaults=True, exclude_none=True)
    return fields | {name: value for name, value in texts.items() if value}


def _answer(result: Result) -> str:
    if result.rule == TOO_LONG and result.response:
        return f"{result.response[:SHOWN_OF_A_LOOP]}… ({len(result.response):,} characters)"
    return split(Reply(content=result.response)).answer


def _picture(picture: Picture, gallery: Gallery) -> dict[str, Any]:
    return {**picture.model_dump(exclude={"hash"}), "file": gallery.add(picture.hash)}


def _reply(reply: Reply) -> dict[str, Any]:
    thinking, text, cut = split(reply)
    fields = {
        "text": text,
        "thinking": thinking,
        "cut": cut,
        "calls": [call.model_dump(exclude={"id"}) for call in reply.calls],
    }
    return {name: value for name, value in fields.items() if value}


def _step(step: Step, gallery: Gallery) -> dict[str, Any]:
    return {
        **step.model_dump(include={*STEP_FIELDS, "details"}, exclude_defaults=True),
        "reply": _reply(step.reply),
        "pictures": [_picture(picture, gallery) for picture in step.pictures],
        "marks": [mark.model_dump() for mark in step.marks],
    }


def _node(node: Node, gallery: Gallery) -> dict[str, Any]:
    claim, raw = node.claim, node.raw
    if _crashed(node):
        claim, raw = anonymous(claim), anonymous(raw)
    return {
        **node.model_dump(include=NODE_FIELDS, exclude_defaults=True),
        "claim": claim,
        "raw": "" if raw == claim else raw,
        "crop": gallery.add(PurePosixPath(node.crop_path).stem) if node.crop_path else None,
    }


def _crashed(node: Node) -> bool:
    return TOOL_ERROR in node.quality_reasons


def _label(label: Label) -> dict[str, Any]:
    return {
        **label.model_dump(),
        "reason": label.reason if label.valid else anonymous(label.reason),
    }
