import pytest

from clawd_wrap.testing import read
from tests.support.recordings import recorded

PLAN_LAST = (
    "TAP version 13\nok 1 - a\nnot ok 2 - b\n    not ok 1 - inner\nnot ok 3 - c # TODO later\nok 4 # SKIP\n1..4\n"
)


def test_plain_tap():
    outcome = read(PLAN_LAST, "make test", 2)
    assert (*outcome[1:5], outcome.failing, outcome.complete) == ("failed", 1, 1, 2, ["b"], True)


def test_streams_add_up():
    assert read(PLAN_LAST + recorded("bats/tap-failures").decode() + PLAN_LAST)[2:4] == (4, 5)


@pytest.mark.parametrize("output", ["1..3\nok 1 a\n", "1..1\nok 1 a\nBail out! no database\n"])
def test_a_stream_that_ends_early_is_no_pass(output):
    assert read(output).verdict == "crashed"


def test_bats_names_are_the_same_on_a_terminal():
    cases = ("pretty-timeout-pty", "tap-timeout", "tap13")
    assert len({tuple(each[:3] for each in read(recorded(f"bats/{case}")).failures) for case in cases}) == 1
