import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vst.tools.measure.numbers import parse_number, rounded, with_point_restored


@pytest.mark.parametrize(
    ("text", "value", "currency", "unit"),
    [
        ("1,234.5", 1234.5, "", ""),
        ("12 500", 12500, "", ""),
        ("0,125", 0.125, "", ""),
        ("3,5", 3.5, "", ""),
        ("−20%", -20, "", "%"),
        ("$-40", -40, "$", ""),
        ("€2.5M", 2_500_000, "€", ""),
        ("40k", 40_000, "", ""),
        ("68 million tonnes", 68_000_000, "", " tonnes"),
        ("5 m", 5, "", " m"),
        ("0.8 -", 0.8, "", ""),
        ("O%", 0, "", "%"),
    ],
)
def test_a_number_is_read_with_its_sign_multiple_and_unit(text, value, currency, unit):
    number = parse_number(text)
    assert (number.value, number.currency, number.unit) == (value, currency, unit)


@pytest.mark.parametrize("text", ["", "Q1", "05/06", "2010-2012", "02", "000", "4.11 4.08"])
def test_other_labels_are_not_numbers(text):
    assert parse_number(text) is None


@settings(derandomize=True)
@given(st.integers(-(10**9), 10**9), st.sampled_from([",", " ", ""]))
def test_thousands_separators_do_not_change_a_value(cents, separator):
    text = f"{cents / 100:,.2f}".replace(",", separator)
    number = parse_number(text)
    assert (number.text, number.value) == (text, cents / 100)


@settings(derandomize=True)
@given(st.text("0123456789 ,.-%$kO:", max_size=12))
def test_whatever_ocr_gives_a_restored_point_keeps_the_digits(text):
    for number in with_point_restored(text):
        assert list(filter(str.isdigit, number.text)) == list(filter(str.isdigit, text))


@pytest.mark.parametrize(
    ("value", "resolution", "text"),
    [(34.94, 0.12, "34.9"), (12_345, 130, "12300"), (-0.001, 0.1, "0.0"), (0.4567, 0.002, "0.457")],
)
def test_a_measurement_has_no_more_digits_than_a_pixel_is_worth(value, resolution, text):
    assert rounded(value, resolution) == text
