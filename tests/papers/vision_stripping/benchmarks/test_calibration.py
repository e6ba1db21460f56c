"""Answers are checked against the pictures by OCR and by pixels, not by the generator's data."""

import re
from collections import Counter
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import ImageColor

from vst.datasets import all_benchmarks
from vst.datasets.entries import BenchmarkSettings
from vst.datasets.generated import COLOURS
from vst.images.decode import decode
from vst.papers.vision_stripping.benchmarks import calibration
from vst.papers.vision_stripping.leak import find_leak
from vst.storage.cache import Cache
from vst.tools import measure
from vst.tools.engines import open_engine
from vst.tools.page import Arguments, Page

NEEDS = ("nothing", "text", "layout", "measurement", "gist", "detail", "zoom")


@cache
def entries(size=None, seed=0):
    settings = BenchmarkSettings(size=size)
    return calibration.read(calibration.download(settings, seed), settings, seed).entries


def first(kind):
    return next(entry for entry in entries() if entry.id.endswith(f"-{kind}"))


def answer(entry):
    return entry.options["ABCD".index(entry.answers[0])]


def picture(entry):
    return decode(entry.images[1].read())


def coloured(image, name):
    away = np.abs(np.asarray(image).astype(int) - ImageColor.getrgb(COLOURS[name]))
    return (away.max(axis=2) < 20).astype(np.uint8)


def spots(mask):
    return cv2.connectedComponents(mask.astype(np.uint8))[0] - 1


@pytest.fixture
def page_of(tesseract_on_path, tmp_path):
    return lambda image: Page(image, open_engine("tesseract"), Cache(tmp_path))


def test_the_default_is_twenty_items_of_each_need():
    assert Counter(entry.category for entry in entries()) == dict.fromkeys(NEEDS, 20)
    assert {(entry.grader, entry.answer_form) for entry in entries()} == {("choice", "letter")}


def test_a_study_can_name_another_grader(load):
    assert load("calibration", size=2, grader="exact").census.graders == ("exact",)


def test_a_small_benchmark_is_the_start_of_a_large_one():
    for small, large in zip(entries(14), entries(700), strict=False):
        assert (small.id, small.question, small.options) == (
            large.id,
            large.question,
            large.options,
        )
        assert small.answers == large.answers
    assert [entry.category for entry in entries(14)] == [*NEEDS, *NEEDS]
    for place in (1, 3):
        assert entries(14)[place].images[1].read() == entries(700)[place].images[1].read()


def test_another_seed_gives_other_items():
    pairs = zip(entries(), entries(seed=1), strict=True)
    assert sum(one.options == other.options for one, other in pairs) < 7


def test_items_have_four_distinct_options_and_seldom_repeat():
    assert all(len(set(entry.options)) == 4 for entry in entries(700))
    assert len({entry.id for entry in entries(700)}) == 700
    assert len({(entry.question, entry.options) for entry in entries(700)}) > 680


@pytest.mark.parametrize("size", [4, 14, 28, 50, 140])
def test_answer_positions_are_balanced_overall_and_within_each_need(size):
    for needs in [NEEDS, *([need] for need in NEEDS)]:
        counts = Counter(entry.answers[0] for entry in entries(size) if entry.category in needs)
        tally = [counts[letter] for letter in "ABCD"]
        assert max(tally) - min(tally) <= 1


def by_value(option):
    digits = re.sub(r"[^\d.]", "", option)
    return (float(digits or 0), option)


@pytest.mark.parametrize("need", NEEDS[1:])
def test_no_rule_that_is_blind_to_the_picture_beats_chance(need):
    items = [entry for entry in entries(5600) if entry.category == need]
    learnt, tried = items[:400], items[400:]
    right = Counter(map(answer, learnt))
    offered = Counter(option for entry in learnt for option in entry.options)
    orders = [by_value, len, lambda option: (right[option] + 1) / (offered[option] + 4)]
    for order in orders:
        for rank in range(4):
            hits = sum(sorted(entry.options, key=order)[rank] == answer(entry) for entry in tried)
            # Chance is 100 of 400, with a standard deviation of 8.7.
            assert hits < 130


