import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun
from tests.support.selections import picked

SUREFIRE_3 = """[INFO] Running shop.CartTest
[ERROR] Tests run: 3, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.05 s <<< FAILURE! -- in shop.CartTest
[ERROR] shop.CartTest.totals -- Time elapsed: 0.01 s <<< FAILURE!
\tat shop.CartTest.totals(CartTest.java:8)
[ERROR] shop.CartTest.rounds(int)[2] -- Time elapsed: 0 s <<< ERROR!
[INFO] Results:
[ERROR] Tests run: 3, Failures: 1, Errors: 1, Skipped: 0
"""
SUREFIRE_2_12 = """Running shop.CartTest
Tests run: 3, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.05 sec <<< FAILURE!
totals(shop.CartTest)  Time elapsed: 0.01 sec  <<< FAILURE!
\tat shop.CartTest.totals(CartTest.java:8)
rounds(int)[2]  Time elapsed: 0 sec  <<< ERROR!
Results :
Tests run: 3, Failures: 1, Errors: 1, Skipped: 0
"""


@pytest.mark.parametrize("output", [SUREFIRE_3, SUREFIRE_3.replace("[ERROR] ", "Error:  "), SUREFIRE_2_12])
def test_every_version_gives_the_same_names(output):
    outcome = read(output, "mvn test", 1)
    assert (outcome.failed, outcome.passed) == (2, 1)
    assert [failure[:4] for failure in outcome.failures] == [
        ("shop.CartTest.totals", "src/test/java/shop/CartTest.java", 8, "shop.CartTest"),
        ("shop.CartTest.rounds(int)[2]", None, None, "shop.CartTest"),
    ]


@pytest.mark.parametrize("case", ["module-skipped", "module-skipped-quiet"])
def test_a_skipped_module_leaves_only_the_others_finished(case):
    outcome = outcome_of(f"maven/{case}")
    assert (outcome.complete, outcome.finished_units) == (False, {"shop.CartTest", "shop.RateTest"})


@pytest.mark.parametrize("case", ["failures-and-errors", "quiet-failures", "multi-module-summed", "parallel-modules"])
def test_a_red_run_that_skipped_no_module_is_complete(case):
    assert outcome_of(f"maven/{case}").complete


def test_red_unit_tests_keep_verify_from_its_integration_tests():
    assert not read(recorded("maven/failures-and-errors"), "mvn verify", 1).complete


def test_a_fork_that_dies_leaves_the_run_incomplete():
    output = SUREFIRE_3 + "[ERROR] The forked VM terminated without properly saying goodbye.\n"
    assert not read(output, "mvn test", 1).complete


def test_flakes_are_not_named():
    outcome = outcome_of("maven/rerun-flaky")
    assert outcome.failing == ["shop.NetTest.binds", "shop.NetTest.listens"]
    assert outcome.retried == ("shop.NetTest.sometimes",)


def test_a_build_without_tests_is_no_run():
    assert read("[INFO] Scanning for projects...\n[INFO] BUILD SUCCESS\n").verdict is None


def test_later_phases_are_another_suite_but_no_part_of_one():
    test, verify, install = (detect_line(f"mvn {phase}")[0] for phase in ("test", "verify", "install"))
    assert test.selection != verify.selection == install.selection
    assert not verify.partial


def test_report():
    report = report_of("maven/failures-and-errors", "persists")
    assert "no connection" in report
    assert "TaxTest" not in report


def test_rerun():
    failures = [*outcome_of("maven/parallel-modules").failures, Failure("shop.PayIT.pays", unit="shop.PayIT")]
    (command,) = rerun("./mvnw -pl core verify -Dtest=Old", *failures)
    assert command.startswith(
        "./mvnw -pl core verify -Dtest=shop.RateTest#rounds*,shop.CartTest#totals,shop.DbTest,shop.RouteTest#posts "
        "-Dit.test=shop.PayIT#pays -DfailIfNoTests=false "
    )


