from clawd_wrap.testing import read
from tests.support.recordings import recorded

INTERLEAVED = """cart > test (suite: spec)
users> test (suite: spec)
cart > Failures:
users> all
users>   email
cart >   test/Spec.hs:7:3:
users>     is checked: FAIL (0.01s)
cart >   1) cart adds
cart > Finished in 0.0011 seconds
cart > 3 examples, 1 failure
users> 1 out of 2 tests failed (0.01s)
cart > Test suite spec failed
users> Test suite spec failed
"""


def test_tasty_names_hold_their_groups():
    assert read(recorded("stack/tasty-pty"), "stack test", 1).failing == ["sums prices", "user.validates email"]


def test_packages_that_stack_interleaves_are_summed():
    outcome = read(INTERLEAVED, "stack test", 1)
    assert outcome[:4] == ("STACK", "failed", 2, 3)
    assert [failure[:3] for failure in outcome.failures] == [
        ("cart adds", "test/Spec.hs", 7),
        ("email.is checked", None, None),
    ]


def test_a_suite_that_dies_leaves_the_run_incomplete():
    output = recorded("cabal/hspec-failures") + b"Test suite doc: RUNNING...\nTest suite doc: FAIL\n"
    outcome = read(output, "cabal test", 1)
    assert (outcome.failed, outcome.complete) == (4, False)


def test_hunit():
    output = "Test suite unit: RUNNING...\nCases: 4  Tried: 4  Errors: 1  Failures: 1\nTest suite unit: FAIL\n"
    assert read(output)[1:4] == ("failed", 2, 2)


def test_hunit_names_leave_out_places_in_lists():
    output = "Test suite unit: RUNNING...\n### Failure in: 1:cart:0:sums\ntest/Main.hs:5\nexpected: 3\n but got: 4\n"
    (failure,) = read(output + "Cases: 2  Tried: 2  Errors: 0  Failures: 1\nTest suite unit: FAIL\n").failures
    assert (failure.name, *failure.cause[:2]) == ("cart:sums", "expected: 3 but got: 4", (("test/Main.hs", 5),))
