import pytest

from clawd_wrap.ledger.commands import is_shifting, with_environment, with_invocation
from clawd_wrap.ledger.run import Run
from clawd_wrap.sdk.selection import Selection
from tests.support.fights import enter_run, outcome


def run_with(variables, result, folder="/shop", at=0):
    return with_environment(Run(result, "wrapper", str(folder), at, result.boss.lower()), variables)


@pytest.mark.parametrize(
    ("boss", "variables", "narrowed"),
    [
        ("PYTEST", {"PYTEST_ADDOPTS": "-k tax"}, True),
        ("PYTEST", {"PYTEST_ADDOPTS": "tests/unit"}, True),
        ("PYTEST", {"PYTEST_ADDOPTS": "-k 'unclosed"}, True),
        ("PYTEST", {"PYTEST_ADDOPTS": "-q --color=yes"}, False),
        ("PYTEST", {"GOFLAGS": "-run=Tax"}, False),
        ("GO", {"GOFLAGS": "-run=Tax"}, True),
    ],
)
def test_a_filter_in_the_environment(boss, variables, narrowed):
    assert bool(run_with(variables, outcome(boss=boss)).selection.filters) is narrowed


def test_an_early_stop_in_the_environment():
    assert not run_with({"PYTEST_ADDOPTS": "-x"}, outcome("a")).outcome.complete


def test_a_dry_run_passes_no_test():
    listed = outcome(boss="RSPEC")
    typed = with_invocation(Run(listed, "wrapper", "/shop", 0, argv=("rspec", "--dry-run")), [])
    assert typed.outcome.verdict == run_with({"SPEC_OPTS": "--dry-run"}, listed).outcome.verdict == "empty"


def test_a_script_that_stashes_around_its_tests_is_set_aside():
    argv = ("sh", "-c", "git stash; pytest; git stash pop")
    assert with_invocation(Run(outcome(), "wrapper", "/shop", 0, argv=argv), []).aside == "stashed"


def test_advice_undoes_the_variable_that_narrowed_the_run(project):
    enter_run(run_with({}, outcome("a"), project, 1))
    result = enter_run(run_with({"PYTEST_ADDOPTS": "-m fast"}, outcome(), project, 2)).result
    assert (result.hp, result.finish_with) == (1, "PYTEST_ADDOPTS= pytest")


@pytest.mark.parametrize(
    ("boss", "word", "shifting"), [("JEST", "--shard 1/2", True), ("PYTEST", "--lf", True), ("PYTEST", "-k=a", False)]
)
def test_which_filters_shift(boss, word, shifting):
    assert is_shifting(boss, Selection(filters=(word,))) is shifting
