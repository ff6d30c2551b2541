"""Why recorded tests failed, and where."""

import json

import pytest

from tests.support.recordings import RUNS
from tests.support.reruns import outcome_of

RED = [
    f"{path.parent.name}/{path.stem}"
    for path in sorted(RUNS.glob("*/*.json"))
    if json.loads(path.read_bytes())["verdict"] == "failed"
]


def cause_and_place(failure):
    file, line = failure.cause.frames[0]
    return failure.cause.message, f"{file.rpartition('/')[2]}:{line}"


@pytest.mark.parametrize("runner", sorted({case.partition("/")[0] for case in RED}))
def test_every_runner_gives_reports(runner):
    failures = [each for case in RED if case.startswith(f"{runner}/") for each in outcome_of(case).failures]
    assert any(failure.cause and failure.cause.report for failure in failures)


@pytest.mark.parametrize(
    ("case", "test", "message", "place"),
    [
        ("bats/tap13", "waits", '`@test "waits" { sleep 30; }\' failed due to timeout', "a.bats:4"),
        ("bats/v1.13-timeout-pty", "b", '`@test "b" { false; }\' failed', "a.bats:3"),
        ("prove/parallel-pty", "it's two", "got: '1' expected: '2'", "a.t:2"),
        ("prove/subtests", "group", "Failed test 'inner'", "a.t:4"),
        ("mix/trace-pty", "sums", "Assertion with == failed left: 16 right: 15", "shop_test.exs:5"),
        ("mix/failures-pty", "loads", "RuntimeError: 40 tests, 12 failures", "shop_test.exs:8"),
        ("rebar3/eunit-pty", "loads", "error,badarith", "shop.erl:3"),
        ("rebar3/ct-pty", "refunds", "{badmatch,2}", "cart_SUITE.erl:7"),
        ("gleam/failures", "coupon", "no such coupon", "shop.gleam:2"),
        ("cabal/hspec-failures", "sums", "expected: 15 but got: 16", "Spec.hs:7"),
        ("stack/tasty-pty", "email", "no at sign", "Spec.hs:8"),
        ("julia/pkg-test-failures", "coupon", "no such coupon", "runtests.jl:7"),
        ("julia/two-tables-pty", "sums #2", "Expression: 1 == 3 Evaluated: 1 == 3", "runtests.jl:4"),
        ("testthat/test-dir-failures", "discount", "Expected 90 to equal 80.", "test-cart.R:3"),
        ("zig/build-test-panic", "indexes", "panic: out of range", "root.zig:4"),
        ("zig/test-file-failures", "rotates", "expected 120, found 45", "root.zig:6"),
        ("googletest/failures", "Rounds", "Expected equality of these values: 7 6 / 2 Which is: 3", "g.cc:4"),
        ("catch2/v3-failures", "rounds", "CHECK( 7 == 6 / 2 ) with expansion: 7 == 3", "c3.cc:6"),
        ("ctest/gtest-inside", "math", "Expected equality of these values: 7 6 / 2 Which is: 3", "m.cc:3"),
        ("junit/text-runner", "sums", "java.lang.AssertionError: expected:<15> but was:<16>", "CartTest.java:5"),
    ],
)
def test_a_failure(case, test, message, place):
    failure = next(failure for failure in outcome_of(case).failures if test in failure.name)
    assert cause_and_place(failure) == (message, place)


@pytest.mark.parametrize(
    ("case", "name", "message", "place"),
    [
        ("bats/setup-file-fails-pty", "broken/a.bats", "`setup_file() { false; }' failed", "a.bats:1"),
        ("prove/compile-error", "t/bad.t", "Can't locate No/Such.pm in @INC", "bad.t:1"),
        ("mix/compile-error", "", 'error: undefined variable "y"', "shop.ex:2"),
        ("mix/v1.19-setup-all-fails", "test/a_test.exs", "RuntimeError: no", "a_test.exs:3"),
        ("rebar3/compile-error", "", "variable 'Y' is unbound", "shop.erl:4"),
        ("gleam/compile-error", "", "error: Unknown variable", "shop.gleam:1"),
        ("stack/compile-error", "", "Couldn't match type ‘[Char]’ with ‘Int’", "Shop.hs:4"),
        ("julia/syntax-error", "", "ParseError: Expected `)` or `,`", "Shop.jl:2"),
        ("testthat/package-syntax-error", "", "unexpected '*'", "shop.R:1"),
        ("zig/compile-error", "", "error: use of undeclared identifier 'totl'", "root.zig:3"),
        ("meson/compile-error", "", "error: ‘totl’ undeclared", "t.c:1"),
    ],
)
def test_what_does_not_load(case, name, message, place):
    (part,) = outcome_of(case).unloaded
    said, at = cause_and_place(part)
    assert (part.name, said[: len(message)], at) == (name, message, place)


@pytest.mark.parametrize(
    ("case", "start"),
    [
        ("rebar3/ct-set-up-fails", "db_SUITE:"),
        ("prove/bail-out", "bail/a.t › "),
        ("junit/text-runner", "shop.CartTest$DbTest."),
    ],
)
def test_what_a_broken_set_up_keeps_from_running(case, start):
    assert outcome_of(case).unreached == (start,)
