"""JavaScript's runners other than Jest and Vitest."""

import pytest

from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded
from tests.support.reruns import outcome_of, report_in

# Cypress cannot be installed without its binary, so this follows the format of its public logs.
CYPRESS = """
  (Run Starting)

  Running:  cart.cy.js                                                                      (1 of 3)

  cart
    ✓ starts empty (21ms)
    (Attempt 1 of 2) totals
    1) totals

  1 passing (132ms)
  1 failing

  1) cart
       totals:
     AssertionError: expected 4 to equal 5
      at Context.eval (webpack://shop/./cypress/e2e/cart.cy.js:3:49)

  (Results)
  │ Tests:        2                                  │
  │ Passing:      1                                  │
  │ Failing:      1                                  │

  Running:  my tax.cy.js                                                                    (2 of 3)

  0 passing (9ms)
  2 failing

  1) rounds:
     Error: no
      at Context.eval (webpack://shop/./cypress/e2e/my tax.cy.js:3:49)

  2) exempts:
     Error: no

  (Results)
  │ Tests:        2                                  │
  │ Failing:      2                                  │

  Running:  slug.cy.js                                                                      (3 of 3)

  (Results)
  │ Tests:        {tests}                                  │
  │ Failing:      {unloaded}                                  │

  (Run Finished)

    ✖  2 of 3 failed (67%)                      01:25        9        4        {failing}        2        -
"""
VITEST_TAP = """TAP version 13
1..1
not ok 1 - a.test.js # time=52.18ms {
    1..1
    not ok 1 - cart # time=47.86ms {
        1..3
        ok 1 - starts empty # time=2.68ms
        not ok 2 - totals # time=18.75ms
        ok 3 - later # SKIP
    }
}
"""


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("cart tax uses the rate", "mocha/spec-prints mocha/json-prints mocha/json-stream-prints mocha/v8"),
        (
            "cart tax uses the rate",
            "jasmine/parallel jasmine/v3 karma/spec-prints karma/mocha-prints karma/two-browsers",
        ),
        ("cart.spec.js › cart › tax › uses the rate [api]", "playwright/list-prints playwright/json-prints"),
        ("uses the rate", "ava/prints-pty ava/v4"),
        ("cart > tax > uses the rate", "node/v20-tap-prints node/v26-spec-prints node/v20-dot-prints"),
        ("cart.test.js > cart > tax > uses the rate", "bun/github bun/retry"),
        ("cart_test.js > cart ... tax ... uses the rate", "deno/pretty-steps"),
    ],
)
def test_names_do_not_depend_on_the_reporter(name, cases):
    [names] = {frozenset(read(recorded(case)).failing) for case in cases.split()}
    assert name in names


@pytest.mark.parametrize(
    ("case", "name", "place", "message", "another"),
    [
        ("mocha/spec-pty", "cart applies a discount", ("test/cart.js", 10), "85 !== 90", "0.3"),
        ("jasmine/default-pipe", "parse keeps the hash", ("spec/parse.spec.js", 12), "'#top'", "'80'"),
        ("karma/progress-pipe", "tax uses the German rate", ("", None), "16 to be 19", "0.3"),
        ("playwright/default-pipe", "tests/format.spec.js › joins segments", ("format.spec.js", 2), '"a/b"', '"a&b"'),
        ("ava/default-pipe", "uses the German rate", ("test/tax.mjs", 6), "- 16", "- 85"),
        ("node/v26-nested-suites-pipe", "api > users > creates a user", ("main.test.js", 6), "500 !== 201", "403"),
        ("node/v20-tap-prints", "slug > joins words", ("slug.test.js", 4), "error: 'a b'", "subtest failed"),
        ("bun/default-pty", "date.test.ts > date > handles leap years", ("date.test.ts", 7), "Expected: 29", "24"),
        ("deno/default-pipe", "cart_test.js > applies a discount", ("cart_test.js", 8), "85 !== 90", "0.3"),
    ],
)
def test_a_failure_has_its_place_and_its_report(case, name, place, message, another):
    outcome = read(recorded(case))
    [failure] = [failure for failure in outcome.failures if failure.name == name]
    assert ((failure.file or "").endswith(place[0]), failure.line) == (True, place[1])
    report = report_in(recorded(case), outcome.boss, failure)
    assert (message in report, another in report) == (True, False)


