import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun


def test_a_red_project_may_have_kept_others_from_running():
    outcome = outcome_of("gradle/stops-at-first-project")
    assert (outcome.complete, outcome.finished_units) == (False, {":core:test"})
    assert {failure.unit for failure in outcome.failures} == {":core:test"}


@pytest.mark.parametrize("case", ["failures-pty", "quiet-failures", "continue-with-events"])
def test_one_project_or_continue_is_complete(case):
    assert outcome_of(f"gradle/{case}").complete


def test_a_green_task_has_finished_but_hides_its_count():
    outcome = read(b"> Task :api:test\n" + recorded("gradle/stops-at-first-project"), "gradle test", 1)
    assert (outcome.passed, outcome.finished_units) == (None, {":api:test", ":core:test"})


def test_a_build_without_a_test_task_is_no_run():
    assert read("> Task :compileTestJava\n> Task :testClasses\nBUILD SUCCESSFUL in 1s\n").verdict is None


@pytest.mark.parametrize(("tasks", "verdict"), [("1 actionable task: 1", "empty"), ("2 actionable tasks: 2", "passed")])
def test_a_terminal_shows_only_how_many_tasks_there_were(tasks, verdict):
    assert read(f"BUILD SUCCESSFUL in 1s\n{tasks} up-to-date\n", "gradle test", 0).verdict == verdict


def test_report():
    assert report_of("gradle/continue-with-events", "posts()").endswith("RouteTest.java:2")


def test_rerun():
    assert rerun("./gradlew --offline check", *outcome_of("gradle/continue-with-events").failures) == [
        "./gradlew --offline --continue :core:test --tests=CartTest.rounds --tests=CartTest.totals --tests=CartTest* "
        ":web:test --tests=RouteTest.posts"
    ]


def test_a_class_with_a_display_name_cannot_be_rerun():
    assert rerun("gradle test", Failure("The cart > totals()", unit=":test")) is None
