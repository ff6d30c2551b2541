import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun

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
    assert outcome.failures == (
        Failure("shop.CartTest.totals", "src/test/java/shop/CartTest.java", 8, "shop.CartTest"),
        Failure("shop.CartTest.rounds(int)[2]", unit="shop.CartTest"),
    )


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
    assert outcome_of("maven/rerun-flaky").failing == ["shop.NetTest.binds", "shop.NetTest.listens"]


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
