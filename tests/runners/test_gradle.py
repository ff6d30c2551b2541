import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun
from tests.support.selections import picked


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
        "./gradlew --offline --continue :core:test --tests=CartTest.rounds --tests=CartTest.totals --tests=CartTest "
        ":web:test --tests=RouteTest.posts"
    ]


def test_a_class_with_a_display_name_cannot_be_rerun():
    assert rerun("gradle test", Failure("The cart > totals()", unit=":test")) is None


def test_a_tasks_options_follow_it():
    failure = Failure("Ship > Abroad > inner()", unit=":test")
    assert rerun("gradle test --rerun", failure) == ["gradle --continue :test --tests=Ship$*.inner --rerun"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("shop.CartTest > adds FAILED", ":core:test shop.CartTest > adds"),
        ("shop.CartTest.adds FAILED", ":core:test shop.CartTest.adds"),
        ("shop.CartTest\n\n  Test adds() FAILED (1.2s)", ":core:test shop.CartTest > adds()"),
    ],
)
def test_old_versions_and_other_layouts_name_their_tests(line, name):
    output = (
        f":core:testClasses\n:core:test\n\n{line}\n\n4 tests completed, 1 failed\n:core:test FAILED\nBUILD FAILED\n"
    )
    assert read(output).failing == [name]


def test_causes_at_each_length():
    short, full = (outcome_of(f"gradle/{case}").failures for case in ("nested-and-set-up", "full-traces"))
    assert short[4].cause[:2] == ("java.lang.IllegalStateException", (("CartTest.java", 6),))
    assert full[2].cause[:2] == (
        "java.lang.IllegalStateException: no connection",
        (("shop/Cart.java", 4), ("shop/CartTest.java", 6)),
    )
    assert full[0].cause.frames == (("shop/ShipTest.java", 8),)
    assert full[2][:4] == short[4][:4]


def test_a_broken_set_up_and_a_compile_error():
    assert outcome_of("gradle/nested-and-set-up").unreached == ("DbTest > ",)
    (suite,) = outcome_of("gradle/compile-error").unloaded
    assert (suite.name, suite.cause.message, suite.cause.frames[0].line) == ("", "cannot find symbol", 1)


def test_a_coverage_gate():
    output = "> Task :test\nExecution failed for task ':jacocoTestCoverageVerification'.\n> Rule\nBUILD FAILED in 1s\n"
    assert read(output, "gradle check", 1).gated


@pytest.mark.parametrize(("again", "failing", "retried"), [("a", [], ("A > a",)), ("b", ["A > a"], ())])
def test_a_pass_on_retry(again, failing, retried):
    output = f"> Task :test\nA > a FAILED\nA > {again} PASSED\n2 tests completed, 1 failed\nBUILD SUCCESSFUL in 1s\n"
    outcome = read(output, "gradle test", 0)
    assert (outcome.failing, outcome.retried) == (failing, retried)


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("test --tests CartTest", True),
        ("test --tests shop.CartTest.rounds", True),
        (":core:test --tests '*Cart*'", True),
        (":web:test --tests Route :core:test", True),
        (":core:test --tests Route :web:test --tests CartTest", False),
        ("test --tests CartTest.adds", False),
        (":web:test", False),
        ("test --tests 'shop.*'", None),
        ("integrationTest --tests CartTest", None),
    ],
)
def test_what_a_filter_picks(words, answer):
    assert picked(f"gradle {words}", Failure(":core:test CartTest > rounds(int) > [2] 2", unit=":core:test")) is answer
