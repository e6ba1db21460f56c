"""A run notices a server's faults from its own replies, and raises no false alarm."""

import asyncio
import json

import pytest

from support.counting import Counting
from support.server import completion
from vst.errors import NoReply, UserError
from vst.models.client import Client
from vst.models.request import Request, Turn
from vst.models.watch import Watch

CAPTION = "A plain square in one colour, with no text and no objects on it."
THINKS = {"reasoning": "Let me see."}


def items_of(bench, lengths, word="liver "):
    return [bench.item(str(n), question=f"{n} {word * length}") for n, length in enumerate(lengths)]


def with_photos(bench, count=12):
    pictures = [bench.picture((n, 0, 0), (400, 400)) for n in range(count)]
    return [bench.item(str(n**4), images=(picture,)) for n, picture in enumerate(pictures)]


def cached(bench):
    files = bench.folder.glob("cache/replies/*/*.json")
    return [json.loads(file.read_bytes())["value"] for file in files]


def reason(bench, items, **model):
    return bench.reason(items, model={"concurrency": 1} | model)


def cached_apart(seen):
    usage = {"prompt_tokens": 64, "cache_read_input_tokens": len(seen.text) // 4 - 64}
    return Counting(usage=usage)(seen)


def as_ollama(server, context):
    card = {"name": "scripted:latest", "digest": "a8b3", "context_length": context}
    server.cards = [{"id": "scripted:latest"}]
    server.pages = {"/api/tags": {"models": [card]}, "/api/ps": {"models": [card]}}


@pytest.mark.parametrize(("word", "length"), [("liver ", 1000), ("肝脏", 1500)])
def test_a_cut_prompt_stops_the_run_at_once_and_is_not_cached(bench, server, word, length):
    server.script = Counting(limit=512, characters_a_token=4 if word.isascii() else 1.7)
    with pytest.raises(UserError, match=r"cut a prompt .* to 512 tokens.*OLLAMA_CONTEXT_LENGTH"):
        reason(bench, items_of(bench, [5, length, *[5] * 20], word))
    assert len(server.requests) == 2
    assert len(cached(bench)) == 1


def test_where_errors_are_allowed_a_cut_prompt_is_one(bench, server):
    server.script = Counting(limit=512)
    items = items_of(bench, [5, 1000, 5])
    results = bench.grade(items, reason(bench, items, allow_errors=True))
    assert [(r.status, r.score) for r in results] == [("ok", 1), ("error", None), ("ok", 1)]


def test_slight_cuts_show_as_one_count_and_the_earlier_ones_leave_the_cache(bench, server):
    server.script = Counting(limit=500)
    with pytest.raises(UserError, match="all came to 500 tokens"):
        reason(bench, items_of(bench, [5, 340, 400, 520, *[5] * 20]))
    assert [reply["input_tokens"] < 500 for reply in cached(bench)] == [True]


@pytest.mark.parametrize(("words", "reply"), [(340, "B"), (300, "so " * 90)])
def test_ollama_s_own_context_shows_the_slightest_cut(bench, server, words, reply):
    as_ollama(server, 512)
    server.script = Counting(reply, limit=512)
    with pytest.raises(UserError, match="to fit its context of 512 tokens"):
        bench.ask(Request("liver " * words, 0), max_tokens=80)


def test_a_conversation_whose_start_is_dropped_is_an_error(bench, server):
    async def converse():
        async with Client(bench.model_job(allow_errors=True)) as client:
            for tokens, turns in [(300, 0), (400, 1), (350, 2)]:
                server.script = Counting(usage={"prompt_tokens": tokens})
                await client.ask(Request("Find it.", 0, turns=(Turn("a", "b"),) * turns))

    as_ollama(server, 512)
    with pytest.raises(NoReply, match="dropping earlier turns"):
        asyncio.run(converse())
    assert len(cached(bench)) == 2


@pytest.mark.parametrize("field", ["max_tokens", "max_completion_tokens"])
def test_the_budget_holds_with_no_setting_whichever_field_is_read(bench, server, field):
    server.script = Counting("so " * 73, budget_field=field)
    attempts = reason(bench, items_of(bench, [5] * 4), max_tokens=3)
    assert [attempt.reply.output_tokens for attempt in attempts] == [3] * 4
    assert len(server.requests) == 4 + (field != "max_tokens")


@pytest.mark.parametrize("counts", [True, False])
def test_a_server_that_ignores_the_budget_stops_the_run(bench, server, counts):
    server.script = Counting("so " * 73, budget_field="none", counts=counts)
    with pytest.raises(UserError, match=r"ignores the token limit.* 3 were allowed"):
        reason(bench, items_of(bench, [5] * 20), max_tokens=3, allow_errors=True)
    assert (len(server.requests), cached(bench)) == (2, [])


def test_a_server_s_own_lower_limit_is_not_the_model_s_failure(bench, server):
    server.script = lambda seen: Counting("so " * 2000)(
        type(seen)(seen.body | {"max_tokens": 1024}, {})
    )
    with pytest.raises(UserError, match="ended a reply at 1024 tokens, where 8192 were allowed"):
        bench.ask(Request("hello", 0))


@pytest.mark.parametrize(
    "fault", [Counting("so " * 73, budget_field="none"), Counting(limit=512)], ids=["budget", "cut"]
)
def test_such_a_reply_that_an_earlier_release_cached_is_asked_again(bench, server, fault):
    server.script, request = fault, Request("liver " * 1000, 0, max_tokens=3)
    with pytest.MonkeyPatch.context() as patch:
        for test in ("check", "over_budget"):
            patch.setattr(Watch, test, lambda *arguments: None)
        bench.ask(request)
    server.script = Counting("C")
    assert bench.ask(request).content == "C"


@pytest.mark.parametrize(
    ("script", "thinking", "most"),
    [
        (Counting(message=THINKS), False, 3),
        (Counting("<think>Let me see.</think>B"), False, 3),
        (Counting(usage={"completion_tokens_details": {"reasoning_tokens": 40}}), False, 3),
        (Counting("<think> </think>B"), True, 8),
    ],
)
@pytest.mark.parametrize("items", [3, 30])
def test_an_ignored_thinking_switch_stops_the_run(bench, server, script, thinking, most, items):
    server.script = script
    with pytest.raises(UserError, match=f"although `thinking` is {str(thinking).lower()}"):
        reason(bench, items_of(bench, range(items)), thinking=thinking)
    assert len(server.requests) <= most
    assert cached(bench) == []


@pytest.mark.parametrize("method", ["V1", "D1"])
def test_a_server_that_drops_images_stops_the_run_and_none_of_it_is_kept(bench, server, method):
    server.script = Counting(CAPTION, image_tokens=0)
    with pytest.raises(UserError, match=r"ignores images.*check_token_counts"):
        bench.run(method, with_photos(bench), model={"concurrency": 2})
    assert len(server.requests) < 12
    assert cached(bench) == []
    assert len(bench.run(method, with_photos(bench), model={"check_token_counts": False})) == 12


@pytest.mark.parametrize("method", ["V1", "D1"])
@pytest.mark.parametrize(
    "script",
    [
        Counting(CAPTION, characters_a_token=5.5),
        Counting(CAPTION, image_tokens=0, counts=False),
        Counting(usage={"prompt_tokens": 0}),
        lambda seen: "B",
    ],
)
def test_a_sound_vlm_raises_no_alarm(bench, server, method, script):
    server.script = script
    assert [attempt.error for attempt in bench.run(method, with_photos(bench))] == [None] * 12


@pytest.mark.parametrize(
    ("word", "script", "model"),
    [
        ("liver ", Counting(characters_a_token=7), {}),  # tokens that span words
        ("肝脏", Counting(characters_a_token=2.5), {}),
        ("यकृत ", Counting(characters_a_token=5), {}),
        ("=" * 80, Counting(characters_a_token=64), {}),
        ("liver ", Counting(counts=False), {"thinking": True}),
        ("liver ", lambda seen: completion("B"), {"thinking": True}),  # one count for any prompt
        ("liver ", cached_apart, {}),
        ("liver ", Counting(message=THINKS, usage={"completion_tokens": 900}), {"max_tokens": 9}),
        ("liver ", Counting(usage={"completion_tokens": 900}), {"thinking": True}),
        ("liver ", Counting(usage={"total_tokens": 9000}), {"thinking": True}),
        (
            "liver ",
            Counting(
                usage={
                    "completion_tokens": 900,
                    "completion_tokens_details": {"reasoning_tokens": 899},
                }
            ),
            {"max_tokens": 9, "thinking": True},
        ),
    ],
)
def test_other_ways_to_count_raise_no_alarm_and_a_rerun_asks_nothing(
    bench, server, word, script, model
):
    server.script, items = script, items_of(bench, range(100, 1000, 100), word)
    assert reason(bench, items, **model) == reason(bench, items, **model)
    assert len(server.requests) == len(items)


def test_a_model_that_thinks_once_against_its_switch_stops_nothing(bench, server):
    server.script = lambda seen: Counting(message={} if server.requests[1:] else THINKS)(seen)
    assert len(reason(bench, items_of(bench, range(9)), thinking=False)) == 9


def test_a_fixed_count_that_is_near_the_prompts_words_is_no_sign_of_ignored_images(bench, server):
    def fixed(seen):
        return Counting(CAPTION, usage={"prompt_tokens": len(seen.text.split()) + 1})(seen)

    server.script = fixed
    assert len(bench.run("V1", with_photos(bench))) == 12
