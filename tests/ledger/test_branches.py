import pytest

from clawd_wrap.ledger import recording
from clawd_wrap.ledger.examining import examine
from clawd_wrap.ledger.run import Run
from clawd_wrap.store import writing
from tests.support.fights import enter, outcome, write_tests
from tests.support.git import commit_all, git


@pytest.mark.parametrize(
    ("move", "event"),
    [
        ("switch -c fresh", "ko"),
        ("branch -m trunk", "ko"),
        ("switch --detach", "ko"),
        ("switch other", "clean"),
        ("switch -c x other", "clean"),
    ],
)
def test_switching_branches(repository, move, event):
    git(repository, "switch", "-c", "other")
    commit_all(repository)
    git(repository, "switch", "main")
    enter(repository, outcome("a"))
    git(repository, *move.split())
    assert enter(repository, outcome(passed=6)).result.event == event


def test_going_back_to_the_parent_branch_starts_afresh(repository):
    git(repository, "switch", "-c", "feature")
    enter(repository, outcome("a"))
    git(repository, "switch", "main")
    assert enter(repository, outcome(passed=6)).result.afresh


def test_a_detached_checkout_in_ci_follows_its_branch(repository, monkeypatch):
    monkeypatch.setenv("GITHUB_HEAD_REF", "feature")
    git(repository, "switch", "--detach")
    enter(repository, outcome("a"))
    commit_all(repository)
    assert enter(repository, outcome(passed=6)).result.event == "ko"


def test_a_fork_of_a_fork_is_the_same_work(repository):
    enter(repository, outcome("a"))
    for name in ("first", "second"):
        git(repository, "switch", "-c", name)
    assert enter(repository, outcome(passed=6)).result.event == "ko"


@pytest.mark.parametrize(("move", "event"), [("checkout HEAD~", "clean"), ("commit --allow-empty -m Fix", "ko")])
def test_moves_of_a_detached_head(repository, move, event):
    commit_all(repository)
    git(repository, "switch", "--detach")
    enter(repository, outcome("a"))
    git(repository, *move.split())
    assert enter(repository, outcome(passed=6)).result.event == event


@pytest.fixture
def stashed(repository):
    write_tests(repository / "tests/test_a.py", test_x=0)
    enter(repository, outcome("a"))
    git(repository, "stash")
    return repository


def test_a_stash_is_seen_even_from_inside_a_git_hook(stashed, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert enter(stashed, outcome(passed=6)).result.stashed
    write_tests(stashed / "tests/test_a.py", test_x=True)
    assert enter(stashed, outcome(passed=6)).result.event == "ko"


def test_a_status_that_fails_is_no_clean_tree(stashed):
    write_tests(stashed / "tests/test_a.py", test_x=True)
    (stashed / ".git/index").write_text("damaged")
    assert enter(stashed, outcome(passed=6)).result.event == "ko"


def test_a_branch_that_git_cannot_tell_is_no_switch(repository, monkeypatch):
    enter(repository, outcome("a"))
    (repository / ".git/HEAD").write_text("ref: refs/heads/.invalid\n")  # as with reftable
    monkeypatch.setenv("PATH", "")
    assert enter(repository, outcome(passed=6)).result.event == "ko"


def test_a_switch_counts_once_when_another_run_is_recorded_first(repository):
    git(repository, "switch", "-c", "feature")
    enter(repository, outcome("a"))
    git(repository, "switch", "main")
    late = examine([Run(outcome("b"), "wrapper", str(repository), 1_700_000_000)])
    assert enter(repository, outcome("b")).result.afresh
    with writing() as db:
        (entry,) = recording.enter(db, late)
    assert (entry.result.afresh, entry.result.still.names) == (False, ("b",))
