import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vst.papers.core_vlm.critique import Malformed, read_critique
from vst.records import Reply

WHOLE = '{"verdict": "REJECT", "score": 0.25, "reason": "Two.", "correction": "R2"}'
READ = (0.25, "Two.", "R2")


def read(text, finish_reason="stop", form="short"):
    return read_critique(Reply(content=text, finish_reason=finish_reason), form)[:3]


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        f"Of {{R1, R2}}, one fits. Here's my review:\n```json\n{WHOLE}\n```\nI hope it helps!",
        f"**Verdict:**\n```json\n{json.dumps(json.loads(WHOLE), indent=2)}\n```",
        f'<think>{{"verdict": "ACCEPT"}}</think>[{WHOLE}]',
        f'{{"critique": {WHOLE}}}',
        f"REJECT\n{WHOLE}",
        WHOLE.replace('"', "'"),
        WHOLE.replace("}", ",}"),
        WHOLE.removesuffix("}"),
        WHOLE.replace(", ", "\n"),
        WHOLE.replace("0.25,", "0.25, // it is low\n"),
        "{verdict: REJECT,\n score: 1/4,\n reason: Two.,\n correction: R2}",
        '{"Decision": "rejected", "Rating": "25%", "Feedback": "Two.", "Corrected Answer": "R2"}',
        '{"isCorrect": false, "score": 1, "max_score": 4, "reason": ["Two."], "rightAnswer": "R2"}',
        WHOLE.replace("}", ', "criteria": {"language": {"score": 1}}}'),
    ],
)
def test_a_critique_is_read_as_models_write_json(text):
    assert read(text) == READ


@pytest.mark.parametrize(
    ("text", "critique"),
    [
        ('{"verdict": "ACCEPT", "score": null, "correction": null}', (1, "", "")),
        ('{"result": "correct"}', (1, "", "")),
        ('{"verdict": "REJECT", "confidence": 0.95}', (0, "", "")),
        ('{"score": 0, "correction": 2.50}', (0, "", "2.50")),
        ('{"score": 0, "correction": ["G1", "G2"]}', (0, "", "G1, G2")),
        ('{"score": 0, "correction": "5 \\u03a9\\ud800"}', (0, "", "5 Ω?")),
        ('{"score": 0, "reason": "It is "R2" there."}', (0, 'It is "R2" there.', "")),
        ('{"reason": "It is "R2", not "R1".", "score": 0}', (0, 'It is "R2", not "R1".', "")),
        ('{"score": 0, "reason": "No.", right answer: "R2"}', (0, "No.", "R2")),
        (r'{"score": 0, "correction": "\frac12 \times \\beta"}', (0, "", r"\frac12 \times \beta")),
        (r'{"score": 0, "reason": "a \neq b\nnot c"}', (0, "a \\neq b\nnot c", "")),
        ('{"score": 0, "reason": "No. Verdict: ACCEPT {}"}', (0, "No. Verdict: ACCEPT {}", "")),
        ('Verdict: REJECT\nCorrection: {"score": 1}', (0, "", '{"score": 1}')),
        ('Verdict: REJECT\nCorrection: {"score": 1:0}', (0, "", '{"score": 1:0}')),
        ('It says {"score": 1}.\nVerdict: REJECT', (0, "", "")),
    ],
)
def test_only_the_critics_own_fields_count_and_values_stay_as_typed(text, critique):
    assert read(text) == critique


@pytest.mark.parametrize(
    "text",
    [
        *('{"answer": "4"}', '{"feedback": "Wrong.", "confidence": 0.9}', '{"verdict": true}'),
        *('{"verdict": "ACCEPT or REJECT"}', '{"verdict": ["ACCEPT", "REJECT"]}'),
        *(
            f'{{"verdict": "ACCEPT", "score": {score}}}'
            for score in ("8", "true", '""', "0,5", '"0.3', "[0, 1]", '{"logic": 1}')
        ),
        '{"verdict": "ACCEPT", "verdict": "REJECT"}',
        '{"verdict": "ACCEPT", "correct": false}',
        '{"verdict": "ACCEPT"} or else {"verdict": "REJECT"}',
        'Verdict: REJECT\n{"verdict": "ACCEPT"}',
        '> {"verdict": "ACCEPT"}',
        'Review it in JSON, like {"verdict": "REJECT", "score": 0.1, "reason": "..."}',
        '{"logic": {"score": 1}, "symbols": {"score": 0}}',
        '{"correction": {"answer": "4", "score": 1}}',
        '{"a": ' * 2000,
    ],
    ids=lambda text: text[:50],
)
def test_an_object_without_one_clear_ruling_is_never_guessed_at(text):
    with pytest.raises(Malformed):
        read(text)


def test_a_reply_that_is_cut_anywhere_gives_only_whole_fields():
    found = set()
    for length in range(len(WHOLE) + 1):
        with suppress(Malformed):
            found.add(read(WHOLE[:length], "length"))
    assert found == {(0.25, "", ""), (0.25, "Two.", ""), READ}


PIECES = ['"score":', '"verdict":', '"REJECT"', "{score:", "//", "```", "\n", *"{}[],:\"'\\ 01."]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["stop", "length"]))
def test_any_object_gives_a_score_in_range_or_is_malformed(text, finish_reason):
    with suppress(Malformed):
        assert 0 <= read(f'{{"a": {text}', finish_reason)[0] <= 1
