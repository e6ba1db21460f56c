import pytest

from support.server import completion
from vst.records import Result, write_lines


def result_of(bench, server, answer):
    server.script = lambda seen: answer
    items = [bench.item()]
    (result,) = bench.grade(items, bench.reason(items))
    return result


@pytest.mark.parametrize(
    "answer",
    ["<think>Answer: A</think>B", "Answer: A</think>B", completion("B", reasoning="Answer: A")],
)
def test_thinking_is_kept_but_never_graded(bench, server, answer):
    result = result_of(bench, server, answer)
    assert (result.parsed, result.score, result.thinking) == ("B", 1, "Answer: A")


@pytest.mark.parametrize(
    "answer",
    [
        completion(None, "length"),
        completion(None, "length", reasoning="Answer: B"),
        completion("It could well be option B, but let me", "length"),
        completion("Answer: B. Answer: B. Answer: B.", "repetition"),
        "<think>The answer is B, or",
    ],
)
def test_no_letter_is_taken_from_an_unfinished_reply(bench, server, answer):
    result = result_of(bench, server, answer)
    assert (result.status, result.parsed, result.score) == ("truncated", None, 0)


def test_thinking_does_not_become_evidence(bench, server):
    server.script = lambda seen: "<think>The answer is B.</think>A bean-shaped organ."
    (attempt,) = bench.run("V2", [bench.item()])
    assert "A bean-shaped organ." in attempt.evidence.text
    assert "answer is" not in attempt.evidence.text


def test_a_long_odd_reply_comes_back_unchanged(bench, server, tmp_path):
    reply = "http://localhost/a\tb\nc\u2028d\r\n\x00 😀 " + "x" * 40_000 + " "
    result_of(bench, server, reply)
    write_lines(tmp_path / "records.jsonl", [result_of(bench, server, "from the cache, not this")])
    (result,) = Result.read_lines(tmp_path / "records.jsonl")
    assert result.response == reply


def test_uncounted_tokens_are_unknown_and_not_zero(bench, server):
    result = result_of(bench, server, completion("B", usage=False))
    assert (result.input_tokens, result.output_tokens) == (None, None)


@pytest.mark.parametrize("reason", ["eos", "eos_token", "stop_sequence"])
def test_other_servers_words_for_a_finished_reply_are_known(bench, server, reason):
    assert result_of(bench, server, completion("B", reason)).score == 1
