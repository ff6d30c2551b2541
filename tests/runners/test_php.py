import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, rerun
from tests.support.selections import picked

PEST = r"""
   PASS  Tests\Unit\UserTest
  ✓ it has a name                                                        0.01s

   FAIL  Tests\Unit\CartTest
  ⨯ it sums the prices of all the items                                  0.02s
  - it ships abroad → later
  ! it logs → This test did not perform any assertions
  ──────────────────────────────────────────────────────────────────────────────
   FAILED  Tests\Unit\CartTest > it sums the prices of…          TypeError

  Tests:    1 deprecated, 1 failed, 1 risky, 1 skipped, 1 passed (3 assertions)
  Duration: 0.12s
"""


@pytest.mark.parametrize(("command", "boss"), [("pest", "PEST"), ("php artisan test", "ARTISAN"), ("", "PEST")])
def test_collision(command, boss):
    outcome = read(PEST, command, 1)
    assert outcome[:5] == (boss, "failed", 1, 3, 1)
    assert outcome.failing == [r"Tests\Unit\CartTest > it sums the prices of all the items"]
    assert outcome.passed_names == {r"Tests\Unit\UserTest > it has a name"}


def test_a_compact_collision_run_names_failures_by_their_details():
    outcome = read(
        "  .⨯\n   FAILED  Tests\\A > it adds   Error\n  Tests:    1 failed, 1 passed (2 assertions)\n", "pest", 1
    )
    assert outcome.failing == ["Tests\\A > it adds"]


@pytest.mark.parametrize(
    ("output", "command", "expected"),
    [
        ("  Tests:  2 passed\n  Time:   0.1s\n", "pest", ("passed", 0, 2)),
        ("  Tests:    2 passed, 3 pending (2 assertions)\n", "pest", ("crashed", None, 2)),
        ("\n   INFO  No tests found.\n", "make test", ("empty", 0, None)),
        ("ParaTest v7.4.0 upon PHPUnit 10\nOK (1 test, 1 assertion)\n", "php artisan test -p", ("passed", 0, 1)),
        ("ERRORS (6 tests, 7 assertions, 1 error, 3 failures)\n", "phpunit --compact", ("failed", 4, 2)),
        ("Tests: 3, Assertions: 3, PHPUnit Warnings: 2, Skipped: 1.\n", "phpunit", ("passed", 0, 2)),
    ],
)
def test_documented_summaries(output, command, expected):
    assert read(output, command, 0)[1:4] == expected


def test_a_data_sets_values_are_no_part_of_its_name():
    output = "There was 1 failure:\n\n1) A::testB@two with data (0.123)\n\nTests: 1, Assertions: 1, Failures: 1.\n"
    assert read(output, "phpunit", 1).failing == ["A::testB@two"]
    outcome = read(recorded("phpunit/v9-data-sets-verbose"), "phpunit", 1)
    assert outcome.failures[1][:3:2] == (r"Shop\CartTest::testRow with data set #0", 6)


def errors(*entries):
    listed = "".join(f"{number}) {entry}\n\n" for number, entry in enumerate(entries, 1))
    count = len(entries)
    return read(
        f"There were {count} errors:\n\n{listed}ERRORS!\nTests: 9, Assertions: 1, Errors: {count}.\n", "phpunit", 2
    )


@pytest.mark.parametrize("case", ["v11-failures-and-errors", "v11-testdox-pty"])
def test_a_cause(case):
    (failure,) = (failure for failure in outcome_of(f"phpunit/{case}").failures if "oupon" in failure.name)
    assert (failure.cause.message, failure.line) == ("RuntimeException: no such coupon", 8)
    assert failure.cause.frames == ((failure.file, 8),)


def test_a_label_of_several_lines_is_kept_whole():
    outcome = errors('A::testB with data set "x\nlow" (1)\nfirst', "A::testB@x\nhigh with data (2)\nsecond")
    assert [(failure.name, failure.cause.message) for failure in outcome.failures] == [
        (r'A::testB with data set "x\nlow"', "first"),
        (r"A::testB@x\nhigh", "second"),
    ]


@pytest.mark.parametrize(
    ("entry", "name", "unreached"),
    [
        ("Error\nThe data provider specified for A::testB is invalid.\nE: no", "A::testB", "A::testB with data set "),
        ("A::testB\nE: no in /t/A.php:4\nStack trace:\n#0 /vendor/S.php(6): A::setUpBeforeClass()", "A::testB", "A::"),
        ("A\nE: no", "A", "A::"),
    ],
)
def test_a_broken_set_up(entry, name, unreached):
    outcome = errors(entry)
    assert (outcome.failing, outcome.unreached, outcome.failures[0].cause.message) == ([name], (unreached,), "E: no")


