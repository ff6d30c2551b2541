import pytest

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.sdk.outcome import Progress
from clawd_wrap.testing import read
from tests.support.recordings import captured


@pytest.mark.parametrize("name", ["vitest-run", "vitest-run-verbose-pty"])
def test_names_hold_the_file_and_twins_are_numbered(name):
    outcome = read(captured(name), "vitest run", 1)
    assert outcome.failing == ["a.test.js > s > in > bad", "a.test.js > s > bad", "a.test.js > s > bad #2"]
    assert (outcome.failures[0][1:4], outcome.skipped) == (("a.test.js", 1, "a.test.js"), 2)


@pytest.mark.parametrize("label", ["|web| ", " web  "])
def test_a_project_is_named_alike_with_and_without_colour(label):
    assert read(f" RUN  v4\n FAIL  {label}a.js > t\n", "vitest", 1).failing == ["a.js > t [web]"]


def test_running_counts_are_progress_and_no_verdict():
    scanner = Scanner()
    scanner.feed(b" RUN  v4\n Test Files 1 passed (2)\n      Tests 3 passed (7)\n   Start at 09:57:10\n")
    assert scanner.progress() == Progress("VITEST", 0, 3)
    assert scanner.finish(None)[0].verdict == "crashed"


def test_a_rerun_finishes_only_its_files():
    scanner = Scanner(detect_line("vitest"))
    scanner.feed(captured("vitest-watch") + b"\n")
    first, second = scanner.rounds()
    assert (first.failed, first.complete) == (3, True)
    assert (second.verdict, second.complete, second.finished_units) == ("passed", False, {"b.test.js"})
    assert scanner.finish(0) == []


def test_a_file_whose_failures_were_never_listed_is_not_finished():
    outcome = read(" RUN  v4\n ❯ a.js (2 tests | 1 failed) 3ms\n", "vitest", 130)
    assert (outcome.failed, outcome.complete, outcome.finished_units) == (1, False, set())


@pytest.fixture(scope="module")
def errors():
    return read(captured("vitest-errors"), "vitest run --reporter=verbose", 1)


def test_each_failure_has_its_message_also_if_it_shares_a_report(errors):
    assert {one.name: (one.cause.message, one.line) for one in errors.failures} == {
        "a.test.js > cart > tax": ("ReferenceError: rund is not defined", 3),
        "a.test.js > cart > tax 1": ("ReferenceError: rund is not defined", 4),
        "a.test.js > cart > tax 2": ("ReferenceError: rund is not defined", 4),
        "a.test.js > cart > total": ("AssertionError: expected +0 to be 1 // Object.is equality", 5),
        "a.test.js > cart > a\\nb": ("AssertionError: expected { a: 1 } to deeply equal { a: 2 }", 6),
        "a.test.js > str": ("Unknown Error: plain", None),
        "d.test.js > always": ("AssertionError: expected +0 to be 1 // Object.is equality", 3),
    }
    assert errors.failures[0].cause.frames == (("cart.js", 1), ("a.test.js", 3))


def test_a_broken_file_is_told_from_a_broken_suite(errors):
    assert [(one.name, one.cause.frames[0].line) for one in errors.unloaded] == [("b.test.js", 1), ("c.test.js", 1)]
    assert (errors.unreached, errors.complete) == (("a.test.js > db > ",), False)


def test_a_pass_on_retry_is_reported(errors):
    assert errors.retried == ("d.test.js > flaky",)
    brief = " RUN  v4\n ❯ d.js (2 tests | 1 failed) 4ms\n   ✓ flaky 1ms (retry x1)\n"
    assert read(brief, "vitest", 1).retried == ("d.js > flaky",)


def test_a_coverage_threshold_is_a_gate():
    green = " RUN  v4\n Test Files  1 passed (1)\n      Tests  1 passed (1)\n   Duration  1s\n"
    outcome = read(f"{green}ERROR: Coverage for lines (50%) does not meet global threshold (90%)\n", "vitest", 1)
    assert (outcome.verdict, outcome.gated, outcome.complete) == ("crashed", True, True)


@pytest.mark.parametrize("late", ["", "     × b 0ms", "   Start at  00:42:39"])
def test_a_late_line_of_stdout_is_no_part_of_a_title(late):
    report = f"⎯⎯ Failed Tests 1 ⎯⎯\n\n FAIL  a.test.js > a\n{late}\nError: no\n⎯⎯[1/1]⎯\n"
    summary = " Test Files  1 failed (1)\n      Tests  1 failed (1)\n"
    assert read(f" RUN  v4.1.0 /shop\n{report}{summary}", "vitest run", 1).failing == ["a.test.js > a"]
