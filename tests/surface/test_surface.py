import pytest

from surface.names import current, promise, promised


@pytest.fixture(scope="module")
def today():
    return current()


def listed(pairs):
    return "".join(f"\n  {group}: {name}" for group, name in sorted(pairs))


def test_no_promised_name_is_gone(today):
    gone = promised() - today
    assert not gone, f"Users rely on these. Bring them back, beside any new name:{listed(gone)}"


def test_every_public_name_is_promised(today):
    new = today - promised()
    assert not new, f"If these are to stay for ever, run tests/surface/names.py:{listed(new)}"


def test_promising_new_names_keeps_those_that_are_gone(tmp_path):
    file = tmp_path / "names.txt"
    promise({("commands", "run"), ("methods", "P0")}, file)
    promise({("commands", "init")}, file)
    assert promised(file) == {("commands", "run"), ("commands", "init"), ("methods", "P0")}
