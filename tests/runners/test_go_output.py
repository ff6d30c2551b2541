import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded
from tests.support.reruns import report_of, rerun


@pytest.mark.parametrize("name", ["go-test", "go-test-v", "go-test-json"])
def test_every_format_gives_the_same_failures_and_a_panic_leaves_its_package_unfinished(name, project):
    (project / "go.mod").write_text("module ex.com/m\n")
    outcome = read(captured(name), "go test ./...", 1)
    assert outcome.failures == (
        Failure("ex.com/m/a.TestA/x_y", "a/a_test.go", 3, "ex.com/m/a"),
        Failure("ex.com/m/b.TestP", unit="ex.com/m/b"),
    )
    assert (outcome.complete, outcome.finished_units) == (False, {"ex.com/m/a", "ex.com/m/c"})


@pytest.mark.parametrize("name", ["go-test-v", "go-test-json"])
def test_passed_and_skipped_tests_are_named(name):
    outcome = read(captured(name))
    assert outcome.passed_names == {"ex.com/m/a.TestA/ok", "ex.com/m/c.TestOk"}
    assert (outcome.passed, outcome.skipped, outcome.skipped_names) == (2, 1, {"ex.com/m/a.TestS"})


def test_fail_fast_finishes_no_red_package():
    outcome = read(recorded("go/failfast"), "go test -failfast ./...", 1)
    assert (outcome.complete, outcome.finished_units) == (False, set())


def test_a_package_that_does_not_build_makes_the_rest_incomplete():
    outcome = read(recorded("go/build-failed") + recorded("go/packages-pty"), "go test ./...", 1)
    assert (outcome.failed, outcome.complete) == (6, False)


def test_a_script_that_prints_a_failure_line_and_succeeds_is_no_run():
    assert read("--- FAIL: TestGhost (0.00s)\n", "./deploy.sh", 0).verdict is None


def test_a_file_is_left_out_unless_its_package_is_in_this_module(project):
    (project / "go.mod").write_text("module ex.com/m/a/other\n")
    assert read(captured("go-test")).failures[0] == Failure("ex.com/m/a.TestA/x_y", unit="ex.com/m/a")


@pytest.mark.parametrize("case", ["go/output-without-newline", "go/json-packages"])
def test_the_report_is_that_of_the_tests_own_package(case):
    report = report_of(case, "store.TestNew")
    assert "got 4" in report
    assert "got 3" not in report
    assert "first try" not in report


def test_a_rerun_keeps_the_tags_and_what_is_for_the_binary():
    failure = Failure("m/a.TestA/[x]", unit="m/a")
    assert rerun("go test -tags db -run A ./... -args -big", failure) == [
        r"go test -tags db -v -run=^TestA$/^\[x\]$ m/a -args -big"
    ]


def test_loose_files_are_rerun_as_files():
    failure = Failure("command-line-arguments.TestA", unit="command-line-arguments")
    assert rerun("go test a_test.go", failure) == ["go test -v -run=^TestA$ a_test.go"]