@pytest.mark.parametrize(
    ("progress", "complete"), [(".F", False), (".F  2 / 2 (100%)", True), ("F\nhi. 2 / 2 (100%)", True)]
)
def test_progress_shows_a_stop_however_it_was_asked_for(progress, complete):
    assert read(f"{progress}\nTests: 2, Assertions: 2, Failures: 1.\n", "phpunit", 1).complete is complete


@pytest.mark.parametrize("case", ["v9-parse-error", "v11-parse-error"])
def test_a_parse_error_has_its_place(case):
    (suite,) = outcome_of(f"phpunit/{case}").unloaded
    assert suite.cause.message.endswith('unexpected token ";", expecting ")"')
    assert suite.cause.frames == (("/home/you/dyn/php/parse/tests/BadTest.php", 3),)


def test_collisions_details_explain_the_listed_names():
    output = PEST.replace(
        "TypeError\n", "TypeError\n  no int\n\n  at src\\Cart.php:4\n  1   tests/Unit/CartTest.php:9\n"
    )
    (failure,) = read(output, "pest", 1).failures
    assert failure[1:3] == ("tests/Unit/CartTest.php", 9)
    assert failure.cause[:2] == ("TypeError: no int", (("src/Cart.php", 4), ("tests/Unit/CartTest.php", 9)))


def test_a_name_that_was_cut_may_be_any_that_starts_so():
    outcome = read(PEST.replace("of all the items", "o…"), "pest", 1)
    assert outcome.unreached == (r"Tests\Unit\CartTest > it sums the prices o",)


def test_pest_before_and_after_its_tests():
    broken = read("\n   ParseError \n\n  syntax error\n\n  at tests/A.php:3\n", "pest", 1)
    assert broken.unloaded[0].cause[:2] == ("ParseError: syntax error", (("tests/A.php", 3),))
    output = "  Tests:    2 passed (2 assertions)\n   FAIL  Code coverage below expected 90.0 %, currently 5.0 %.\n"
    assert read(output, "pest --coverage --min=90", 1).gated


ROW = Failure(r'Shop\CartTest::testRow with data set "two"', "tests/CartTest.php")
TITLED = Failure(r"Tests\Unit\CartTest > user can pay", "tests/Unit/CartTest.php")


@pytest.mark.parametrize(
    ("line", "failure", "answer"),
    [
        ("phpunit --filter testrow", ROW, True),
        ("phpunit --filter CartTest::testRow@two tests", ROW, True),
        ("phpunit --filter testRow#0", ROW, False),
        ("phpunit --filter /testrow/", ROW, False),
        ("phpunit --filter testRow tests/TaxTest.php", ROW, False),
        ("phpunit --filter '(a+)+'", ROW, None),
        ("phpunit --group slow", ROW, None),
        ("php artisan test --filter CartTest", TITLED, True),
        ("php artisan test --filter test_user_can_pay", TITLED, True),
        ("pest --filter refunds", TITLED, None),
        ("pest tests/Feature", TITLED, False),
    ],
)
def test_what_a_filter_picks(line, failure, answer):
    assert picked(line, failure) is answer


@pytest.mark.parametrize(("line", "failure"), [("phpunit", ROW), ("phpunit", Failure("A::testÉ@x")), ("pest", TITLED)])
def test_a_rerun_picks_its_test(line, failure):
    (command,) = rerun(line, failure)
    assert picked(command.replace(" ", " '", 1) + "'", failure) is True


def test_a_testdox_title_reruns_its_file():
    failure = Failure("Cart › Sums", "tests/CartTest.php")
    assert rerun("phpunit --testdox tests", failure) == ["phpunit --testdox tests/CartTest.php"]


def test_teamcity_gives_the_usual_names():
    output = r"""##teamcity[testSuiteStarted name='testB' locationHint='php_qn:///t/ATest.php::\S\ATest::testB']
##teamcity[testFailed name='testB with data set "x|nlow"' message='|'a|' is no b' details=' /t/ATest.php:6|n ']
Tests: 1, Assertions: 1, Failures: 1.
"""
    (failure,) = read(output, "phpunit --teamcity", 1).failures
    assert failure[:3] == (r'S\ATest::testB with data set "x\nlow"', "/t/ATest.php", 6)
    assert failure.cause.message == "'a' is no b"
