import pytest

from vst.tools.measure.chart import Chart, DataPoint, describe
from vst.tools.measure.names import Category, with_other_years


def doubts(*series):
    return describe(Chart("Bars", "", [DataPoint("2020", name, "5", 5) for name in series])).doubts


@pytest.mark.parametrize("names", [("Will wait", "d to vote early"), ("Men", "Men")])
def test_a_fragment_or_a_repeated_name_is_a_doubt(names):
    assert doubts(*names) == ("unsure_names",)


@pytest.mark.parametrize("names", [("male", "female"), ("Amazon", "eBay")])
def test_other_names_in_lower_case_are_not(names):
    assert doubts(*names) == ()


@pytest.mark.parametrize(("rough", "expected"), [(1, ()), (2, ("rough_values",))])
def test_a_chart_is_in_doubt_if_over_a_tenth_of_its_values_are(rough, expected):
    points = [DataPoint(str(n), "", "5", 5, "rough_values" * (n < rough)) for n in range(10)]
    assert describe(Chart("Bars", "", points)).doubts == expected


def test_a_large_chart_is_a_table_in_which_a_late_series_keeps_its_column():
    points = [
        DataPoint(str(year), name, f"about {year % 100}", year % 100, place=year)
        for name, first in (("Chile", 1951), ("Peru", 1950))
        for year in range(first, 2000)
    ]
    lines = describe(Chart("Lines", "", points)).text.splitlines()
    assert lines[1:4] == [
        "Columns (~ means about): Chile | Peru",
        "1950: - | ~50",
        "1951: ~51 | ~51",
    ]


def test_no_year_is_added_where_the_axis_jumps():
    years = {2002: 80, 2007: 100, 2009: 140, 2011: 180}
    names = with_other_years([Category(str(year), x) for year, x in years.items()], 80, 201)
    assert [int(one.name) for one in names] == [2002, *range(2007, 2013)]
