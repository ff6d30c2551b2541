import pytest

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.sdk.outcome import Progress
from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded


@pytest.mark.parametrize("name", ["pytest", "pytest-v-pty", "pytest-qq"])
def test_names_and_count_are_the_same_at_any_verbosity(name):
    outcome = read(captured(name), "pytest", 1)
    inside = ["test_p[a - b]", "test_p[c] - d]", "TestK::test_both", "U::test_sub"]
    assert outcome.failing == [f"tests/test_a.py::{test}" for test in inside]
    assert (outcome.failed, outcome.complete) == (4, True)
    assert outcome.failures[0][1:3] == ("tests/test_a.py", 8)


def test_verbose_lines_name_passed_and_skipped_tests():
    outcome = read(captured("pytest-v-pty"), "pytest -v", 1)
    assert outcome.passed_names == {f"tests/test_a.py::{t}" for t in ("test_ok", "test_p[ok PASSED]", "U::test_u")}
    assert outcome.skipped_names == {"tests/test_a.py::test_s"}


def test_a_printed_list_names_nothing():
    assert "x.py::ghost" not in read(captured("pytest-rN"), "pytest -rN", 1).failing


def test_without_the_short_summary_names_come_from_titles_and_dots():
    whole = recorded("pytest/default-pipe")
    lines = [line for line in whole.splitlines(True) if not line.startswith(b"FAILED") and b"short test" not in line]
    assert read(lines, "pytest -rN", 1).failures == read(whole, "pytest", 1).failures


def test_a_green_run_without_a_summary_needs_its_exit_status():
    assert read("...  [100%]\n", "pytest -qq", 0).verdict == "passed"
    assert read("...  [100%]\n").verdict == "crashed"
    assert read("sss  [100%]\n", "pytest -qq", 0).verdict == "empty"


def test_a_session_that_a_test_started_cannot_win_for_a_killed_run():
    header = "=== test session starts ===\n"
    assert read(f"{header}{header}=== 3 passed in 0.1s ===\n").verdict == "crashed"


@pytest.mark.parametrize("line", ["ERROR b.py", "!!! stopping after 1 failures !!!", "!!! KeyboardInterrupt !!!"])
def test_a_run_that_missed_tests_is_incomplete(line):
    counts = "1 failed, 1 error" if line.startswith("ERROR") else "1 failed"
    outcome = read(f"= short test summary info =\nFAILED a.py::t\n{line}\n== {counts} in 1.0s ==\n", "pytest", 1)
    assert (outcome.failed, outcome.complete) == (1, False)


def test_dots_count_before_their_line_ends():
    scanner = Scanner(detect_line("pytest"))
    scanner.feed(b"=== test session starts ===\na.py .F  [ 40%]\nb.py \x1b[32m.\x1b[0m.F")
    assert scanner.progress() == Progress("PYTEST", 2, 3)


def test_loop_on_fail_reruns_only_part():
    cycle = b"=== test session starts ===\n=== 1 failed in 0.1s ===\n####### waiting for changes #######\n"
    scanner = Scanner(detect_line("pytest -f"))
    scanner.feed(cycle * 2)
    assert [(one.failed, one.complete) for one in scanner.rounds()] == [(1, True), (1, False)]


@pytest.mark.parametrize("chunk", [50, 5000, 10**6])
def test_passing_lines_are_counted_past_the_room_for_names(monkeypatch, chunk):
    monkeypatch.setattr("clawd_wrap.sdk.reader.PASSING_CHARACTERS", 500)
    lines = [f"t.py::test_x[{number}] {'FAILED' if number == 900 else 'PASSED'} [ 50%]\n" for number in range(1000)]
    output, scanner = "".join(["=== test session starts ===\n", *lines]).encode(), Scanner()
    for start in range(0, len(output), chunk):
        scanner.feed(output[start : start + chunk])
    assert scanner.progress() == ("PYTEST", 1, 999)
    assert 0 < len(scanner.finish(1)[0].passed_names) < 50


def test_a_run_without_a_header_or_percentages_hides_no_runner_before_it():
    quiet = b"F.\n=== FAILURES ===\n=== short test summary info ===\nFAILED a.py::t\n1 failed, 1 passed in 0.1s\n"
    before = recorded("jest/default-pipe")
    assert read(before + quiet).failed == read(before).failed + 1


@pytest.mark.parametrize(("progress", "verdict"), [("[100%]", "passed"), ("[3/3]", "passed"), ("[3/4]", "empty")])
def test_a_run_without_a_summary_is_whole_in_either_style_of_progress(progress, verdict):
    assert read(f"...  {progress}\n", "pytest -qq", 0).verdict == verdict
