import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter

from vst.methods.evidence import Graph, compact_view, shorten
from vst.methods.settings import Budgets
from vst.tools.page import Finding


def view(*texts, summary=None):
    graph = Graph(1800)
    for text in texts:
        graph.add("ocr", 1, Finding(text=text))
    if summary:
        graph.add("summary", None, Finding(text=summary))
    return compact_view(graph.nodes, [1], Budgets(), labelled=True).text


NUMBERS = st.builds(
    lambda n, gap: gap.join(["1,234.56"] * n), st.integers(0, 400), st.sampled_from(" \n")
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(NUMBERS, max_size=12), NUMBERS)
def test_the_view_keeps_its_limits_and_alters_no_number(texts, summary):
    shown = view(*texts, summary=summary)
    assert len(shown) <= 1800
    assert shown.count(", quality ") <= 8
    assert set(re.findall(r"\d[\d,.]*", shown.removeprefix("Image 1:"))) <= {"1,234.56"}


def test_a_cut_is_marked_and_falls_between_rows():
    rows = [f"row {n} | {n * 11}" for n in range(400)]
    *kept, last = view("\n".join(rows)).splitlines()[2:]
    assert kept == rows[: len(kept)]
    assert last == f"{rows[len(kept)]} [cut]"


def test_text_without_spaces_is_cut_and_not_dropped():
    assert shorten("文" * 100, 26) == "文" * 20 + " [cut]"


def test_a_long_node_does_not_crowd_out_a_short_one():
    shown = view(" ".join(map(str, range(2000))), "total 42")
    assert "total 42" in shown
    assert len(shown) > 1700


def test_the_first_tool_s_finding_stays_whole_where_a_later_one_can_give_way():
    values = "\n".join(f"bar {n}: {n * 7}" for n in range(100))
    shown = view(values, " ".join(map(str, range(2000))))
    assert len(values) > 1100
    assert values in shown
    assert shown.endswith("[cut]")


def test_the_best_and_newest_nodes_are_shown_in_the_order_found():
    shown = view(*(f"fact {n}" for n in range(10)), "")
    assert re.findall(r"fact (\d)", shown) == list("23456789")


def printed(size):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((4, 4), "Total 42", "black", font_size=30)
    return image


@pytest.mark.parametrize(
    ("finding", "crop", "quality", "reasons"),
    [
        (Finding(text="Total 42", confidence=0.9), printed((200, 50)), "ok", ()),
        (Finding(text=" "), None, "low", ("empty_ocr",)),
        (Finding(text="seen before"), None, "low", ("duplicate",)),
        (Finding(text="~ ^ -- '' ; a"), None, "low", ("noisy",)),
        (Finding(text="42"), printed((200, 8)), "low", ("tiny_crop",)),
        (
            Finding(text="42"),
            printed((200, 50)).filter(ImageFilter.GaussianBlur(6)),
            "low",
            ("blurry_crop",),
        ),
        (Finding(text="42", confidence=0.3), None, "uncertain", ("low_confidence",)),
        (Finding(text="42", doubts=("no_axis_scale",)), None, "uncertain", ("no_axis_scale",)),
    ],
)
def test_guards_label_a_node_and_remove_nothing(finding, crop, quality, reasons):
    graph = Graph(1800)
    graph.add("ocr", 1, Finding(text="seen before"))
    node = graph.add("ocr", 1, finding, crop=crop)
    assert (node.quality, node.quality_reasons, node.raw) == (quality, reasons, finding.text)
    assert len(graph.nodes) == 2
