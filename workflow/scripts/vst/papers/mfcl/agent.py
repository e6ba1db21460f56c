"""The method `search`: a VLM sees the image, may search, and answers."""

import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial

from vst.answers.explained import read_explained
from vst.answers.thinking import split
from vst.answers.tool_calls import Call, read_call
from vst.methods.agent import Action, Observation, converse, with_call
from vst.methods.context import Context
from vst.methods.settings import MethodJob
from vst.papers.mfcl.search import (
    ARGUMENTS,
    GUIDED,
    IMAGE_TEXT,
    KEYWORDS,
    NAME,
    PARAMETERS,
    PROTOCOL,
    PURPOSE,
    QUESTION_TERMS,
    THIS_PROTOCOL,
    WRITTEN_ARGUMENTS,
    Backend,
    Page,
    query_of,
)
from vst.papers.mfcl.settings import Search
from vst.records import Reply

# Also matches invalid calls: another name for the tool, or the arguments alone.
ATTEMPTED_CALL = re.compile(
    rf"""\b{NAME}\(|<tool_call>|\b\w*{NAME}\w* ?\(\s*(?:\w+ ?=|["'])"""
    rf"""|["'](?:{"|".join([*ARGUMENTS, KEYWORDS])})["'] ?:""",
    re.IGNORECASE,
)
REMINDER = f'A call is written as {NAME}({KEYWORDS}="...").'


@asynccontextmanager
async def equip(job: MethodJob, threads: int) -> AsyncIterator[Mapping[str, Backend]]:
    """Yield the search back end of each benchmark."""
    search = Search.model_validate(job.study["search"])
    if search.backend == "corpus":
        from vst.papers.mfcl.corpus import Corpus

        files = job.subset_files.items()
        yield {name: Corpus(list(Page.read_lines(file)), search) for name, file in files}
    else:
        from vst.papers.mfcl.web import Web

        async with Web(search, job.cache, job.models["vlm"].cached_only) as web:
            yield dict.fromkeys(job.subset_files, web)


async def run(context: Context) -> Reply:
    context.details[PROTOCOL] = THIS_PROTOCOL
    reply = await (_guided if context.options.mode == "guided" else _unaided)(context)
    explained = read_explained(split(reply).answer)
    if explained and context.item.answer_form != "explained":
        # Other graders would also look for an answer in the `context` field.
        return reply.model_copy(update={"content": explained.answer})
    return reply


async def _unaided(context: Context) -> Reply:
    native, steps = context.options.mode == "native", context.options.steps
    tool = Action(NAME, PURPOSE, (), partial(_search, context), PARAMETERS)
    arguments = ARGUMENTS if native else WRITTEN_ARGUMENTS
    values = {"item": context.item, "native": native, "arguments": arguments, "steps": steps}
    system = context.prompt("search_system", **values)
    return await converse(
        context,
        "search",
        values,
        [tool],
        steps,
        _is_answer,
        native=native,
        system=system,
        reminder="" if native else REMINDER,
    )


async def _guided(context: Context) -> Reply:
    """For a model that cannot write a call: search once, for the question and the text it reads."""
    item, budget = context.item, context.capped(context.job.budgets.step_tokens)
    context.details[GUIDED] = True
    read = await context.ask_from("search_read", {"item": item}, item.images, budget)
    call = Call(NAME, {IMAGE_TEXT: split(read).answer, QUESTION_TERMS: item.question})
    result = await _search(context, call, 1)
    context.steps[-1] = with_call(context.steps[-1], call, result)
    values = {"item": item, "results": result.feedback}
    return await context.ask_from("search_answer", values, item.images, item.max_tokens)


async def _search(context: Context, call: Call, step: int) -> Observation:
    query = query_of(call.arguments)
    if not query:
        return Observation("nothing was done: the call has no words to search for", wasted=True)
    found = await context.equipment[context.item.benchmark].search(query)
    values = {"item": context.item, "query": found.query, "pages": found.pages}
    feedback = context.prompt("search_results", **values)
    return Observation(feedback, wasted=not found.pages, details=found.model_dump(mode="json"))


def _is_answer(text: str) -> bool:
    """Any reply without a call ends the attempt. If it has both, the first one counts."""
    explained = read_explained(text)
    opening = text[: explained.start] if explained else text
    if ATTEMPTED_CALL.search(opening) or (explained and ATTEMPTED_CALL.match(explained.answer)):
        return False
    call = read_call(opening, [NAME])
    return call is None or (explained is not None and not query_of(call.arguments))
