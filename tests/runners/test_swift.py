import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.reruns import outcome_of, rerun
from tests.support.selections import picked

SERIAL = """Test Suite 'All tests' started at 2025-01-01 10:00:00.000.
Test Case '-[ShopTests.CartTests testSum]' started.
/src/CartTests.swift:6: error: -[ShopTests.CartTests testSum] : XCTAssertTrue failed
Test Case 'Printed.testFake' failed (0.1 seconds).
Test Case '-[ShopTests.CartTests testSum]' failed (0.163 seconds).
Test Case '-[ShopTests.CartTests testAdd]' started.
Test Case '-[ShopTests.CartTests testAdd]' passed (0.001 seconds).
Test Suite 'All tests' failed at 2025-01-01 10:00:01.000.
** TEST FAILED **
"""
PARALLEL = """Test case 'CartTests.testSum()' failed on 'Clone 1 of iPhone 16 - xctest (595)' (0.278 seconds)
Test case 'CartTests.testSum()' {} on 'Clone 2 of iPhone 16 - xctest (596)' (0.278 seconds)
Test case 'Refunds/inFull()' passed on 'Clone 1 of iPhone 16 - xctest (595)' (0.001 seconds)
** TEST {} **
"""
SWIFT_TESTING = """\U001007c8  Test run started.
\U00100884  Test doubles(n:) recorded an issue with 1 argument n → 2 at A.swift:4:3: Expectation failed
\U00100884  Test doubles(n:) with 3 test cases failed after 0.001 seconds with 1 issue.
× Test adds() failed after 0.001 seconds with 1 issue.
× Test adds() failed after 0.001 seconds with 1 issue.
√ Test "adds twice" passed after 0.001 seconds.
× Suite Cart failed after 0.001 seconds with 3 issues.
× Test run with 4 tests in 2 suites failed after 0.002 seconds with 3 issues.
"""


@pytest.mark.parametrize("output", [SERIAL, PARALLEL.format("failed", "FAILED")])
def test_xcodebuild(output):
    outcome = read(output, "xcodebuild test", 65)
    assert (*outcome[:4], outcome.failing, outcome.complete) == ("XCODE", "failed", 1, 1, ["CartTests.testSum"], True)


def test_a_test_that_passes_on_retry_has_passed():
    assert read(PARALLEL.format("passed", "FAILED"), "xcodebuild test -retry-tests-on-failure", 65).failing == []
    assert read(PARALLEL.format("passed", "SUCCEEDED")).verdict == "passed"


@pytest.mark.parametrize("output", ["** TEST BUILD FAILED **\n", "** TEST FAILED **\n", SERIAL.partition("/src")[0]])
def test_no_test_failed_but_the_run_did(output):
    assert read(output, "xcodebuild test | tee log", 0).verdict == "crashed"


def test_swift_testing_counts_namesakes_and_not_arguments():
    outcome = read(SWIFT_TESTING)
    assert (outcome.failing, outcome.passed) == (["doubles(n:)", "adds()", "adds() #2"], 1)
    assert outcome.failures[0][1:3] == ("A.swift", 4)


def test_a_parallel_pass_has_no_count():
    output = "[1/1] Testing ShopTests.CartTests/testAdd\n✔ Test run with 0 tests passed after 0 seconds.\n"
    assert read(output, "swift test --parallel", 0)[1:4] == ("passed", 0, None)


CRASH = """Test Suite 'All tests' started at 2025-01-01 10:00:00.000.
Test Case '-[ShopTests.CartTests testFirst]' started.
Shop/Cart.swift:21: Fatal error: Index out of range
"""
RESTART = """Restarting after unexpected exit, crash, or test timeout; summary will include earlier totals.
Test Suite 'Selected tests' failed at 2025-01-01 10:00:05.000.
Failing tests:
\tCartTests.testFirst()
\t-[TaxTests testRate]

** TEST FAILED **
"""


@pytest.mark.parametrize(("rest", "others", "complete"), [("", [], False), (RESTART, ["TaxTests.testRate"], True)])
def test_a_test_that_crashes_has_failed(rest, others, complete):
    outcome = read(CRASH + rest, "xcodebuild test", 65)
    assert (outcome.failed, outcome.failing) == (1 + len(others), ["CartTests.testFirst", *others])
    assert outcome.failures[0].cause[:2] == ("Fatal error: Index out of range", (("Shop/Cart.swift", 21),))
    assert outcome.complete is complete


def test_a_retry_is_reported():
    assert read(PARALLEL.format("passed", "SUCCEEDED")).retried == ("CartTests.testSum",)


def test_causes():
    assert read(SERIAL).failures[0].cause[:2] == ("XCTAssertTrue failed", (("/src/CartTests.swift", 6),))
    assert read(SWIFT_TESTING).failures[0].cause[:2] == ("Expectation failed", (("A.swift", 4),))
    (suite,) = outcome_of("swift/compile-error").unloaded
    assert (suite.cause.message[:14], suite.cause.frames[0].line) == ("cannot convert", 2)


SUM = Failure("CartTests.testSum", unit="ShopTests")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("swift test --filter ShopTests.CartTests/testSum", True),
        ("swift test --filter CartTests --skip Sum", None),
        ("xcodebuild test -only-testing:ShopTests/CartTests", True),
        ("xcodebuild test -only-testing ShopTests/CartTests/testAdd", False),
        ("xcodebuild test -skip-testing:ShopTests", False),
        ("xcodebuild test -only-testing:UITests", None),
    ],
)
def test_what_a_filter_picks(line, answer):
    assert picked(line, SUM) is answer


def test_rerun():
    assert rerun("swift test --filter Old", SUM, Failure("adds()")) == [
        r"swift test --filter \.CartTests/testSum$ --filter [./]adds\(\)"
    ]
    assert rerun("xcodebuild test", SUM) == ["xcodebuild test -only-testing:ShopTests/CartTests/testSum"]