@pytest.mark.parametrize(
    "case",
    [
        *("mocha/spec-pty", "jasmine/parallel", "karma/progress-pipe", "playwright/default-pipe", "ava/default-pipe"),
        *("node/v20-spec-pty", "node/v20-tap-prints", "bun/default-pty", "deno/default-pipe"),
    ],
)
def test_a_script_that_runs_twice_is_summed(case):
    assert read(recorded(case) * 2, "make test", 2).failed == 2 * read(recorded(case)).failed


@pytest.mark.parametrize("case", ["jasmine/hooks", "ava/hook", "bun/bail"])
def test_a_run_that_left_tests_out_is_incomplete(case):
    assert (read(recorded(case)).verdict, read(recorded(case)).complete) == ("failed", False)


@pytest.mark.parametrize(("command", "exit_code"), [("cypress run", 3), ("npm run e2e", 3), ("", None)])
@pytest.mark.parametrize("unloaded", [0, 1])
def test_cypress_counts_tests_and_not_specs(command, exit_code, unloaded):
    outcome = read(CYPRESS.format(tests=1 - unloaded, unloaded=unloaded, failing=3 + unloaded), command, exit_code)
    assert (*outcome[:5], outcome.complete) == ("CYPRESS", "failed", 3, 4, 2, not unloaded)
    assert outcome.failing == ["cart.cy.js › cart totals", "my tax.cy.js › rounds", "my tax.cy.js › exempts"]


def test_cypress_passes_and_finds_nothing():
    green = "  (Run Finished)\n    ✔  All specs passed!       00:02        6        5        -        1        -  \n"
    assert read(green)[:5] == ("CYPRESS", "passed", 0, 5, 1)
    assert read("Can't run because no spec files were found.\n", "npm run e2e", 1).verdict == "empty"


@pytest.mark.parametrize(("command", "lead"), [("vitest run", ""), ("npm test", "> vitest --reporter=tap\n")])
def test_vitest_s_tap_counts_leaves(command, lead):
    outcome = read(lead + VITEST_TAP, command, 1)
    assert (*outcome[:5], outcome.failing) == ("VITEST", "failed", 1, 1, 1, ["a.test.js > cart > totals"])


def test_node_s_dots_pass_without_a_summary():
    assert read("....\n", "node --test --test-reporter=dot", 0).verdict == "passed"


@pytest.mark.parametrize(
    ("name", "command", "test"),
    [
        ("mocha-errors", "mocha", "cart tax (net)"),
        ("node-errors-spec", "node --test", "cart > tax (net)"),
        ("node-errors-tap", "npm test", "cart > tax (net)"),
        ("jasmine-errors", "jasmine", "cart tax (net)"),
        ("ava-errors", "ava", "tax (net)"),
        ("bun-errors", "bun test", "b/a.test.js > cart > tax (net)"),
        ("playwright-errors", "playwright test", "p/a.spec.js › cart › tax (net)"),
    ],
)
def test_a_failure_is_explained_from_the_innermost_frame(name, command, test):
    failure = read(captured(name), command, 1).failures[0]
    message, frames, report = failure.cause
    assert (failure.name, message) == (test, "ReferenceError: rund is not defined")
    assert (frames[0].file.endswith("cart.js"), [frame.line for frame in frames]) == (True, [1, failure.line])
    assert ("rund" in report, "strictly equal" in report) == (True, False)


