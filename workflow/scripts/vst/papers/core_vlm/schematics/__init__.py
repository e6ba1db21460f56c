"""The benchmark `schematics`: diagrams drawn from random structures, which give the keys.

A category is a module with `build(random)`, `draw(structure, sheet)`, `describe(structure)` and
`QUESTIONS`: for each skill, the functions that yield a structure's questions of one type.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from vst.datasets import generated
from vst.datasets.entries import BenchmarkSettings, Entry, ImageSource, Listing, Source
from vst.images.store import encode
from vst.papers.core_vlm.schematics import blocks, circuits, flowcharts, logic, pid, states, valves
from vst.papers.core_vlm.schematics.question import SKILLS, Question
from vst.papers.core_vlm.schematics.sheet import Sheet
from vst.storage.hashing import seed_for

VERSION = 2
DEFAULT_SIZE = 420

CATEGORIES = {
    "flowcharts": flowcharts,
    "logic gates": logic,
    "circuits": circuits,
    "valves and P&ID": valves,
    "block schematics": blocks,
    "state diagrams": states,
    "PID controllers": pid,
}


class Diagram(NamedTuple):
    category: ModuleType
    structure: Any
    questions: dict[str, Question]  # one for each skill

    def sheet(self) -> Sheet:
        sheet = Sheet()
        self.category.draw(self.structure, sheet)
        return sheet


def download(settings: BenchmarkSettings, seed: int) -> Source:
    return generated.source(__file__, VERSION)


def read(source: Source, settings: BenchmarkSettings, seed: int) -> Listing:
    return Listing([_entry(seed, index) for index in range(settings.size or DEFAULT_SIZE)])


@cache
def diagram(seed: int, name: str, number: int) -> Diagram:
    """Pick a type of question for each skill, and build structures until one allows them all."""
    category, random = CATEGORIES[name], Random(seed_for(seed, name, number))
    # The types take turns. Each skill has its own order, or the same types would always meet.
    askers = {}
    for skill, types in zip(SKILLS, category.QUESTIONS, strict=True):
        lap, place = divmod(number, len(types))
        askers[skill] = Random(seed_for(seed, name, skill, lap)).sample(types, len(types))[place]
    while True:
        structure = category.build(random)
        possible = {skill: list(ask(structure)) for skill, ask in askers.items()}
        if all(possible.values()):
            questions = {skill: _pick_question(possible[skill], random) for skill in SKILLS}
            return Diagram(category, structure, questions)


def _pick_question(questions: Iterable[Question], random: Random) -> Question:
    """Pick the answer first, so that the most common answer is not a better guess than others."""
    by_answer = defaultdict(list)
    for question in questions:
        by_answer[question.answers[0]].append(question)
    return random.choice(random.choice(list(by_answer.values())))


def _entry(seed: int, index: int) -> Entry:
    turn, place = divmod(index, len(CATEGORIES))
    name, number = list(CATEGORIES)[place], turn // len(SKILLS)
    skill = SKILLS[(turn + place) % len(SKILLS)]
    question = diagram(seed, name, number).questions[skill]
    picture = f"{name.split()[0].lower()}-{number:03d}"
    draw = partial(_png, seed, name, number)
    return Entry(
        place=f"item {index}",
        id=f"{picture}-{skill.split()[0]}",
        question=question.text,
        answers=question.answers,
        images={1: ImageSource(f"{picture}.png", draw, position=number * len(CATEGORIES) + place)},
        grader="schematic",
        answer_form="short",
        category=name,
        details=question.key,
        facets={"question_type": question.type, "skill": skill},
        description=CATEGORIES[name].describe(diagram(seed, name, number).structure),
    )


@lru_cache(maxsize=1)  # a diagram's questions share a position, and so are read in a row
def _png(seed: int, name: str, number: int) -> bytes:
    return encode(diagram(seed, name, number).sheet().image())
