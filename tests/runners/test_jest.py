import pytest

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.testing import read
from tests.support.recordings import captured


@pytest.mark.parametrize("name", ["jest-verbose", "jest-pty"])
def test_names_hold_the_file_and_twins_are_numbered(name):
    outcome = read(captured(name), "jest", 1)
    assert outcome.failing == ["a.test.js › s › in › bad", "a.test.js › s › bad", "a.test.js › s › bad #2"]
    assert (outcome.failures[0][1:], outcome.skipped) == (("a.test.js", 1, "a.test.js"), 2)


def test_the_verbose_tree_names_passed_and_skipped_tests():
    outcome = read(captured("jest-verbose"), "jest --verbose", 1)
    assert outcome.passed_names == {"a.test.js › s › in › deep", "a.test.js › s › ok", "b.test.js › top"}
    assert outcome.skipped_names == {"a.test.js › s › sk", "a.test.js › s › td"}


def test_running_counts_are_no_verdict():
    assert read("PASS a.js\nTest Suites: 1 passed, 1 of 2 total\nTests:  3 passed, 3 total\n").verdict == "crashed"


@pytest.mark.parametrize("command", ["jest --watchAll", "npm test"])
def test_each_watch_cycle_is_one_round(command):
    scanner = Scanner(detect_line(command))
    scanner.feed(captured("jest-watch") + b"\n")
    assert [(one.boss, one.failed, one.complete) for one in scanner.rounds()] == [("JEST", 3, True)] * 2
    assert (scanner.rounds(), scanner.finish(0)) == ([], [])


def test_a_cycle_of_changed_files_finishes_only_those():
    scanner = Scanner(detect_line("jest --watch"))
    scanner.feed(b"PASS a.js\nTest Suites: 1 passed, 1 total\nTests:  3 passed, 3 total\n")
    scanner.feed(b"Ran all test suites related to changed files.\n")
    [cycle] = scanner.rounds()
    assert (cycle.verdict, cycle.complete, cycle.finished_units) == ("passed", False, {"a.js"})