@pytest.mark.parametrize(
    ("case", "name", "message"),
    [
        ("karma/progress-pipe", "tax uses the German rate", "Expected 16 to be 19."),
        ("karma/spec-prints", "cart tax uses the rate", "Error: 16 is not 19"),
        ("karma/mocha-prints", "cart tax uses the rate", "Error: 16 is not 19"),
        ("mocha/json-prints", "cart tax uses the rate", "Error: 16 is not 19"),
        ("mocha/json-stream-prints", "cart tax uses the rate", "Error: 16 is not 19"),
        ("node/v20-dot-prints", "cart > tax > uses the rate", "Error: 16 is not 19"),
        ("deno/pretty-steps", "cart_test.js > cart ... tax ... uses the rate", "Error: y"),
        ("playwright/json-prints", "cart.spec.js › cart › tax › uses the rate [api]", "Error: 16 is not 19"),
    ],
)
def test_every_reporter_gives_the_message(case, name, message):
    assert {one.name: one.cause.message for one in outcome_of(case).failures}[name] == message


@pytest.mark.parametrize(
    ("case", "name", "line"),
    [
        ("bun/syntax", "a.test.js", 1),
        ("deno/uncaught", "x/top.js", 1),
        ("deno/type-error", "", 1),
        ("jasmine/syntax-error", "", 1),
        ("karma/syntax-error", "", 1),
        ("mocha/syntax-error", "", 2),
        ("node/v20-tap-syntax", "/home/you/js/no/x/syntax.js", 1),
        ("playwright/syntax-error", "", 2),
    ],
)
def test_what_does_not_load_is_named_with_its_place(case, name, line):
    [part] = outcome_of(case).unloaded
    assert (part.name, part.cause.frames[0].line, "error" in part.cause.message.lower()) == (name, line, True)


@pytest.mark.parametrize(("name", "start"), [("mocha-errors", "db "), ("bun-errors", "b/a.test.js > db > ")])
def test_a_broken_hook_leaves_its_suite_unreached(name, start):
    assert read(captured(name), "npm test", 1).unreached == (start,)


@pytest.mark.parametrize(
    ("name", "test"), [("bun-errors", "b/a.test.js > flaky"), ("playwright-errors", "p/a.spec.js › flaky")]
)
def test_a_pass_on_retry_is_reported(name, test):
    assert read(captured(name), "npm test", 1).retried == (test,)


@pytest.mark.parametrize(
    ("case", "line"),
    [
        ("mocha/pass-pty", "ERROR: Coverage for lines (50%) does not meet global threshold (90%)"),
        ("node/v26-pass-pty", "ℹ Error: 50.00% line coverage does not meet threshold of 90%."),
    ],
)
def test_a_coverage_threshold_is_a_gate(case, line):
    outcome = read(recorded(case) + f"\n{line}\n".encode(), "npm test", 1)
    assert (outcome.verdict, outcome.gated, outcome.complete) == ("crashed", True, True)


def test_tape_has_a_boss_of_its_own_and_names_assertions_after_their_test():
    outcome = read(captured("tape-errors"), "npm test", 1)
    assert (*outcome[:4], outcome.failures[1].file) == ("TAP", "failed", 2, 1, "/home/dev/shop/t.js")
    assert outcome.failing == ["cart > should be strictly equal", "cart > adds tax"]


@pytest.mark.parametrize(("command", "boss"), [("npm test", "TAP"), ("mocha -R tap", "MOCHA")])
def test_mocha_s_tap_is_counted_once(command, boss):
    assert read(captured("mocha-tap"), command, 3)[:4] == (boss, "failed", 3, 1)


def test_cypress_names_the_spec_that_did_not_load():
    error = "Oops...we found an error preparing this test file:\n\nError: Webpack Compilation Error\n"
    output = CYPRESS.format(tests=0, unloaded=1, failing=4).replace("(3 of 3)\n", f"(3 of 3)\n{error}")
    [spec] = read(output).unloaded
    assert (spec.name, spec.cause.message) == ("slug.cy.js", "Error: Webpack Compilation Error")


def test_cypress_passes_with_its_symbols_garbled():
    row = "  (Run Finished)\n    √  All specs passed!       00:02        6        5        -        1        -  \n"
    assert read(row.encode().decode("cp437")).verdict == "passed"
