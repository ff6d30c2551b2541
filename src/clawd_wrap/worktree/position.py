"""Where a folder stands in git: repository, work tree, branch and commit."""

import os
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.worktree import git

_GIT_SECONDS = 2
_CI_BRANCHES = ("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BRANCH_NAME")
_CI_BASES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CHANGE_TARGET")
_BRANCH = "refs/heads/"
_REFTABLE_HEAD = "ref: refs/heads/.invalid"


class Location(NamedTuple):
    """Two real paths. Outside git, both are the project's folder."""

    repository: str
    """Shared by worktrees: the main work tree, or the git folder of a bare repository or a submodule."""
    top: str
    """The work tree."""


class Position(NamedTuple):
    location: Location
    branch: str | None = None
    """During a rebase, the branch being rebased. None outside git, and on a detached HEAD that CI does not name."""
    commit: str | None = None
    """None outside git, on an unborn branch, and where git gives no answer."""
    detached: bool = False
    """On a commit that belongs to no branch."""
    rebasing: bool = False
    bisecting: bool = False


def locate(folder: str) -> Location:
    """Starts no git. A folder outside git is its own project."""
    real = Path(os.path.realpath(folder))
    for above in (real, *real.parents):
        if own := git_folder(str(above)):
            return Location(common_folder(own).removesuffix("/.git") or "/", str(above))
    return Location(str(real), str(real))


def location_of(project: str) -> Location:
    """For a project that was found before, whose folder may be gone."""
    location = locate(project)
    return location if location.top == project else Location(project, project)


def position_at(location: Location) -> Position:
    """Starts git only where the files do not tell: for packed refs, reftable and an unborn branch."""
    own = git_folder(location.top)
    return head_at(location)._replace(commit=_commit(location.top, own)) if own else Position(location)


def git_folder(top: str) -> str | None:
    """The work tree's own, which holds its HEAD and index."""
    dot_git = os.path.join(top, ".git")
    if os.path.isfile(dot_git):  # in linked worktrees and submodules
        return os.path.realpath(os.path.join(top, _read(dot_git).removeprefix("gitdir: ")))
    return dot_git if os.path.lexists(os.path.join(dot_git, "HEAD")) else None


def head_files(location: Location) -> list[str]:
    """Those whose contents change at a checkout."""
    own = git_folder(location.top)
    paths = [os.path.join(own, "HEAD"), os.path.join(own, "reftable", "tables.list")] if own else []
    return list(filter(os.path.isfile, paths))


def common_folder(own: str) -> str:
    """The git folder that all worktrees share."""
    return os.path.realpath(os.path.join(own, _read(own, "commondir")))


def head_at(location: Location) -> Position:
    """Without the commit, for displays and hooks: starts git only where refs are in the reftable format."""
    own = git_folder(location.top)
    if own is None or (head := _head_name(location.top, own)) is None:
        return Position(location)
    if head.startswith(_BRANCH):
        return Position(location, _branch_name(head))
    if rebased := _read(own, "rebase-merge", "head-name") or _read(own, "rebase-apply", "head-name"):
        branch = _branch_name(rebased) if rebased.startswith(_BRANCH) else None
        return Position(location, branch, detached=branch is None, rebasing=True)
    if os.path.exists(os.path.join(own, "BISECT_START")):
        return Position(location, detached=True, bisecting=True)
    # CI checks out a commit, and names its branch in a variable. A fork's branch can be named like the base.
    branch = next((name for name in map(os.environ.get, _CI_BRANCHES) if name and name != pull_request_base()), None)
    return Position(location, branch, detached=branch is None)


def pull_request_base() -> str | None:
    """The branch that CI says a pull request is for. The checkout may not have it."""
    return next(filter(None, map(os.environ.get, _CI_BASES)), None)


def tip_of(location: Location, branch: str) -> str | None:
    """Starts git only where no file tells."""
    own, ref = git_folder(location.top), _BRANCH + branch
    return _commit_id(location.top, ref, _read(common_folder(own), ref)) if own else None


def _head_name(top: str, own: str) -> str | None:
    """The ref that HEAD points at, other text if it is detached, or None if that is unknown."""
    head = _read(own, "HEAD")
    if head != _REFTABLE_HEAD and not os.path.islink(os.path.join(own, "HEAD")):
        return head.removeprefix("ref: ") or None
    lines = git.ask(top, "symbolic-ref", "--quiet", "HEAD", fine=(0, 1), seconds=_GIT_SECONDS)
    return None if lines is None else "".join(lines)


def _branch_name(ref: str) -> str:
    """As text that can be stored and shown, whatever its bytes."""
    return os.fsencode(ref.removeprefix(_BRANCH)).decode(errors="backslashreplace")


def _commit(top: str, own: str) -> str | None:
    head = _read(own, "HEAD")
    if head.startswith("ref: "):
        head = _read(common_folder(own), head.removeprefix("ref: "))
    return _commit_id(top, "HEAD", head)


def _commit_id(top: str, ref: str, as_read: str) -> str | None:
    if len(as_read) in (40, 64) and not as_read.strip("0123456789abcdef"):
        return as_read
    return "".join(git.ask(top, "rev-parse", "--quiet", "--verify", ref, seconds=_GIT_SECONDS) or ()) or None


def _read(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), "rb") as file:
            return os.fsdecode(file.readline(4096).rstrip(b"\r\n"))
    except (OSError, ValueError):
        return ""
