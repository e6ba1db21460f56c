from itertools import product

import pytest

from vst.errors import UserError
from vst.papers.vistra.flowchart import Tag, written
from vst.papers.vistra.reference_tags import read_reference_tags
from vst.papers.vistra.tagging import choices, read_batch, read_incremental, reference_for
from vst.papers.vistra.turns import Use
from vst.records import Condition, Reply

WRONG = Tag(7, "F")


def uses(tools):
    return [Use(step, tool, "", "", None, "") for step, tool in enumerate(tools, start=1)]


def test_the_trace_overrules_the_tagger_on_tools_and_the_grade_and_that_is_counted():
    reply = Reply(content="At first 3:PR?\n**1:Y, 2:S, 3:AY, 4:Y, 6:Z, 7:T**\nThat is all.")
    tags, error, corrected = read_batch(uses("DZ"), reply, WRONG)
    assert (written(tags), error, corrected) == ("1:Y,2:D,3:AY,4:Y,6:Z,7:F", None, 1)


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(content="1:Y,2:D,3:AY,4:N"), "it tags 1 uses of a tool, and the trace has 2"),
        (Reply(content="1:Y,2:D,3:PR,6:Z"), "tag 4: 6:Z cannot come here"),
        (Reply(content="It verifies."), "holds no tags"),
        (Reply(content="1:Y,2:D,3:AY,4:Y,6:Z", finish_reason="length"), "cut short"),
    ],
)
def test_a_sequence_that_does_not_fit_is_invalid_and_not_repaired(reply, error):
    assert error in read_batch(uses("DZ"), reply, WRONG).error


@pytest.mark.parametrize(
    ("first", "error"),
    [("3:AY,4:N", "tag 5: 1:Y cannot"), ("UNCHANGED", "tag 3: 1:Y cannot"), ("Hm.", "no tags")],
)
def test_a_step_that_the_trace_contradicts_is_invalid(first, error):
    assert error in read_incremental(uses("DZ"), [Reply(content=first)]).error


def test_every_choice_that_the_tagger_is_offered_leads_to_a_valid_sequence():
    trace, paths = uses("DZS"), [[]]
    for goes_on in (True, True, False):
        paths = [
            [*path, Reply(content=choice)]
            for path in paths
            for choice in choices(read_incremental(trace, path).tags[-1], goes_on)
        ]
    sequences = [read_incremental(trace, path, WRONG) for path in paths]
    assert {sequence.error for sequence in sequences} == {None}
    roles = {tuple(tag.state for tag in each.tags if tag.names_tool) for each in sequences}
    assert roles == set(product([2], [2, 6], [2, 6]))


def test_a_model_that_sees_no_output_never_reaches_the_state_of_verifying():
    reply = Reply(content="1:Y,2:D,3:EN")
    for tagging in (
        read_batch(uses("D"), reply, WRONG),
        read_incremental(uses("D"), [reply], WRONG),
    ):
        assert (written(tagging.tags), tagging.error) == ("1:Y,2:D,3:EN,7:F", None)
    assert "3:EN" in choices(Tag(2, "D"), goes_on=False).keys() - choices(Tag(2, "D"), True).keys()
    assert "3:EN leads to state 7" in read_incremental(uses("DZ"), [reply]).error


def test_reference_tags_come_from_a_spreadsheets_export(tmp_path):
    file = tmp_path / "tags.csv"
    rows = "ID;Method;Tags\r\n007;large;1:Y,2:D,3:AY,4:N\r\n007;small;1:N,7:F\r\n008;small;\r\n"
    file.write_text(rows, "utf-8-sig")
    references = read_reference_tags(file)
    found = [
        reference_for(Condition(benchmark="b", id=id, method=method), references)
        for id, method in (("007", "large"), ("007", "small"), ("008", "small"))
    ]
    assert found == ["1:Y,2:D,3:AY,4:N", "1:N,7:F", None]


def test_invalid_reference_tags_are_reported_by_row(tmp_path):
    file = tmp_path / "tags.csv"
    file.write_text('id,tags\n1,"1:Y,2:D,3:AY"\n2,1:N,7:T\n3,"1:N,oops"\n')
    with pytest.raises(UserError, match=r"(?s)row 2: tag 4.*row 3: has 3 cells.*row 4: tag 2"):
        read_reference_tags(file)


@pytest.mark.parametrize("remark", ["Note that 4:N ends the tags.", "THOUGHT 1: A statue is found"])
def test_a_repeated_prefix_and_a_closing_remark_leave_good_tags_valid(remark):
    remarked = Reply(content=f"1:Y,2:D,3:AY,4:N\n\n{remark}")
    for tagging in (
        read_batch(uses("D"), remarked, WRONG),
        read_incremental(uses("D"), [remarked], WRONG),
    ):
        assert (written(tagging.tags), tagging.error) == ("1:Y,2:D,3:AY,4:N,7:F", None)
