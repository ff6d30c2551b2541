import pytest

from clawd_wrap.testing import read
from tests.support.recordings import recorded


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("Result: 3/7 passed (1/2 doctests, 2/5 tests), 1 skipped\nFailed: 1 doctest, 3 tests", ("failed", 4, 3, 1)),
        ("Result: 0/1 passed\nFailed: 1 property", ("failed", 1, 0, 0)),
        ("Result: 2 passed (1 doctest, 1 test), 4 excluded", ("passed", 0, 2, 0)),
        ("Result: 5 passed, 2 invalid", ("crashed", None, 5, 0)),
        ("Result: 0 tests, 9 excluded", ("empty", 0, 0, 0)),
    ],
)
def test_elixir_1_20(summary, expected):
    assert read(f"Finished in 0.1 seconds (0.00s async, 0.1s sync)\n\n{summary}\n")[:5] == ("EXUNIT", *expected)


def test_a_trace_names_passed_tests():
    outcome = read(recorded("mix/trace-pty"), "mix test --trace", 2)
    assert len(outcome.passed_names) == 3
    assert ("test sums prices (ShopTest)", "test/shop_test.exs", 5) in [failure[:3] for failure in outcome.failures]


def test_eunit_names_are_the_same_when_verbose():
    plain, verbose = (read(recorded(f"rebar3/eunit-{case}")).failing for case in ("generators", "verbose"))
    assert plain == verbose


def test_eunit_and_common_test_add_up():
    assert read(recorded("rebar3/eunit-failures") + recorded("rebar3/ct-pty"), "rebar3 do eunit, ct", 1)[2:4] == (5, 5)


def test_coverage_is_a_gate():
    output = "Finished in 0.1 seconds (0.00s async, 0.1s sync)\n1 test, 0 failures\n"
    output += "Coverage test failed, threshold not met:\n"
    assert read(output, "mix test --cover", 3).gated


def test_an_older_gleeunit_gives_the_total_first():
    output = "    Running shop_test.main\n.F\nFailures:\n\n  1) shop_test.sums_test\n"
    output += "     Values were not equal\n     output:\n"
    outcome = read(output + "Finished in 0.010 seconds\n2 tests, 1 failures\n")
    assert (*outcome[:4], outcome.failing) == ("GLEAM", "failed", 1, 1, ["shop_test.sums_test"])
