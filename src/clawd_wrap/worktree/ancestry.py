"""How commits and branches are related. None means that git cannot tell, as beyond the edge of a shallow clone."""

from collections.abc import Collection, Mapping

from clawd_wrap.worktree import git
from clawd_wrap.worktree.position import Position, pull_request_base, tip_of

_COMMITS_SEARCHED = 5000
_USUAL_BASES = ("main", "master", "trunk", "develop")
_ORIGIN = "refs/remotes/origin/"


def nearest_ancestor(top: str, commit: str, known: Collection[str]) -> str | None:
    """The newest of `known` that is `commit` itself or one of its last 5,000 ancestors."""
    if commit in known:
        return commit
    ancestors = git.ask(top, "rev-list", f"--max-count={_COMMITS_SEARCHED}", "--end-of-options", commit, "--")
    found = [ancestor for ancestor in ancestors or () if ancestor in known]
    if len(found) > 1:  # git lists by date, and dates can be equal or wrong
        newest = git.ask(top, "merge-base", "--independent", *found) or ()
        found = [ancestor for ancestor in found if ancestor in newest]
    return next(iter(found), None)


def merge_base(top: str, one: str, other: str) -> str | None:
    """It equals `one` if that commit is an ancestor of `other`."""
    return git.answer(top, "merge-base", "--end-of-options", one, other) or None


def branch_tips(top: str) -> dict[str, str] | None:
    """The commit of each local branch."""
    lines = git.ask(top, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
    return None if lines is None else {line.rpartition(" ")[0]: line.rpartition(" ")[2] for line in lines}


def is_just_forked(
    position: Position, parent: str, commit: str | None, since: float, tips: Mapping[str, str] | None
) -> bool:
    """Whether the branch is newer than a run on `commit`, and has gained only commits that were made after it.

    The run began at `since` on the branch `parent`, and `tips` are the branches that there were then."""
    if position.detached or position.branch in (tips or ()):
        return False
    # The edits that it tested may have been committed on the parent, and have stayed there.
    tip = tip_of(position.location, parent) if commit and position.commit else None
    if (
        tip
        and tip not in (commit, position.commit)
        and merge_base(position.location.top, tip, position.commit or "") != tip
    ):
        return False
    if commit is None or position.commit in (commit, None):
        return True
    span = f"{commit}...{position.commit}"
    lines = git.ask(position.location.top, "log", "--left-right", "--format=%m %H %ct", "--end-of-options", span, "--")
    known = set(tips.values()) if tips else set()
    commits = [line.split() for line in lines or ()]
    return bool(commits) and all(
        side == ">" and new not in known and int(at) >= int(since) for side, new, at in commits
    )


def is_built_on(position: Position, commit: str | None) -> bool:
    """Whether a detached HEAD is at `commit`, or has come from there by commits of its own."""
    if commit is None or position.commit in (commit, None):
        return True
    top, head = position.location.top, position.commit or ""
    return (
        merge_base(top, commit, head) == commit
        and git.ask(top, "for-each-ref", "--count=1", f"--contains={head}") == []
    )


def base_branch(top: str) -> str | None:
    """The branch that work is merged into: a pull request's base, else origin's default, else a usual name."""
    if base := pull_request_base():
        return base
    if default := git.answer(top, "symbolic-ref", "--quiet", f"{_ORIGIN}HEAD"):
        return default.removeprefix(_ORIGIN)
    tips = branch_tips(top) or {}
    return next((name for name in _USUAL_BASES if name in tips), None)


def fork_point(top: str, commit: str) -> str | None:
    """Where `commit` left the base branch, here or at origin, whichever is later."""
    if (base := base_branch(top)) is None:
        return None
    tips = git.ask(top, "for-each-ref", "--format=%(objectname)", f"refs/heads/{base}", f"{_ORIGIN}{base}")
    return (git.answer(top, "merge-base", "--end-of-options", commit, *tips) or None) if tips else None
