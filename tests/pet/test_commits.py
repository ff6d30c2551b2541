"""Commits made in a terminal, found at the next run."""

import time

import pytest

from clawd_wrap.pet.feeding import new_commits
from clawd_wrap.store import pets, reading, writing
from clawd_wrap.worktree import reflog
from tests.support.fights import enter, outcome
from tests.support.git import commit_all, git, init_repository


def run(folder, **fields):
    return enter(folder, outcome(), time.time(), **fields).commits_paid


def commit(folder, message="More", *options, **variables):
    git(folder, "commit", "--allow-empty", "-m", message, *options, **variables)
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture
def known(project):
    commit_all(project)
    assert run(project) == 0
    return project


def test_each_new_commit_pays_once_on_any_branch_and_with_any_date(known):
    commit(known, GIT_COMMITTER_DATE="2001-01-01T00:00:00")
    git(known, "checkout", "-b", "side")
    commit(known, "Side")
    git(known, "checkout", "main")
    assert [run(known, source="scan"), run(known), run(known)] == [0, 2, 0]
    with reading() as db:
        pet = pets.focused(db, str(known))
    assert (pet.commits, pet.xp) == (2, 40)


def test_the_first_commit_of_a_new_repository_pays(project):
    init_repository(project)
    run(project)
    commit(project)
    assert run(project) == 1


def test_what_is_pulled_rebased_or_checked_out_does_not(known, tmp_path):
    git(tmp_path, "clone", known, "elsewhere")
    commit(init_repository(tmp_path / "elsewhere"), "Mine, from another machine")
    commit(known)
    assert run(known) == 1
    git(known, "pull", "--rebase", tmp_path / "elsewhere", "main")
    git(known, "checkout", "HEAD~")
    assert run(known) == 0


def test_an_amended_commit_is_one_commit(known):
    commit(known)
    commit(known, "Better", "--amend")
    assert run(known) == 1
    commit(known, "Best", "--amend")
    assert run(known) == 0


def test_never_twice_with_an_agents_hook_in_either_order(known):
    with writing() as db:
        assert new_commits(db, [commit(known)])
    assert run(known) == 0
    later = commit(known, "Later")
    assert run(known) == 1
    with writing() as db:
        assert not new_commits(db, [later])


def test_a_new_work_tree_pays_for_what_came_after_the_repositorys_last_run(project, tmp_path):
    commit_all(project)
    enter(project, outcome(), time.time() - 60)
    git(project, "worktree", "add", tmp_path / "second")
    commit(tmp_path / "second")
    assert run(tmp_path / "second") == 1


def test_git_is_not_asked_while_head_keeps_still(known, monkeypatch):
    monkeypatch.setattr(reflog, "moves", lambda *_: pytest.fail("git was asked"))
    assert run(known) == 0
