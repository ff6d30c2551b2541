import pytest

from clawd_wrap.api import Reader
from clawd_wrap.output.prefilter import Prefilter
from clawd_wrap.registry.catalog import info_of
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


def calls(block, **wakes):
    infos = [info_of(type(boss, (Reader,), {"boss": boss, "wake": wake})) for boss, wake in wakes.items()]
    prefilter, at = Prefilter(infos), 0
    while found := prefilter.next_call(block, at):
        info, at = found
        yield info.boss, block.count("\n", 0, at)


def test_readers_wake_in_the_order_of_their_lines():
    block = "\nnoise\n  cart suite has failed\nRan 3\nall of them passed"
    wakes = {"FIXED": r"Ran \d$", "LATE": ".* of them passed$", "LOOSE": r"\w+ suite has failed$"}
    assert list(calls(block, **wakes)) == [("LOOSE", 1), ("FIXED", 2), ("LATE", 3)]


def test_one_line_wakes_every_reader_that_it_calls_for():
    wakes = {"A": "ok 1", "B": r"(?:not )?ok \d", "C": r"\S+ 1 - the first test", "D": "ok 2"}
    assert sorted(calls("\n ok 1 - the first test", **wakes)) == [("A", 0), ("B", 0), ("C", 0)]
