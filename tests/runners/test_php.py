import pytest

from clawd_wrap.testing import read
from tests.support.recordings import recorded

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
    assert outcome.failures[1][::2] == (r"Shop\CartTest::testRow with data set #0", 6)
