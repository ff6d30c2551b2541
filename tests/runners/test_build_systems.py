import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun

INNER_RUN = b"--- FAIL: TestInner (0.00s)\nFAIL\nFAIL\tex.com/m\t0.1s\n"


def test_ctest_names_only_its_own_tests():
    outcome = outcome_of("ctest/trap-repeats-and-inner-summary")
    assert (outcome.failing, outcome.skipped_names) == (["adds (two) items", "nested", "missing"], {"gpu"})


@pytest.mark.parametrize(
    ("case", "mark"),
    [
        ("ctest/gtest-inside", b"Running main()"),
        ("meson/trap-errorlogs", b"Ok:   9"),
        ("bazel/timeout-and-logs-pty", b"12 failed"),
    ],
)
def test_a_runner_inside_a_test_is_only_text(case, mark):
    noisy, plain = read(recorded(case).replace(mark, INNER_RUN + mark)), read(recorded(case))
    assert (noisy._replace(failures=()), noisy.failing) == (plain._replace(failures=()), plain.failing)


def test_ctest_rerun():
    assert rerun("ctest --test-dir build -R old", Failure("a (b)"), Failure("-c.d")) == [
        r"ctest --test-dir build -R ^(a \(b\)|-c\.d)$"
    ]


def test_a_bazel_target_that_does_not_build_leaves_the_run_incomplete():
    output = """//a:one      FAILED TO BUILD
//a:two      FLAKY, failed in 1 out of 2 in 0.1s
//a:three    FAILED in 3 out of 3 in 0.1s
Executed 2 out of 3 tests: 1 test passes, 1 fails to build and 1 fails locally.
"""
    outcome = read(output, "bazel test //...", 1)
    assert (outcome.failing, outcome.failed, outcome.passed, outcome.complete) == (["//a:three"], 1, 1, False)


def test_automake_names_tests_by_folder_and_stops_at_a_red_one():
    stopped, whole = outcome_of("make/automake-stops-in-folder"), outcome_of("make/automake-folders-verbose")
    assert (stopped.complete, stopped.finished_units) == (False, {"sub"})
    assert (whole.complete, whole.failing) == (True, [*stopped.failing, "b.sh"])


def test_another_runners_fail_lines_are_not_automakes():
    outcome = read(
        "FAIL: test_a (m.C.test_a)\n" + "-" * 70 + "\nRan 1 test in 0.0s\n\nFAILED (failures=1)\n", "make test", 2
    )
    assert (outcome.boss, outcome.failed) == ("UNITTEST", 1)


@pytest.mark.parametrize(
    ("case", "test", "own", "other"),
    [
        ("ctest/gtest-inside", "math_tests", "Math.Wraps", "smoke"),
        ("meson/trap-errorlogs", "noisy", "Fail:  9", "surprise"),
        ("bazel/timeout-and-logs-pty", "wait_test", "timed out", "expected 120"),
    ],
)
def test_report(case, test, own, other):
    assert own in report_of(case, test)
    assert other not in report_of(case, test)
