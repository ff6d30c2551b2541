import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded
from tests.support.reruns import rerun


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


def reported(*reports, verdict="", command=""):
    """A run with these titles, or pairs of a title and its traceback."""
    pairs = [(one, "AssertionError") if isinstance(one, str) else one for one in reports]
    text = "".join(f"{'=' * 70}\nFAIL: {title}\n{'-' * 70}\n{body}\n\n" for title, body in pairs)
    return read(f"{text}{'-' * 70}\nRan 9 tests in 0.1s\n\nFAILED ({verdict}failures={len(pairs)})\n", command)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("test_blank name (m.C.test_blank name)", "m.C.test_blank name"),
        ("test_a (b) (m.C.test_a (b)) (i=1)", "m.C.test_a (b) (i=1)"),
        ("test_one,two (m.C)", "m.C.test_one,two"),
        ("test_x('a.json', ...) (m.C)", "m.C.test_x('a.json', ...)"),
        ("m.test_all('x', <m.Cart object at 0x7f4e88471810>)", "m.test_all('x', <m.Cart object at <address>>)"),
        ("Doctest: m.total", "m.total"),
        ("test suite for <class 'm.C'>", "m.C.setUpClass"),
        ("Adds the tax (twice).", "Adds the tax (twice)."),
    ],
)
def test_generated_names_and_those_of_nose(title, name):
    outcome = reported(title, verdict="KNOWNFAIL=1, SKIP=2, ")
    assert (outcome.failing, outcome.failed, outcome.skipped) == ([name], 1, 2)


def test_the_cause_is_the_last_exception_of_a_chain():
    body = """Traceback (most recent call last):
  File "/src/db.py", line 9, in get
KeyError: 1

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/src/m.py", line 3, in test_x
    total()
  File "/src/shop.py", line 2, in total
    raise ValueError(text)
ValueError: no tax
FAIL: test_ghost (m.C)"""
    (failure,) = reported(("test_x (m.C)", body)).failures
    assert failure[1:3] == ("/src/m.py", 3)
    assert failure.cause[:2] == ("ValueError: no tax", (("/src/shop.py", 2), ("/src/m.py", 3)))


def test_a_broken_set_up_keeps_back_only_its_own_tests():
    outcome = reported("setUpClass (m.C)", "test_rows (m.D)")
    assert (outcome.unreached, outcome.complete) == (("m.C.", "m.D.test_rows "), True)


SYNTAX_ERROR = """Traceback (most recent call last):
  File "/usr/lib/python3.11/unittest/loader.py", line 162, in loadTestsFromName
  File "/src/tests/test_a.py", line 1
    def f(:
SyntaxError: invalid syntax"""


@pytest.mark.parametrize("title", ["tests.test_a (unittest.loader._FailedTest)", "Failure: SyntaxError (invalid)"])
def test_a_module_that_does_not_load_says_why(title):
    (module,) = reported((title, SYNTAX_ERROR)).unloaded
    assert (module.name, module.cause.message) == ("/src/tests/test_a.py", "SyntaxError: invalid syntax")


def test_a_named_module_that_does_not_load_takes_the_suite_with_it():
    (suite,) = read(SYNTAX_ERROR, "python -m unittest tests.test_a", 1).unloaded
    assert (suite.name, suite.cause.frames) == ("", (("/src/tests/test_a.py", 1),))


def test_a_test_that_prints_is_still_named_as_passed():
    output = "test_a (m.C) ... hi\nok\ntest_b-c (m.C) ... ok\nRan 2 tests in 0.1s\n\nOK\n"
    assert read(output).passed_names == {"m.C.test_a", "m.C.test_b-c"}


@pytest.mark.parametrize(("found", "complete"), [(1, True), (5, False)])
def test_django_stopped_early_if_it_ran_fewer_than_it_found(found, complete):
    output = f"Found {found} test(s).\nFAIL: test_x (m.C)\nRan 1 test in 0.1s\n\nFAILED (failures=1)\n"
    assert read(output, "./manage.py test", 1).complete is complete


@pytest.mark.parametrize(
    ("command", "name", "words"),
    [
        ("python -m unittest", "m.C.test_a [b] c", "-v -k *m.C.test_a"),
        ("python -m unittest", "m.C.test_a[0] b", "-v -k *m.C.test_a[[]0] b"),
        ("python -m unittest", "tests/test_a.py", "-v -k *test_a.*"),
        ("nosetests", "p.m.C.test_a", "-v p.m:C.test_a"),
        ("nosetests", "p.m.test_all(1,)", "-v p.m:test_all"),
        ("nosetests", "p.m.setUpModule", "-v p.m"),
        ("nose2", "tests/test_a.py", "tests.test_a -v"),
    ],
)
def test_reruns(command, name, words):
    assert rerun(command, Failure(name)) == [f"{command} {words}"]
