"""How commits and branches are related. None means that git cannot tell, as beyond the edge of a shallow clone."""

import os
from collections.abc import Collection

from clawd_wrap.worktree import git

_COMMITS_SEARCHED = 5000
_CI_BASES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CHANGE_TARGET")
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


def pull_request_base() -> str | None:
    """The branch that CI says a pull request is for. The checkout may not have it."""
    return next(filter(None, map(os.environ.get, _CI_BASES)), None)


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