@pytest.mark.parametrize("kind", ["sign", "ticket", "receipt", "badge", "parcel"])
def test_a_text_item_prints_its_answer_and_no_other_option(kind, page_of):
    entry = first(kind)
    printed = " ".join(word.text for word in page_of(picture(entry)).words)
    assert [option for option in entry.options if option in printed] == [answer(entry)]


@pytest.mark.parametrize("kind", ["rota", "ledger", "board", "town_map"])
def test_a_layout_item_prints_every_option_and_the_place_decides(kind, page_of):
    entry = first(kind)
    xs = {word.text: (word.box[0] + word.box[2]) / 2 for word in page_of(picture(entry)).words}
    assert set(entry.options) <= set(xs)
    if kind == "town_map":
        target = 0 if "left" in entry.question else 640
    else:
        target = xs[re.findall(r" ([A-Z]\w+)", entry.question)[-1]]
    assert min(entry.options, key=lambda option: abs(xs[option] - target)) == answer(entry)


@pytest.mark.parametrize("kind", ["bar_value", "line_value", "pie_share", "row_value"])
def test_measuring_a_chart_gives_its_answer(kind, page_of):
    entry = first(kind)
    text = measure.run(page_of(picture(entry)), Arguments()).text
    label = entry.question.removesuffix("?").split()[-1]
    measured = float(re.search(rf"^{label}: about ([\d.]+)", text, re.MULTILINE)[1])
    assert measured == pytest.approx(by_value(answer(entry))[0], rel=0.05)


def test_the_main_colour_covers_the_most_pixels():
    entry = first("main_colour")
    image = picture(entry)
    assert max(entry.options, key=lambda name: coloured(image, name).sum()) == answer(entry)


def test_a_detail_lies_in_its_key_region_and_the_other_options_elsewhere():
    entry = first("colour_of_shape")
    image = picture(entry)
    region = image.crop(entry.key_region)
    assert all(coloured(image, name).any() for name in entry.options)
    assert [name for name in entry.options if coloured(region, name).sum() > 500] == [answer(entry)]


def test_a_die_shows_as_many_dots_as_the_answer_says():
    entry = first("dots_on_die")
    face = coloured(picture(entry), entry.question.split()[-2])
    assert spots(1 - face) - 1 == int(answer(entry))


def test_a_zoom_item_hides_its_answer_in_a_hundredth_of_the_picture():
    entry = first("tiny_dots")
    image = picture(entry)
    region = image.crop(entry.key_region)
    assert region.width * region.height < 0.01 * image.width * image.height
    assert coloured(region, entry.question.split()[-2]).mean() > 0.4
    assert spots(np.asarray(region).max(axis=2) < 90) == int(answer(entry))


@pytest.mark.parametrize("kind", ["colour_of_shape", "shape_of_colour", "dots_on_die"])
def test_a_description_names_the_colours_in_the_order_of_the_picture(kind):
    entry = first(kind)
    image = picture(entry)
    pixels = {name: np.nonzero(coloured(image, name))[1] for name in COLOURS}
    middles = {name: np.median(xs) for name, xs in pixels.items() if len(xs) > 500}
    named = re.findall("|".join(COLOURS), entry.description)
    assert sorted(named) == sorted(middles)
    assert min(np.diff([middles[name] for name in named])) > -3


@pytest.mark.parametrize("name", [name for name, kind in all_benchmarks().items() if not kind.keys])
def test_every_generated_item_has_a_description_that_declares_no_answer(name):
    settings, loader = BenchmarkSettings(size=35), all_benchmarks()[name].load()
    for entry in loader.read(loader.download(settings, 0), settings, 0).entries:
        assert entry.description
        assert not find_leak(entry.description, entry.options, entry.question)
