from vst import wording

NAN = float("nan")


def test_numbers_are_written_one_way():
    assert wording.estimate(21, 14.17, 29.98) == "21.0 [14.2, 30.0]"
    assert wording.estimate(3, NAN, NAN, sign=True) == "+3.0"
    assert [wording.signed(each) for each in (-0.04, 0.04, -2, NAN)] == ["0.0", "0.0", "−2.0", "–"]
    assert [wording.p_value(p) for p in (0.0004, 0.0312, NAN)] == ["<0.001", "0.031", "–"]
    assert [wording.yes_no(flag) for flag in (True, False, NAN)] == ["yes", "no", "–"]
