import pytest

from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded


def test_subtests_fail_one_by_one():
    outcome = read(captured("unittest-subtests"), "python -m unittest -v", 1)
    assert outcome.failing == [f"tests.test_a.U.test_sub (i={i})" for i in (1, 2)]
    assert (outcome.passed, outcome.passed_names, outcome.failures[0].line) == (1, {"tests.test_a.U.test_u"}, 18)


@pytest.mark.parametrize(("subtest", "failed"), [(" (n=1)", 2), ("", 1)])
def test_a_second_report_is_another_failure_only_for_a_subtest(subtest, failed):
    outcome = read(f"FAIL: test_x (m.C){subtest}\n" * 2 + "Ran 1 test in 0.1s\n\nFAILED (failures=2)\n")
    assert outcome.failed == len(set(outcome.failing)) == failed


@pytest.mark.parametrize("owner", ["m.C", "m.C.test_x"])
def test_names_are_the_same_in_every_python(owner):
    assert read(f"FAIL: test_x ({owner})\nRan 1 test in 0.1s\n\nFAILED (failures=1)\n").failing == ["m.C.test_x"]


def test_a_module_that_does_not_import_is_no_test():
    output = "ERROR: m (unittest.loader._FailedTest.m)\nRan 3 tests in 0.1s\n\nFAILED (errors=1)\n"
    assert read(output, "python -m unittest", 1).verdict == "crashed"


def test_a_green_run_does_not_hide_the_red_one_before_it():
    outcome = read(recorded("unittest/failures-and-errors") + recorded("nose2/pass"))
    assert (outcome.failed, outcome.passed) == (5, 7)
