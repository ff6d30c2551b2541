"""sbt is checked on its documented formats only."""

import pytest

from clawd_wrap.testing import read
from tests.support.reruns import rerun
from tests.support.selections import picked

SCALATEST = """[info] CartSpec:
[info] A cart
[info] - should add
[info] - should total *** FAILED *** (3 milliseconds)
[info]   45 did not equal 120 (CartSpec.scala:9)
[info] Run completed in 111 milliseconds.
[info] Tests: succeeded 1, failed 1, canceled 0, ignored 1, pending 0
[info] *** 1 TEST FAILED ***
"""
TOTAL = "[error] Failed: Total 2, Failed 1, Errors 0, Passed 1, Ignored 1\n"
MUNIT = """shop.TaxSuite:
  + adds 0.01s
==> X shop.TaxSuite.rounds up  0.02s munit.ComparisonFailException: TaxSuite.scala:4
[error] Failed: Total 2, Failed 1, Errors 0, Passed 1
"""


@pytest.mark.parametrize("known", [("sbt test", 1), ()])
@pytest.mark.parametrize("first", [SCALATEST, SCALATEST + TOTAL])
def test_each_project_counts_once(first, known):
    outcome = read(first + MUNIT, *known)
    assert (outcome.boss, outcome.failed, outcome.passed, outcome.skipped) == ("SBT", 2, 2, 1)
    assert outcome.failing == ["CartSpec > A cart > should total", "shop.TaxSuite.rounds up"]


@pytest.mark.parametrize(
    ("output", "status", "verdict"),
    [
        (
            "[info] Passed: Total 3, Failed 0, Errors 0, Passed 3\n[info] No tests to run for b / Test / test",
            0,
            "passed",
        ),
        ("[info] Passed: Total 0, Failed 0, Errors 0, Passed 0\n[success] Total time: 1 s", 0, "empty"),
        ("[info] No tests to run for Test / testOnly", 0, "empty"),
        ("[error] 2 errors found\n[error] (Test / compileIncremental) Compilation failed", 1, "crashed"),
    ],
)
def test_verdicts(output, status, verdict):
    assert read(output, "sbt test", status).verdict == verdict


def test_a_suite_that_aborts_leaves_the_run_incomplete():
    assert read(SCALATEST, "sbt test", 1).complete
    assert not read("[info] shop.DbSpec *** ABORTED ***\n" + SCALATEST, "sbt test", 1).complete


def test_causes():
    assert [failure.cause[:2] for failure in read(SCALATEST + MUNIT, "sbt test", 1).failures] == [
        ("45 did not equal 120", (("CartSpec.scala", 9),)),
        ("munit.ComparisonFailException: TaxSuite.scala:4", (("TaxSuite.scala", 4),)),
    ]
    output = "[error] /src/Cart.scala:3:5: not found: value totl\n[error] (Test / compile) Compilation failed\n"
    assert read(output, "sbt test", 1).unloaded[0].cause[:2] == ("not found: value totl", (("/src/Cart.scala", 3),))


def test_a_rerun_picks_whole_suites():
    cart, tax = read(SCALATEST + MUNIT, "sbt test", 1).failures
    assert rerun("sbt clean core/test", cart, tax) == ["sbt clean core/testOnly *CartSpec *shop.TaxSuite"]
    assert [picked("sbt 'testOnly shop.CartSpec'", failure) for failure in (cart, tax)] == [True, False]
    assert picked("sbt 'testOnly *CartSpec -- -z add'", cart) is None
