import pytest

from clawd_wrap.ledger.history import story_of
from clawd_wrap.store import reading, runs
from tests.support.fights import enter, outcome
from tests.support.git import git


def story(folder, words):
    with reading() as db:
        found = story_of(runs.latest(db, str(folder)), words)
    return [what for _, what in found.turns], found.failing_since is not None


def test_a_renamed_test_is_not_failing(project):
    enter(project, outcome("f::old"))
    enter(project, outcome("f::new"))
    assert story(project, "old") == (["began to fail", "renamed"], False)


def test_a_failure_left_on_another_branch_is_not_failing(repository):
    git(repository, "switch", "-c", "feature")
    enter(repository, outcome("a"))
    git(repository, "switch", "main")
    enter(repository, outcome())
    assert story(repository, "a") == (["began to fail", "other branch"], False)


def test_a_run_that_changed_nothing_is_no_part_of_the_story(project):
    enter(project, outcome("a"))
    enter(project, outcome(passed=6))
    enter(project, outcome("a"), interrupted=True)
    assert story(project, "a") == (["began to fail", "fixed"], False)


@pytest.mark.parametrize("columns", [45, 60, 80, 120])
def test_the_history_fits_the_terminal(clawd, project, columns, monkeypatch):
    for number in range(50):
        enter(project, outcome("a", passed=1200, skipped=30), at=number, command="pytest " + "long/path " * 20)
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = [line for line in clawd("history").stdout.splitlines() if "PYTEST" in line]
    assert max(map(len, lines)) <= columns
    assert lines[0].endswith("…")
    assert lines[-1].endswith("not beaten")
