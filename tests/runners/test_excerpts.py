import pytest

from clawd_wrap.testing import read
from tests.support.reruns import report_in, report_of


@pytest.mark.parametrize(
    ("case", "test", "shown", "hidden"),
    [
        ("rspec/progress-four-failures", "sums prices", "got: 15", "got: 90"),
        ("rake/minitest-failures-and-errors", "validates email", "to match", "Actual: 15"),
        ("rake/testunit-pty", "test_peek", "NoMethodError", "<2> expected"),
        ("rails/failures-pty", "sums_prices", "Actual: 15", "Actual: 90"),
        ("phpunit/v11-failures-and-errors", "SumsPrices", "15 is identical", "90 is identical"),
        ("phpunit/v11-testdox-pty", "Sums prices", "15 is identical", "90 is identical"),
        ("mix/doctests-and-tests", "the discount", "left:  90", "RuntimeError"),
        ("bats/tap-failures", "exits zero", "line 2", "reads stdin"),
        ("bats/pretty-timeout-pty", "exits", "line 2", "waits"),
        ("karma/spec-prints", "tax uses the rate", "16 is not 19", "85 is not 90"),
        ("karma/mocha-prints", "joins words", "Error: a b", "85 is not 90"),
        ("karma/mocha-prints", "tax uses the rate", "16 is not 19", "85 is not 90"),
        ("pytest/sugar-pty", "quantity_multiplies", "test_cart.py:7", "% █"),
        ("pytest/sugar-pty", "unknown_region", "KeyError", "Results ("),
        ("make/automake-folders-verbose", "sub/x.sh", "XPASS x.sh (exit status: 0)", "e.sh"),
        ("plugin/fail", "is fed", "Received", "boom"),
    ],
)
def test_one_failure_is_cut_out(case, test, shown, hidden):
    assert shown in report_of(case, test)
    assert hidden not in report_of(case, test)


# Two failures with the same title, whose errors say "first" and "second".
NAMESAKES = {
    "bun, two files": """bun test v1.3.0
a.test.js:
error: first
(fail) works [1.00ms]
b.test.js:
error: second
(fail) works [1.00ms]
 0 pass
 2 fail
Ran 2 tests across 2 files.
""",
    "bun, one file": """bun test v1.3.0
a.test.js:
error: first
(fail) works [1.00ms]
error: second
(fail) works [1.00ms]
 0 pass
 2 fail
Ran 2 tests across 1 file.
""",
    "jest": """FAIL cart/index.test.js
  ● works
    first
FAIL tax/index.test.js
  ● works
    second
Test Suites: 2 failed, 2 total
Tests:       2 failed, 2 total
""",
    "vitest": """ RUN  v4
⎯⎯ Failed Tests 2 ⎯⎯
 FAIL  cart/index.test.js > works
Error: first
⎯⎯[1/2]⎯
 FAIL  tax/index.test.js > works
Error: second
⎯⎯[2/2]⎯
""",
    "deno": """ ERRORS
works => ./cart/mod_test.ts:1:6
error: first
works => ./tax/mod_test.ts:1:6
error: second
 FAILURES\x20
works => ./cart/mod_test.ts:1:6
works => ./tax/mod_test.ts:1:6
FAILED | 0 passed | 2 failed (9ms)
""",
    "phpunit, testdox": """PHPUnit 11.5.0 by Sebastian Bergmann and contributors.
Cart
 ✘ Works
   │ first
Tax
 ✘ Works
   │ second
Tests: 2, Assertions: 2, Failures: 2.
""",
    "phpunit, labels of several lines": """PHPUnit 9.6.7 by Sebastian Bergmann and contributors.
There were 2 failures:
1) CartTest::testSum with data set "prices:
low" (1)
first
2) CartTest::testSum with data set "prices:
high" (2)
second
FAILURES!
Tests: 2, Assertions: 2, Failures: 2.
""",
    "mocha": """  0 passing (2ms)
  2 failing
  1) works:
     Error: first
      at Context.<anonymous> (a.js:1:1)
  2) works:
     Error: second
      at Context.<anonymous> (b.js:1:1)
""",
    "karma, two browsers": """Chrome 120 (Linux) works FAILED
\tError: first
Firefox 121 (Linux) works FAILED
\tError: first
Chrome 120 (Linux) works FAILED
\tError: second
Firefox 121 (Linux) works FAILED
\tError: second
Chrome 120 (Linux): Executed 2 of 2 (2 FAILED)
Firefox 121 (Linux): Executed 2 of 2 (2 FAILED)
""",
    "cypress": """  (Run Starting)
  Running:  a.cy.js    (1 of 2)
  1 failing
  1) works:
     Error: first
  (Results)
  Running:  b.cy.js    (2 of 2)
  1 failing
  1) works:
     Error: second
  (Results)
""",
    "node, spec": """▶ cart
  ✖ works (1.1ms)
✖ cart (1.2ms)
▶ tax
  ✖ works (1.1ms)
✖ tax (1.2ms)
ℹ fail 2
ℹ cancelled 0
ℹ duration_ms 9
✖ failing tests:
test at a.test.js:2:3
✖ works (1.1ms)
  Error: first
test at a.test.js:25:3
✖ works (1.1ms)
  Error: second
""",
    "node, TAP": """# Subtest: cart
    # Subtest: works
    not ok 1 - works
      location: '/a.test.js:2:3'
      error: 'first'
      ...
not ok 1 - cart
# Subtest: tax
    # Subtest: works
    not ok 1 - works
      location: '/a.test.js:25:3'
      error: 'second'
      ...
not ok 2 - tax
# fail 2
# cancelled 0
# duration_ms 9
""",
}


@pytest.mark.parametrize("case", NAMESAKES)
def test_namesakes_each_have_their_own_report(case):
    output = NAMESAKES[case].encode()
    outcome = read(output, "make test", 2)
    reports = [report_in(output, outcome.boss, failure) for failure in outcome.failures]
    assert [("first" in report, "second" in report) for report in reports] == [(True, False), (False, True)]


@pytest.mark.parametrize("case", ["jest", "vitest", "deno", "node, spec"])
def test_a_file_that_the_ledger_names_from_a_higher_folder_is_found(case):
    outcome = read(NAMESAKES[case], "make test", 2)
    failure = outcome.failures[1]._replace(file=f"web/{outcome.failures[1].file}")
    output = f"{NAMESAKES[case]}    at /repo/{failure.file}:9:9\n".encode()
    assert "second" in report_in(output, outcome.boss, failure)
