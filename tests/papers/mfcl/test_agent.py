import re

import pytest

from support.looking_up import Lookup, in_turn
from support.searcher import Searcher, answer
from support.server import completion, tool_call
from support.web import searxng, service
from vst.errors import UserError

SEARCH = 'search(keywords="Bormizen Hotel town")'


@pytest.mark.parametrize("mode", ["native", "prompt"])
def test_a_model_that_searches_well_solves_every_query_type(bench, server, mode):
    results = Lookup(bench, size=5, pages=None).results(Searcher(5), mode=mode)
    assert {(result.score, result.official_score) for result in results} == {(1, 1)}
    assert not [label for r in results for label in r.labels if label.kind == "failure_modes"]
    assert {len(r.steps) for r in results if r.facets["query_type"] == "Identify"} == {3}
    last = max(server.requests, key=lambda seen: len(seen.messages))
    assert ("tool" in {message["role"] for message in last.messages}) == (mode == "native")
    assert ('search(keywords="...")' in last.messages[0]["content"]) == (mode == "prompt")
    if mode == "native":
        (tool,) = last.body["tools"]
        parameters = tool["function"]["parameters"]
        assert len(parameters["required"]) == len(parameters["properties"]) == 3
        assert "search" not in last.messages[0]["content"]
    else:
        assert "tools" not in last.body
        assert "image_text" not in last.text


@pytest.mark.parametrize("mode", ["native", "prompt"])
def test_the_model_gets_no_advice_that_would_prevent_a_failure_mode(bench, server, mode):
    Lookup(bench).attempt(in_turn(answer("x")), mode=mode)
    (seen,) = server.requests
    told = f"{seen.messages[0]['content']} {seen.body.get('tools')}"
    assert not re.search(r"\b(clues?|look|see|sees|find|seldom|should|must)\b", told)


@pytest.mark.parametrize(
    "call",
    [
        SEARCH,
        'search(image_text="Bormizen Hotel", question_terms="town")',
        f"I will look it up.\n[{SEARCH}]",
        '<tool_call>{"name": "search", "arguments": {"query": "Bormizen Hotel town"}}</tool_call>',
        "Search: Bormizen Hotel town",
        f"To find the answer: {SEARCH}",
        f"To find the answer: I need to search.\n{SEARCH}",
        f"{SEARCH}\n{answer('made up')}",
        tool_call("search", image_text=["Bormizen", "Hotel"], question_terms="town", url="x"),
    ],
)
def test_a_call_is_carried_out_however_it_is_written(bench, call):
    (attempt,) = Lookup(bench).attempt(in_turn(call, answer("x")), search={"results": 3})
    found = attempt.steps[0].details
    assert (found["query"], len(found["pages"])) == ("Bormizen Hotel town", 3)
    assert found["pages"][0]["text"] in attempt.steps[0].feedback
    assert attempt.reply.content == answer("x")


@pytest.mark.parametrize(
    "call",
    [
        "search(image_text=Bormizen Hotel)",
        "search()",
        '[search_engine_query(keywords="a b")]',
        'search (image_text="a")',
        '{"image_text": "Belda"}',
        '{"keywords": "Belda"}',
        tool_call("fetch_url_content", url="x"),
    ],
)
def test_a_malformed_call_is_reported_to_the_model_and_is_not_an_answer(bench, call):
    (attempt,) = Lookup(bench).attempt(in_turn(call, answer("x")))
    assert attempt.steps[0].feedback.startswith("nothing was done")
    assert attempt.reply.content == answer("x")


@pytest.mark.parametrize(
    "reply",
    [
        answer("x", f"I ran {SEARCH}"),
        f"answer: x\ncontext: {SEARCH}",
        '{"context": "I used search(Belda) to see", "answer": "1990"}',
    ],
)
def test_an_answer_that_mentions_a_call_is_an_answer(bench, reply):
    (attempt,) = Lookup(bench).attempt(in_turn(reply))
    assert (len(attempt.steps), attempt.reply.content) == (1, reply)


def test_a_guided_model_gets_one_search_for_the_text_that_it_reads(bench):
    def model(seen):
        found = re.search(r"Bormizen Hotel, .* town of (\w+)", seen.text)
        return found[1] if found else "Bormizen"

    (result,) = Lookup(bench).results(model, mode="guided")
    assert result.steps[0].details["query"] == f"Bormizen {result.question}"
    assert (len(result.steps), result.score) == (2, 1)


def test_an_agent_that_never_stops_is_cut_off_at_its_limit(bench):
    (result,) = Lookup(bench).results(in_turn(SEARCH), steps=3)
    assert [bool(step.details) for step in result.steps] == [True, True, True, False]
    assert (result.status, result.score) == ("truncated", 0)


def test_a_reply_that_runs_out_of_tokens_is_truncated(bench):
    (result,) = Lookup(bench).results(in_turn(completion('{"answer": "Fel', "length")))
    assert result.status == "truncated"


def test_a_failed_search_is_an_error_and_a_rerun_fixes_it(bench):
    lookup, script = Lookup(bench), in_turn(SEARCH, answer("Felmouth"))
    with service(lambda path, query: (429, b"Too many requests")) as web:
        live = {"backend": "searxng", "base_url": web.url, "retries": 0}
        with pytest.raises(UserError, match="HTTP 429"):
            lookup.results(script, search=live)
        (result,) = lookup.results(script, search=live, model={"allow_errors": True})
        assert (result.status, result.score, result.labels) == ("error", None, ())
        web.script = searxng
        (result,) = lookup.results(script, search=live)
    assert result.status == "ok"
    assert result.steps[0].details["date"]
    assert result.steps[0].details["date"] not in result.steps[0].feedback


def test_another_grader_gets_the_answer_without_its_context(bench, server):
    corpus, items = Lookup(bench).corpus, [bench.item()]
    server.script = lambda seen: answer("B", "The answer is not A. Final answer: C is wrong too.")
    attempts = bench.run("search", items, study={"search": {}}, subset_files={"organs": corpus})
    assert bench.grade(items, attempts)[0].score == 1
    assert "the letter of one option" in server.requests[0].text
