"""The whole tool, on pictures whose values are known because the tests draw them."""

import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from PIL import Image, ImageDraw, ImageFont, ImageOps

from vst.images.decode import decode
from vst.storage.cache import Cache
from vst.tools import measure
from vst.tools.engines import open_engine
from vst.tools.page import Arguments, Page

pytestmark = pytest.mark.usefixtures("tesseract_on_path")

NAMES = ["North", "South", "East"]


@pytest.fixture
def page_of(tmp_path):
    return lambda image: Page(image, open_engine("tesseract"), Cache(tmp_path))


@pytest.fixture
def axes():
    return Figure((6, 4), dpi=100, layout="constrained").add_subplot()


def picture(axes):
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def read(page):
    return measure.run(page, Arguments()).text


def measured(text):
    return {name: float(value) for name, value in re.findall(r"(.+): about (-?[\d.]+)", text)}


def near(values):
    return pytest.approx(values, rel=0.03)


def test_columns_are_measured_against_an_axis_with_spaced_thousands(axes, page_of):
    axes.bar(NAMES, [12_500, 31_000, 22_000])
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.0f}".replace(",", " "))
    axes.tick_params(labelfontfamily="DejaVu Sans Mono")
    axes.set_title("Sales by region")
    text = read(page_of(picture(axes)))
    assert text.startswith('Bar chart of 3 bars: "Sales by region"\n')
    assert measured(text) == near({"North": 12_500, "South": 31_000, "East": 22_000})
    assert text.endswith("Highest: South\nLowest: North")


def test_negative_rows_keep_their_sign_on_a_dark_background(axes, page_of):
    axes.barh(NAMES, [-25, 40, 15])
    text = read(page_of(ImageOps.invert(picture(axes))))
    assert measured(text) == near({"North": -25, "South": 40, "East": 15})


def test_a_grid_drawn_over_the_bars_does_not_split_them(axes, page_of):
    axes.bar(NAMES, [45, 45, 72])
    axes.grid()
    assert measured(read(page_of(picture(axes)))) == near({"North": 45, "South": 45, "East": 72})


def test_slanted_names_go_to_their_own_columns_on_an_axis_that_starts_above_zero(axes, page_of):
    values = {"Northern Ireland": 62, "Wales": 75, "South West England": 58, "Scotland": 69}
    axes.bar(range(4), values.values())
    axes.set_xticks(range(4), values, rotation=45, ha="right")
    axes.set_ylim(50, 80)
    assert measured(read(page_of(picture(axes)))) == near(values)


@pytest.mark.parametrize("stacked", [False, True])
def test_series_take_their_names_from_the_legend(stacked, axes, page_of):
    places, first = np.arange(2), [30, 50]
    axes.bar(places, first, 0.35, label="Import")
    axes.bar(
        places + (0 if stacked else 0.35), [45, 20], 0.35, first if stacked else 0, label="Export"
    )
    axes.set_xticks(places + (0 if stacked else 0.175), NAMES[:2])
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    assert measured(read(page_of(picture(axes)))) == near(
        {"North, Import": 30, "North, Export": 45, "South, Import": 50, "South, Export": 20}
    )


def test_printed_values_are_given_unaltered_even_where_ocr_loses_a_point(axes, tmp_path):
    class LosesPoint:
        identity = "loses a point"

        def read(self, image):
            words = open_engine("tesseract").read(image)
            return [replace(word, text=word.text.replace("27.35", "2735")) for word in words]

    axes.bar_label(axes.bar(NAMES, [12.5, 27.35, 19]), ["12.50", "27.35", "19"], padding=3)
    axes.margins(y=0.15)
    text = read(Page(picture(axes), LosesPoint(), Cache(tmp_path)))
    assert "North: 12.50\nSouth: 27.35\nEast: 19\n" in text


def test_without_a_scale_lengths_are_relative_and_in_doubt(axes, page_of):
    axes.bar(NAMES, [20, 80, 40])
    axes.set_yticks([])
    finding = measure.run(page_of(picture(axes)), Arguments())
    assert finding.doubts == ("no_axis_scale",)
    assert "North: relative length 0.25\nSouth: relative length 1.00\n" in finding.text
    assert not measured(finding.text)


def test_crossing_lines_are_told_apart_by_colour(axes, page_of):
    years = ["2018", "2019", "2020"]
    axes.plot(years, [20, 60, 35], label="Coal")
    axes.plot(years, [50, 25, 55], label="Wind")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    names = [f"{year}, {series}" for series in ("Coal", "Wind") for year in years]
    expected = dict(zip(names, [20, 60, 35, 50, 25, 55], strict=True))
    assert measured(read(page_of(picture(axes)))) == near(expected)


