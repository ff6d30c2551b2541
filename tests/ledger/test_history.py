import pytest

from clawd_wrap.diagnose.known_tests import story_named
from clawd_wrap.store import reading, runs, suites
from tests.support.fights import ask, enter, enter_now, outcome
from tests.support.git import commit_all, git


def story(folder, words):
    with reading() as db:
        current = {key: suites.load(db, key).suite for key in suites.keys_in(db, str(folder))}
        found = story_named(words, runs.latest(db, str(folder)), current)
    return [what for _, what in found.turns], found.failing_since is not None


@pytest.mark.parametrize("words", ["test_x", "test_a.py", "test_b.py"])
def test_a_story_follows_a_test_that_moved(repository, words):
    enter_now(repository, outcome("tests/test_a.py::test_x"))
    git(repository, "mv", "tests/test_a.py", "tests/test_b.py")
    enter_now(repository, outcome("tests/test_b.py::test_x"))
    assert story(repository, words) == (["began to fail", "renamed"], True)


def test_a_failure_left_on_another_branch_is_not_failing(repository):
    git(repository, "switch", "-c", "feature")
    commit_all(repository)
    enter(repository, outcome("a"))
    git(repository, "switch", "main")
    enter(repository, outcome())
    assert story(repository, "a") == (["began to fail"], False)


def test_runs_show_their_branch_and_commit(repository, clawd):
    enter(repository, outcome("a"))
    commit = git(repository, "rev-parse", "HEAD")
    assert all(f"main@{commit[:7]}" in clawd(*words).stdout for words in (["last"], ["history"], ["history", "a"]))
    assert [(run["branch"], run["commit"]) for run in ask("history")["runs"]] == [("main", commit)]


def test_a_run_that_changed_nothing_is_no_part_of_the_story(project):
    enter(project, outcome("a"))
    enter(project, outcome(passed=6))
    enter(project, outcome("a"), aside="stashed")
    assert story(project, "a") == (["began to fail", "fixed"], False)


@pytest.mark.parametrize("columns", [45, 60, 80, 120])
def test_the_history_fits_the_terminal(clawd, project, columns, monkeypatch):
    for number in range(50):
        enter(project, outcome("a", passed=1200, skipped=30), at=number, command="pytest " + "long/path " * 20)
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = [line for line in clawd("history").stdout.splitlines() if "PYTEST" in line or "passed" in line]
    assert max(map(len, lines)) <= columns
    assert "1 failed, 1,200 passed, 30 skipped" in "".join(lines[:2])
    assert lines[0].endswith("…") == (columns >= 80)
    assert lines[-1].endswith("not beaten")
