"""Notices a switch to another line of work, or a stash, mostly from git's own files."""

import os
from itertools import takewhile
from typing import NamedTuple

from clawd_wrap.worktree import git

_GIT_SECONDS = 2
_REFLOG_TAIL = 1 << 20
_CI_BRANCHES = ("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BRANCH_NAME")
_CHECKOUT = "checkout: moving from "
_RENAME = "Branch: renamed "


class Position(NamedTuple):
    """Where a repository stands."""

    branch: str | None = None
    """Empty when detached, None outside git or when git does not say."""
    commit: str | None = None
    stash: str | None = None


class Shift(NamedTuple):
    """What became of the work between two runs."""

    switched: bool = False
    stashed: bool = False


class _Move(NamedTuple):
    """An entry of a reflog."""

    source: str
    target: str
    message: str


def position_of(project: str) -> Position:
    folder = _git_folder(project)
    shared = os.path.join(folder, _read(os.path.join(folder, "commondir")).strip())
    return Position(*_head(project, folder), _last_target(os.path.join(shared, "logs", "refs", "stash")))


def shift_between(project: str, before: Position, now: Position) -> Shift:
    """Reads nothing if the two are equal."""
    return Shift() if before == now else Shift(_switched(project, before, now), _stashed(project, before, now))


def _git_folder(tree: str) -> str:
    dot_git = os.path.join(tree, ".git")
    pointer = _read(dot_git)  # a file in linked work trees and submodules
    return os.path.join(tree, pointer.removeprefix("gitdir:").strip()) if pointer else dot_git


def _head(project: str, folder: str) -> tuple[str | None, str | None]:
    """The branch and the commit."""
    head = _read(os.path.join(folder, "HEAD")).strip()
    if not head:
        return None, None
    if not head.startswith("ref: "):
        # CI checks out a commit, and names its branch in a variable.
        return next(filter(None, map(os.environ.get, _CI_BRANCHES)), ""), head
    branch = head.removeprefix("ref: refs/heads/")
    if branch == ".invalid":  # reftable keeps refs in a binary format
        return _head_from_git(project)
    return branch, _last_target(os.path.join(folder, "logs", "HEAD"))


def _head_from_git(project: str) -> tuple[str | None, str | None]:
    match git.ask(project, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", seconds=_GIT_SECONDS):
        case [commit, name]:
            return "" if name == "HEAD" else name.removeprefix("refs/heads/"), commit
    return None, None


def _stashed(project: str, before: Position, now: Position) -> bool:
    """`git stash; pytest; git stash pop` looks at other code than the one being worked on."""
    if not (now.commit and now.stash) or before._replace(stash=now.stash) != now:
        return False
    return git.ask(project, "status", "--porcelain", "--untracked-files=no", seconds=_GIT_SECONDS) == []


def _switched(project: str, before: Position, now: Position) -> bool:
    if before.branch is None or now.branch is None or (before.branch == now.branch and now.branch):
        return False
    moves = _moves(os.path.join(_git_folder(project), "logs", "HEAD"), _REFLOG_TAIL)
    if before.branch and now.branch and moves:
        return not _just_forked(moves, before.branch, now.branch)
    if before.commit == now.commit:
        return False
    return bool(before.branch or now.branch) or _checked_out_since(moves, before.commit)


def _checked_out_since(moves: list[_Move], commit: str | None) -> bool:
    """On a detached HEAD a new commit goes on with the work, and a checkout, as in a bisect, leaves it."""
    since = takewhile(lambda move: move.target != commit, reversed(moves))
    return any(move.message.startswith(_CHECKOUT) for move in since)


def _just_forked(moves: list[_Move], old: str, new: str) -> bool:
    """Whether HEAD came from `old` to `new` only by renames, and by first visits that did not move it."""
    for index, move in reversed(list(enumerate(moves))):
        left, entered = _branches_in(move)
        if entered != new or left == new:
            continue
        visited = any(earlier.message.startswith(f"{_CHECKOUT}{new} to ") for earlier in moves[:index])
        if move.message.startswith(_CHECKOUT) and (move.source != move.target or visited):
            return False
        if left == old:
            return True
        new = left
    return False


def _branches_in(move: _Move) -> tuple[str, str]:
    """The one left and the one entered, for a checkout or a rename."""
    if not move.message.startswith((_CHECKOUT, _RENAME)):
        return "", ""
    names = move.message.removeprefix(_CHECKOUT).removeprefix(_RENAME).replace("refs/heads/", "")
    left, _, entered = names.partition(" to ")
    return left, entered


def _last_target(reflog: str) -> str | None:
    moves = _moves(reflog)
    return moves[-1].target if moves else None


def _moves(reflog: str, tail: int = 4096) -> list[_Move]:
    entries = ((line.split(" ", 2), line.partition("\t")[2]) for line in _read(reflog, tail).split("\n"))
    return [_Move(fields[0], fields[1], message) for fields, message in entries if len(fields) == 3]


def _read(path: str, tail: int = 4096) -> str:
    try:
        with open(path, "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - tail, 0))
            return file.read().decode(errors="backslashreplace")
    except OSError:
        return ""