def test_a_factor_at_the_end_of_the_axis_multiplies_the_values(axes, page_of):
    values = {"North": 1.2e6, "South": 3.4e6, "East": 2.1e6}
    axes.bar(NAMES, values.values())
    assert measured(read(page_of(picture(axes)))) == near(values)


def test_a_peak_between_two_ticks_is_not_hidden(axes, page_of):
    axes.plot([0, 5, 10, 20, 30], [20, 90, 30, 50, 40])
    axes.set_xticks([0, 10, 20, 30])
    text = read(page_of(picture(axes)))
    assert "Highest" not in text
    assert float(re.search(r"ranges from .* to about ([\d.]+)\.", text)[1]) == near(90)


def test_a_doughnut_is_measured_by_angle(axes, page_of):
    axes.pie([5, 3, 2], labels=NAMES, wedgeprops={"width": 0.4})
    assert measured(read(page_of(picture(axes)))) == {"North": 50, "South": 30, "East": 20}


def test_shares_printed_on_a_pie_are_given_unaltered(axes, page_of):
    axes.pie([52.5, 30, 17.5], labels=NAMES, autopct="%.1f%%")
    text = read(page_of(picture(axes)))
    assert all(line in text for line in ("North: 52.5%", "South: 30.0%", "East: 17.5%"))


def finding_of(axes, page_of):
    return measure.run(page_of(picture(axes)), Arguments())


def test_a_coloured_frame_is_no_line(axes, page_of):
    axes.plot(NAMES, [20, 60, 35], color="red")
    axes.spines[:].set(color="blue", linewidth=1.5)
    finding = finding_of(axes, page_of)
    assert measured(finding.text) == near({"North": 20, "South": 60, "East": 35})
    assert finding.doubts == ()


def test_years_without_a_tick_are_read_to_both_ends_of_a_line_that_is_named_there(axes, page_of):
    years, coal = range(1998, 2013), [40 + 7 * year % 23 for year in range(15)]
    for name, values in (("United Kingdom", coal), ("Japan", [value - 25 for value in coal])):
        [line] = axes.plot(years, values, marker=".")
        axes.text(2012.15, values[-1], name, color=line.get_color(), va="center")
    axes.set(xticks=[2000, 2005, 2010], xlim=(1997, 2017), ylim=(0, 70))
    finding = finding_of(axes, page_of)
    read = {name: value for name, value in measured(finding.text).items() if "Japan" not in name}
    assert read == near({f"{year}, United Kingdom": coal[year - 1998] for year in years})
    assert finding.doubts == ()


def test_the_years_under_a_line_near_zero_are_not_its_values(axes, page_of):
    axes.plot(["2018", "2019", "2020", "2021"], [2e3, 3e3, 5e5, 9e5])
    axes.set_ylim(-1e4, 1e6)
    axes.ticklabel_format(axis="y", style="plain")
    assert list(measured(finding_of(axes, page_of).text)) == ["2018", "2019", "2020", "2021"]


def test_a_line_that_goes_on_past_the_last_name_is_in_doubt(axes, page_of):
    axes.plot([20, 60, 35, 50], marker="o")
    axes.set_xticks(range(3), NAMES)
    finding = finding_of(axes, page_of)
    assert finding.doubts == ("partly_read",)
    assert float(re.search(r"ends at about ([\d.]+),", finding.text)[1]) == near(50)


def test_segments_are_read_although_wide_labels_cut_them(axes, page_of):
    halo = [withStroke(linewidth=2.5, foreground="black")]
    parts = {"Farms": [7, 8, 9], "Industry": [50, 40, 30], "Services": [30, 45, 38]}
    floor = np.zeros(3)
    for name, values in parts.items():
        bars = axes.bar(NAMES, values, 0.3, floor, label=name)
        axes.bar_label(bars, fmt="%.3f", label_type="center", color="white", path_effects=halo)
        floor += values
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    found = re.findall(r"(.+): (?:about )?([\d.]+)", finding_of(axes, page_of).text)
    assert {name: float(value) for name, value in found} == pytest.approx(
        {f"{NAMES[at]}, {name}": parts[name][at] for name in parts for at in range(3)}, rel=0.05
    )


@pytest.mark.parametrize("has_headings", [True, False])
def test_segments_are_named_by_their_headings_or_are_in_doubt(has_headings, axes, page_of):
    axes.barh(NAMES, [-30, -45, -20])
    axes.barh(NAMES, [60, 40, 70])
    axes.set_title("A survey", x=-0.09, ha="left", pad=25)
    if has_headings:
        axes.text(-2, 2.7, "Oppose", ha="right")
        axes.text(2, 2.7, "Plan to vote early")
    finding = finding_of(axes, page_of)
    assert ("South, Plan to vote early: about 40" in finding.text) == has_headings
    assert finding.doubts == (() if has_headings else ("unnamed_series",))


