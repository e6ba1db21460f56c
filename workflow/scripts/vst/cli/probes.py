"""`vst check --servers`: three small requests that prove a server's set-up."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from vst.errors import NoReply, UserError
from vst.grading import judged_grader
from vst.models.client import Client
from vst.models.job import ModelJob
from vst.models.model import Model
from vst.models.request import Request
from vst.models.watch import LONGER_CONTEXT, UNTRUE_COUNTS, least_image_tokens, prompt_words
from vst.pipeline.plan import Plan
from vst.records import JUDGE, Reply

SECONDS = 60.0  # for one reply, which may include loading the model
WORD = "HARBOUR"
COUNT = "Write the numbers from 1 to 40, as words."
READ = "Which word is printed?"
RECALL = "What is the password? Reply with that word alone."
FILLER = "the old man saw a big red dog and ran "  # a token for each word, in any tokeniser
# The long prompt is as long as a usual prompt and the model's whole budget, up to a limit.
USUAL_WORDS, MOST_WORDS = 1000, 6000
THINKING_TOKENS = 1024

Probe = Callable[[ModelJob], Coroutine[None, None, str]]  # returns what it has proved


def probe_servers(plan: Plan) -> list[str]:
    """Return a line for each model that passes, or raise `UserError` with all problems."""
    lines, problems = [], []
    for key, model in plan.study.used_models.items():
        if model.is_local:
            continue
        probes: list[Probe] = [_budget, *([_picture] if key in _seeing(plan) else []), _long_prompt]
        try:
            lines.append(f"  {key} ({model.name}): {'; '.join(_run(key, model, probes))}")
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError("\n".join(problems))
    return lines


def _seeing(plan: Plan) -> set[str]:
    keys = {
        key
        for label in plan.methods
        for role, key in plan.asked(label).items()
        if role != "reasoner"
    }
    shows_images = any(judged_grader(name).SHOWS_IMAGES for name in plan.study.judged_graders)
    return keys | ({JUDGE} if shows_images else set())


def _run(key: str, model: Model, probes: list[Probe]) -> list[str]:
    quick = model.model_copy(update={"retries": 0, "timeout": min(model.timeout, SECONDS)})
    proved: list[str] = []
    problems = []
    # With an empty cache, so that the server must answer.
    with TemporaryDirectory() as folder:
        job = ModelJob(label=key, model=quick, cache=Path(folder), images=Path(folder))
        for probe in probes:
            try:
                proved.append(asyncio.run(probe(job)))
            except UserError as error:
                problems.append(str(error))
            except NoReply as error:
                is_slow = str(error).startswith("no reply in")
                said = f"no reply in {quick.timeout:g} s" if is_slow else error
                if is_slow and proved:  # it works, and a run has more patience
                    proved.append(f"the rest is NOT PROVED, as there was {said}")
                    break
                problems.append(f"Model '{key}' ({model.name}): {said}")
            if not proved:
                break
    if problems:
        raise UserError("\n".join(problems))
    return proved


async def _budget(job: ModelJob) -> str:
    async with Client(job) as client:
        await client.ask(Request(COUNT, seed=0, max_tokens=16))
    return "keeps to a token limit"


async def _picture(job: ModelJob) -> str:
    image = Image.new("RGB", (512, 512), "white")
    ImageDraw.Draw(image).text((60, 210), WORD, "black", font_size=80)
    async with Client(job) as client:
        request = Request(READ, 0, (client.store.add(image, 1),), _room_to_think(job))
        reply = await client.ask(request)
    if not _says_word(reply):
        raise NoReply(
            f"it did not read the word {WORD} in a picture, and said {reply.content[:80]!r}. Serve "
            "a vision-language model (for llama.cpp, with --mmproj), and check its `max_tokens`."
        )
    least = prompt_words(request) + least_image_tokens(job.model, request)
    if job.model.check_token_counts is not False and 0 < (reply.input_tokens or 0) < least:
        raise NoReply(
            "it reads pictures, but leaves them out of its token counts, so a run would stop. "
            + UNTRUE_COUNTS
        )
    return "reads a picture"


async def _long_prompt(job: ModelJob) -> str:
    words = min(USUAL_WORDS + job.model.max_tokens, MOST_WORDS) // 10 * 10
    prompt = f"The password is {WORD}.\n{FILLER * (words // 10)}\n{RECALL}"
    async with Client(job) as client:
        reply = await client.ask(Request(prompt, seed=0, max_tokens=_room_to_think(job)))
    # A small model may miss the word in a whole prompt, and a server may give no count.
    if (reply.input_tokens or 0) < words and not _says_word(reply):
        raise NoReply(f"it lost the start of a prompt of {words:,} words. {LONGER_CONTEXT}")
    return f"takes a prompt of {words:,} words"


def _room_to_think(job: ModelJob) -> int:
    return min(job.model.max_tokens, THINKING_TOKENS)


def _says_word(reply: Reply) -> bool:
    return WORD in f"{reply.reasoning} {reply.content}".upper()
