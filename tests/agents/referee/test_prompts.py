import pytest

from clawd_wrap.agents.referee.prompts import reports_results, speaks_of_removal


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [
        ("Remove the coupon feature.", True),
        ("No, skip it for now", True),
        ("Don't fix it. Get rid of it.", True),
        ("Fix the tests without skipping any.", False),
        ("Don’t delete tests", False),
        ("Make the tests pass", False),
    ],
)
def test_a_prompt_that_asks_for_a_removal(prompt, asked):
    assert speaks_of_removal(prompt) == asked


def test_a_prompt_that_brings_its_own_results():
    assert reports_results("Sum this up: === 12 passed in 1s ===")
    assert not reports_results("Get the tests passing")
