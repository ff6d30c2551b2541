"""Stale branches and unpushed work, as of the last fetch."""

from clawd_wrap.game.vitals import STALE_AFTER
from clawd_wrap.worktree import git

_TRUNKS = ("main", "master", "trunk", "develop")


def stale(tree: str, now: float) -> int | None:
    """Local branches without a recent commit, other than the current one and the trunk."""
    lines = git.ask(tree, "for-each-ref", "--format=%(HEAD)%(committerdate:unix) %(refname:lstrip=2)", "refs/heads")
    if not lines:
        return None
    others = (line[1:].partition(" ") for line in lines if not line.startswith("*"))
    return sum(date.isdecimal() and now - int(date) > STALE_AFTER for date, _, name in others if name not in _TRUNKS)


def unpushed(tree: str) -> int | None:
    """Commits that no remote branch has. None where there is no remote branch to compare with."""
    if not git.ask(tree, "for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes"):
        return None
    count = git.answer(
        tree, "rev-list", "--count", "--ignore-missing", "HEAD", "--branches", "--not", "--remotes", "--"
    )
    return int(count) if count else None