def test_a_series_that_only_the_legend_shows_is_a_doubt(axes, page_of):
    axes.bar(NAMES, [20, 80, 40], label="Import")
    axes.bar(NAMES, [0.01] * 3, bottom=[20, 80, 40], label="Export")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    assert finding_of(axes, page_of).doubts == ("partly_read",)


def test_a_bar_of_a_few_pixels_is_a_rough_value(axes, page_of):
    axes.bar(NAMES, [2, 100, 40])
    assert finding_of(axes, page_of).doubts == ("rough_values",)


def test_printed_numbers_that_the_axis_contradicts_are_a_doubt(axes, page_of):
    axes.bar_label(axes.bar(NAMES, [20, 80, 40]), ["55", "31", "97"], padding=3)
    axes.margins(y=0.15)
    assert finding_of(axes, page_of).doubts == ("printed_differs",)


def scene():
    image = Image.new("RGB", (600, 600), "white")
    pen = ImageDraw.Draw(image)
    pen.ellipse((30, 30, 150, 150), "red")
    pen.ellipse((270, 270, 330, 330), "blue")
    pen.polygon([(500, 440), (560, 560), (440, 560)], "red")
    return image


def test_shapes_are_counted_coloured_and_placed(page_of):
    lines = read(page_of(scene())).splitlines()
    assert lines[:3] == [
        "Plain shapes: 3",
        "By shape: circle 2, triangle 1",
        "By color: red 2, blue 1",
    ]
    assert lines[3] == "red circle: top left (x 15%, y 15%, width 20%)"
    assert lines[4].startswith("red triangle: bottom right")


def test_a_huge_picture_is_still_read(page_of):
    assert read(page_of(scene().resize((5000, 5000)))).startswith("Plain shapes: 3\n")


def shaded_table():
    image = Image.new("RGB", (600, 300), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    for row in range(5):
        for left, right in ((20, 280), (284, 420), (424, 580)):
            pen.rectangle(
                (left, 20 + 50 * row, right, 66 + 50 * row), ("#9bc2e6", "#f4b084")[row % 2]
            )
            pen.text((left + 10, 35 + 50 * row), f"Item {10 * (5 - row)}", "black", font)
    return image


@pytest.mark.parametrize(
    "image",
    [
        Image.new("RGB", (400, 300), "white"),
        Image.new("RGB", (400, 300), "black"),
        Image.new("RGB", (1, 1), "red"),
        Image.new("RGB", (9000, 3), "white"),
        Image.fromarray(np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)),
        shaded_table(),
    ],
    ids=["blank", "black", "one pixel", "sliver", "noise", "table"],
)
def test_other_pictures_give_nothing(image, page_of):
    assert not measure.applies(page_of(image))
    assert read(page_of(image)) == ""


@pytest.mark.parametrize("degrees", [2, 20])
def test_a_tilted_chart_gives_no_wrong_value(degrees, axes, page_of):
    values = {"North": 20, "South": 80, "East": 40}
    axes.bar(NAMES, values.values())
    tilted = picture(axes).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor="white")
    for name, value in measured(read(page_of(tilted))).items():
        assert value == pytest.approx(values[name], rel=0.05)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("08546788003698", "India: 2.42"),
        ("166", "Dangerous: 62"),
        ("15948", "Support: 80%"),
        ("two_col_5244", "2019: 15.9"),
    ],
)
def test_real_charts_give_chartqa_s_answers(name, line, shared, page_of):
    assert line in read(page_of(decode((shared / f"real/chartqa/{name}.png").read_bytes())))


@pytest.mark.parametrize("name", ["ocrbench_funsd/82254765", "mmmu_pro_standard/test_Art_113_1"])
def test_a_real_form_or_painting_gives_nothing(name, shared, page_of):
    assert not measure.applies(page_of(decode((shared / f"real/{name}.png").read_bytes())))


def test_a_real_chart_s_top_rule_is_no_line_and_its_last_dots_are_read(shared, page_of):
    name = "OECD_SECONDARY_GRADUATION_RATE_ESP_ITA_MEX_000019"
    text = read(page_of(decode((shared / f"real/chartqa/{name}.png").read_bytes())))
    assert text.startswith("Line chart of 3 lines")
    assert measured(text)["2018, Spain"] == near(74)


@pytest.mark.parametrize(
    ("name", "line", "doubts"),
    [
        ("10146", "2002, Satisfied: 16", ()),
        ("8127", "2016, Play a more active military role: 29%", ()),
        ("4170", "Your local area, Not at all: no bar found", ("partly_read", "rough_values")),
    ],
)
def test_real_charts_are_whole_or_in_doubt(name, line, doubts, shared, page_of):
    image = decode((shared / f"real/chartqa/{name}.png").read_bytes())
    finding = measure.run(page_of(image), Arguments())
    assert line.replace(" ", "") in finding.text.replace(" ", "")
    assert finding.doubts == doubts
