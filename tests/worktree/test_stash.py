import time

import pytest

from clawd_wrap.worktree.stash import edits_are_stashed

BROKEN = {"shop.py": "TAX = 33\n"}


def run_in(repo, at=0):
    """Takes a run's snapshot, and returns the question that a later run asks."""
    earlier = repo.snapshot()
    return lambda: edits_are_stashed(repo.position, repo.snapshot(), earlier, at)


def test_stashed_until_popped(any_refs):
    any_refs.write(BROKEN | {"notes.py": "untracked"})
    stashed = run_in(any_refs)
    any_refs.git("stash")
    assert stashed()
    any_refs.git("stash", "pop")
    assert not stashed()


@pytest.mark.parametrize("options", [["-u"], ["push", "-m", "later", "shop.py"], ["--keep-index"]])
def test_ways_to_stash(repo, options):
    repo.commit({".gitattributes": "* text=auto eol=crlf\n", "other.py": ""})
    repo.write({"other.py": "staged\r\n"})
    repo.git("add", "other.py")
    repo.write(BROKEN | {"new.py": "new"})
    stashed = run_in(repo)
    repo.git("stash", *options)
    assert stashed()


def test_work_done_after_a_stash_counts(repo):
    repo.write(BROKEN)
    stashed = run_in(repo)
    repo.git("stash")
    repo.write({"test_refund.py": "assert 0\n"})
    assert not stashed()


def test_edits_that_a_stash_left_behind_are_no_new_work(repo):
    repo.write(BROKEN)
    stashed = run_in(repo)
    repo.write({"debug.py": "untracked"})
    time.sleep(0.02)  # the clock of a file system moves in steps
    repo.git("stash")
    assert stashed()


def test_edits_stay_stashed_through_a_pull_but_not_through_a_commit(repo):
    repo.git("switch", "-c", "upstream")
    repo.commit({"other.py": "theirs"})
    repo.git("switch", "-")
    repo.write(BROKEN)
    stashed = run_in(repo)
    repo.git("stash")
    repo.git("merge", "upstream")
    assert stashed()
    repo.commit({"other.py": "a better fix"})
    assert not stashed()


def test_another_worktrees_stash_is_not_ours(repo):
    other = repo.beside("other")
    repo.git("worktree", "add", "-q", other.top)
    repo.write(BROKEN)
    stashed = run_in(repo)
    other.write(BROKEN)
    other.git("stash")
    repo.git("restore", ".")
    assert not stashed()
    repo.write(BROKEN)
    repo.git("stash")
    other.write(BROKEN)
    other.git("stash")
    assert stashed()


def test_an_old_stash_explains_only_its_own_edits(repo):
    repo.write(BROKEN)
    same_edit = run_in(repo, at=time.time() + 60)
    repo.git("stash")
    repo.write({"shop.py": "TAX = 444\n"})
    other_edit = run_in(repo, at=time.time() + 60)
    repo.git("restore", ".")
    assert (same_edit(), other_edit()) == (True, False)
