"""A scripted model that solves the `lookup` benchmark by searching its corpus.

Only its eyes are faked: it knows the name and emblem in each image. All facts come from the pages.
"""

import json
import re

import numpy as np
from pydantic import TypeAdapter

from support.server import tool_call
from vst.datasets.entries import BenchmarkSettings
from vst.images.decode import decode
from vst.images.store import pixel_hash
from vst.papers.mfcl import lookup
from vst.perturbations import PerturbationOrName
from vst.perturbations.canvas import alter

FACTS = {
    "In which town": r"town of (\w+)",
    "In what year": r"year (\d+)",
    "For which": r", (\w+)\. Its owner",
    "How many": r"has (\d+)",
    "Who heads": r"owner is (\w+ Group)",
}


def answer(text, context="From the pages."):
    return json.dumps({"answer": text, "context": context})


class Searcher:
    """Call it with a `Seen`. It returns None for a request that is not a search agent's.

    It solves every item, except that without colour it abstains on those whose cue is colour: the
    items 2, 5, 8 and so on. `perturbations` are names, and none of the two that are random.
    """

    def __init__(self, size, seed=0, perturbations=("base",)):
        variants = TypeAdapter(list[PerturbationOrName]).validate_python(list(perturbations))
        self.subjects = {}
        for index, entry in enumerate(
            lookup.read(None, BenchmarkSettings(size=size), seed).entries
        ):
            image = decode(entry.images[1].read())
            for variant in variants:
                if variant.kind.apply:
                    shown = alter(image, variant, 0, (entry.key_region,))[0]
                else:
                    shown = image
                self.subjects[pixel_hash(shown)] = lookup.pictured(seed, index)

    def __call__(self, seen):
        opening = seen.messages[0]
        if opening["role"] != "system" or '"context": "..."' not in str(opening["content"]):
            return None
        image = seen.images[0].convert("RGB")
        subject = self.subjects.get(pixel_hash(image))
        if subject is None:
            return None
        has_colour = np.ptp(np.asarray(image), axis=2).any()
        emblem = f"{subject.colour} {subject.shape}" if has_colour else subject.shape
        question = re.search(r"Question: (.*)", seen.text)[1]
        results = [message["content"] for message in seen.messages[3::2]]
        if not results:
            return _search(seen, image_text=subject.title, visual_features=emblem)
        pages = re.findall(rf"^{subject.title}, whose emblem is a .*{emblem}, .*", results[0], re.M)
        if len(pages) != 1:
            return answer("I do not know", f"{len(pages)} pages fit what I see.")
        pattern = next(fact for start, fact in FACTS.items() if question.startswith(start))
        fact = re.search(pattern, pages[0])[1]
        if not question.startswith("Who heads"):
            return answer(fact)
        if len(results) == 1:
            return _search(seen, question_terms=f"{fact} headed by")
        return answer(re.search(rf"{fact} is headed by ([\w ]+)", results[1])[1])


def _search(seen, **arguments):
    if seen.body.get("tools"):
        return tool_call("search", **arguments)
    return f"search(keywords={' '.join(arguments.values())!r})"
