import pytest

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.testing import read
from tests.support.recordings import captured


@pytest.mark.parametrize("name", ["jest-verbose", "jest-pty"])
def test_names_hold_the_file_and_twins_are_numbered(name):
    outcome = read(captured(name), "jest", 1)
    assert outcome.failing == ["a.test.js › s › in › bad", "a.test.js › s › bad", "a.test.js › s › bad #2"]
    assert (outcome.failures[0][1:4], outcome.skipped) == (("a.test.js", 1, "a.test.js"), 2)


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


def summary(tests="1 passed, 1 total", snapshots="0 total"):
    return f"Test Suites: 1 passed, 1 total\nTests:       {tests}\nSnapshots:   {snapshots}\nRan all test suites.\n"


@pytest.fixture(scope="module")
def errors():
    return read(captured("jest-errors"), "jest --verbose", 1)


def test_each_failure_has_its_message_and_frames(errors):
    assert {one.name: (one.cause.message, one.line) for one in errors.failures} == {
        "a.test.js › cart › tax": ("ReferenceError: rund is not defined", 3),
        "a.test.js › cart › total": ("expect(received).toBe(expected) // Object.is equality", 4),
        "a.test.js › cart › a\\nb": ("expect(received).toEqual(expected) // deep equality", 5),
        "a.test.js › db › one": ("no db", 8),
        "a.test.js › str": ('thrown: "plain"', 9),
        "d.test.js › always": ("expect(received).toBe(expected) // Object.is equality", 3),
    }
    assert errors.failures[0].cause.frames == (("cart.js", 1), ("a.test.js", 3))
    assert "Received: 0" in errors.failures[1].cause.report


def test_files_that_do_not_load_are_named_with_the_place(errors):
    causes = {one.name: (one.cause.message, one.cause.frames[0]) for one in errors.unloaded}
    assert causes["b.test.js"] == ("Cannot find module './missing' from 'b.test.js'", ("b.test.js", 1))
    broken = "/home/dev/shop/c.test.js"
    assert causes["c.test.js"] == (f"SyntaxError: {broken}: Unexpected token (2:0)", (broken, 2))


def test_only_a_retry_that_passed_is_reported(errors):
    assert errors.retried == ("d.test.js › flaky",)


@pytest.mark.parametrize(
    ("line", "unit", "file"),
    [
        ("FAIL unit tests ./a.test.js", "unit tests a.test.js", "a.test.js"),
        (" FAIL   unit tests  ./a.test.js", "unit tests a.test.js", "a.test.js"),
        ("FAIL unit tests src/my a.test.js (5.1 s)", "unit tests src/my a.test.js", "src/my a.test.js"),
        ("FAIL @shop/web src/a.test.js", "@shop/web src/a.test.js", "src/a.test.js"),
        ("FAIL ./my a.test.js", "my a.test.js", "my a.test.js"),
    ],
)
def test_a_project_is_told_from_the_path(line, unit, file):
    [failure] = read(f"{line}\n  ● tax\n\n{summary('1 failed, 1 total')}", "npm test", 1).failures
    assert (failure.name, failure.file) == (f"{unit} › tax", file)


@pytest.mark.parametrize(
    "line",
    [
        'Jest: "global" coverage threshold for lines (90%) not met: 50%',
        'Jest: Coverage for lines (50%) does not meet "global" threshold (90%)',
    ],
)
def test_a_coverage_threshold_is_a_gate(line):
    outcome = read(f"PASS ./a.js\n{line}\n{summary()}", "jest", 1)
    assert (outcome.verdict, outcome.gated, outcome.complete) == ("crashed", True, True)


@pytest.mark.parametrize(("exit_code", "verdict"), [(0, "passed"), (1, "crashed")])
def test_an_obsolete_snapshot_is_a_gate_only_if_the_run_fails(exit_code, verdict):
    outcome = read(f"PASS ./a.js\n{summary(snapshots='1 obsolete, 1 passed, 1 total')}", "jest", exit_code)
    assert (outcome.verdict, outcome.gated) == (verdict, bool(exit_code))
