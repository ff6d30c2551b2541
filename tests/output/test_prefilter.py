import pytest

from clawd_wrap.testing import read
from tests.support.recordings import recorded

FLOOD = b"compiling widget\n" * 50_000


def test_a_run_is_found_after_a_flood():
    run = recorded("pytest/default-pipe")
    assert read([FLOOD, FLOOD, run, FLOOD]) == read(run)


@pytest.mark.parametrize("line", ["make: Nothing to be done for 'test'.", "gmake: 'check' is up to date."])
def test_a_reader_that_is_awake_gets_its_line_in_a_flood(line):
    assert read([FLOOD, FLOOD], "make test", 0).verdict == "passed"
    assert read([FLOOD, FLOOD + line.encode() + b"\n" + FLOOD], "make test", 0).verdict == "empty"