@pytest.mark.parametrize(
    ("entry", "name", "message"),
    [
        ("Failed tests: \n  adds(shop.CartTest): expected [3]", "shop.CartTest.adds", "expected [3]"),
        ("Failed tests:   adds[1](shop.CartTest): no", "shop.CartTest.adds[1]", "no"),
        ("Tests in error: \n  adds on instance adds(shop.CartTest)(shop.CartTest)", "shop.CartTest.adds", None),
        ("Tests in error: \n  CartTest.adds:21->Base.check:9 » NullPointer", "shop.CartTest.adds", "NullPointer"),
        ("[ERROR] Failures: \n[ERROR]   CartTest>Base.adds:3 no\nOther.line of it", "shop.CartTest.adds", "no"),
        ("[ERROR] Errors: \n[ERROR]   CartTest » IllegalState no", "shop.CartTest", "IllegalState no"),
        ("Failed tests: \nshop.CartTest.adds(shop.CartTest)\n  Run 1: CartTest.adds:6 no", "shop.CartTest.adds", None),
    ],
)
def test_the_list_of_results_names_what_nothing_else_does(entry, name, message):
    total = "Tests run: 5, Failures: 1, Errors: 0, Skipped: 0"
    output = f" T E S T S\nRunning shop.CartTest\n{total}, Time elapsed: 1 sec\nResults :\n\n{entry}\n\n{total}\n"
    (failure,) = read(output).failures
    assert (failure.name, failure.cause and failure.cause.message) == (name, message)


def test_a_cause_and_a_broken_set_up():
    outcome = outcome_of("maven/broken-set-up")
    assert outcome.failures[1].cause[:2] == (
        "java.lang.AssertionError: expected:<120> but was:<45>",
        (("shop/CartTest.java", 5),),
    )
    assert outcome.unreached == ("shop.DbTest$", "shop.DbTest.")
    assert outcome.finished_units == {"shop.CartTest", "shop.TaxTest"}


def test_a_compile_error_has_its_place():
    (suite,) = outcome_of("maven/compile-error").unloaded
    assert (suite.name, suite.cause.message, suite.cause.frames[0].line) == ("", "cannot find symbol", 1)


@pytest.mark.parametrize(("goal", "gated"), [("jacoco-maven-plugin:0.8.12:check", True), ("jar-plugin:3:jar", False)])
def test_only_a_coverage_check_is_a_gate(goal, gated):
    output = recorded("maven/one-class-passes") + f"[ERROR] Failed to execute goal org.x:{goal} (default)\n".encode()
    outcome = read(output, "mvn verify", 1)
    assert (outcome.verdict, outcome.gated) == ("crashed", gated)


@pytest.mark.parametrize("words", ["-D test=A", "--define test=A", "--define=test=A"])
def test_every_spelling_of_a_property_narrows(words):
    assert detect_line(f"mvn test {words}")[0].selection == detect_line("mvn test -Dtest=A")[0].selection
    assert not detect_line(f"mvn test {words.replace('test=A', 'skipTests')}")


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("-Dtest=CartTest", True),
        ("-Dtest=TaxTest,shop.Cart*#adds+round*", True),
        ("-Dtest=**/shop/*Test.java", True),
        ("'-Dtest=#rounds'", True),
        ("-Dtest=!TaxTest", True),
        ("-pl core", True),
        ("-Dtest=Cart", False),
        ("-Dtest=web.CartTest", False),
        ("-Dtest=CartTest#round", False),
        ("-Dtest=*Test,!CartTest#rounds", False),
        ("-Dtest=%regex[.*]", None),
        ("-Dtest=CartTest -Dtest=TaxTest", None),
        ("-Dtest=CartTest -Dgroups=slow", None),
        ("-pl web", None),
    ],
)
def test_what_a_filter_picks(words, answer):
    failure = Failure("shop.CartTest.rounds(int)[2]", "core/src/test/java/shop/CartTest.java", 8, "shop.CartTest")
    assert picked(f"mvn test {words}", failure) is answer


def test_a_test_reported_under_a_nested_class_may_be_in_either():
    failure = Failure("shop.ShipTest.outer", unit="shop.ShipTest$Abroad")
    assert "-Dtest=shop.ShipTest#outer,shop.ShipTest$*#outer " in rerun("mvn test", failure)[0]
    assert picked("mvn test '-Dtest=shop.ShipTest#outer,shop.ShipTest$*#outer'", failure) is True
    assert picked("mvn test '-Dtest=ShipTest$Abroad'", failure) is None
