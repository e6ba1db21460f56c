from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vst.papers.vistra.commands import read_tags
from vst.papers.vistra.flowchart import acceptance, course, is_correct, read_sequence

TOOLS = "DSZMVO"
# The flowchart once more, as its description gives it: each state's tags, and where each leads.
FLOWCHART = {
    1: {"Y": [2], "N": [7]},
    2: {tool: [3] for tool in TOOLS},
    3: {found + then: [to] for found in "EPA" for then, to in {"R": 1, "Y": 4, "N": 7}.items()},
    4: {"N": [7], "Y": [6, 5]},
    5: {"Y": [6]},
    6: {tool: [7, 6, 3, 1] for tool in TOOLS},
    7: {"T": [], "F": []},
}
QUICK = settings(derandomize=True, max_examples=150, deadline=None)


@st.composite
def walks(draw):
    tags, states = [], [1]
    while states:
        state = draw(st.sampled_from(states))
        answer = draw(st.sampled_from(sorted(FLOWCHART[state])))
        tags.append((state, answer))
        states = FLOWCHART[state][answer]
    return tags


def line_of(tags):
    return ",".join(f"{state}:{answer}" for state, answer in tags)


@pytest.mark.parametrize(
    ("line", "behaviours"),
    [
        # All that the paper prints: Figure 1's trace (3.2), and the two frequent patterns (4.3).
        ("1:Y,2:D,3:PR,1:Y,2:S,3:AY,4:N,7:F", ("direct", "replanning", False)),
        ("1:Y,2:D,3:AY,4:Y,6:Z,7:T", ("verified", "straight", True)),
        ("1:Y,2:M,3:AY,4:N,7:T", ("direct", "straight", True)),
        # No output, as it is tagged now, and as 0.1.0 tagged it.
        ("1:Y,2:D,3:EN,7:F", ("direct", "straight", False)),
        ("1:Y,2:D,3:EY,4:N,7:F", ("direct", "straight", False)),
        ("1:N,7:T", ("direct", "straight", True)),
        ("1:Y,2:D,3:AY,4:Y,5:Y,6:D,6:D,7:T", ("verified", "straight", True)),
        ("1:Y,2:D,3:PY,4:Y,6:Z,7:T", ("direct", "straight", True)),
        ("1:Y,2:D,3:ER,1:Y,2:S,3:ER,1:Y,2:D,3:AY,4:N,7:F", ("direct", "cyclic", False)),
        ('"1:y, 2 : d, 3:ay, 4:n, 7:t",', ("direct", "straight", True)),
    ],
)
def test_a_sequence_has_the_behaviours_that_the_paper_defines(line, behaviours):
    tags, departure = read_sequence(line)
    assert departure is None
    assert (acceptance(tags), course(tags), is_correct(tags)) == behaviours


@pytest.mark.parametrize(
    ("line", "position", "words"),
    [
        ("2:D,3:AY,4:N,7:T", 1, "starts with state 1"),
        ("1:Y,2:D,3:PR,2:S,3:AY,4:N,7:T", 4, "3:PR leads to state 1"),
        ("1:Y,2:D,3:AY,7:T", 4, "3:AY leads to state 4"),
        ("1:Y,2:D,3:EN,4:Y,6:Z,7:T", 4, "3:EN leads to state 7"),
        ("1:Y,2:D,3:AY,4:N,6:Z,7:T", 5, "4:N leads to state 7"),
        ("1:Y,2:D,3:AY,4:N", 5, "ends too early"),
        ("1:N,7:T,7:T", 3, "7:T ends a sequence"),
        ("1:Y,2:X,3:AY,4:N,7:T", 2, "takes D, S, Z, M, V or O"),
        ("1:Y,detect,3:AY", 2, "'DETECT' is no tag"),
        ("1:Y,3:AY,detect", 2, "1:Y leads to state 2"),
    ],
)
def test_the_validator_says_where_a_sequence_leaves_the_flowchart(line, position, words):
    _, departure = read_sequence(line)
    assert departure.position == position
    assert words in departure.reason


@QUICK
@given(walks())
def test_every_walk_is_valid_and_has_exactly_one_course(walked):
    tags, departure = read_sequence(line_of(walked))
    assert departure is None
    uses = Counter(answer for state, answer in walked if state == 2)
    holds = {
        "cyclic": any(count >= 2 for count in uses.values()),
        "replanning": uses.total() >= 2 and set(uses.values()) == {1},
        "straight": uses.total() <= 1,
    }
    assert [name for name, it_does in holds.items() if it_does] == [course(tags)]


@QUICK
@given(walks(), st.data())
def test_a_step_off_the_flowchart_is_found_where_it_is_taken(walked, data):
    kept = walked[: data.draw(st.integers(1, len(walked)))]
    state, answer = kept[-1]
    wrong = data.draw(st.sampled_from(sorted(FLOWCHART.keys() - {*FLOWCHART[state][answer]})))
    line = line_of([*kept, (wrong, next(iter(FLOWCHART[wrong]))), *walked[len(kept) :]])
    assert read_sequence(line)[1].position == len(kept) + 1


def test_the_command_reports_every_line_of_a_file_from_windows(tmp_path):
    file = tmp_path / "tags.txt"
    file.write_bytes("\ufeff1:Y,2:D,3:AY,4:Y,6:Z,7:T\r\n\r\n1:Y,7:F\r\n".encode())
    keys = ("line", "valid", "acceptance", "course", "correct", "position")
    assert [tuple(line[key] for key in keys) for line in read_tags(file)] == [
        (1, True, "verified", "straight", True, None),
        (3, False, None, None, None, 2),
    ]
