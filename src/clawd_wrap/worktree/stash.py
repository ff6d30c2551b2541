"""Tells `git stash; pytest; git stash pop`, which tests other code than the one being worked on."""

import os
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from clawd_wrap.worktree import git, reflog
from clawd_wrap.worktree.changes import changed_paths, uncommitted_paths
from clawd_wrap.worktree.contents import list_files
from clawd_wrap.worktree.position import Location, Position, common_folder, git_folder

_STASHES_SEARCHED = 20
_GIT_SECONDS = 2


class _Stash(NamedTuple):
    commit: str
    made_at: int
    parents: list[str]
    """HEAD, the index and, if they were stashed too, the untracked files."""


def edits_are_stashed(position: Position, snapshot: str, earlier: str, earlier_at: float) -> bool:
    """Whether `snapshot` differs from `earlier` only in that edits went into a stash.

    `earlier` is the snapshot of the branch's last run that counted, which began at `earlier_at`."""
    stashes = _stashes_of(position) if snapshot != earlier else []
    stashes = [
        each for each in stashes if each.parents[0] == position.commit or _was_for_a_pull(position, each, earlier_at)
    ]
    changed = set(changed_paths(position.location, earlier, snapshot) or ()) if stashes else set()
    for stash in stashes:
        taken = changed & _paths_in(position.location, stash)
        if not taken or _has_new_edits(position, stash, snapshot, changed, taken):
            continue
        # An old stash of the same files is not why they changed, unless it holds these very edits.
        if stash.made_at >= int(earlier_at) or not _differs(position.location, stash.commit, earlier, taken):
            return True
    return False


def _may_have_stashes(location: Location) -> bool:
    """Told without starting git, since the end of nearly every run waits for this."""
    own = git_folder(location.top)
    names = ("logs/refs/stash", "reftable")
    return own is not None and any(os.path.exists(os.path.join(common_folder(own), name)) for name in names)


def is_all_stashed(position: Position, snapshot: str) -> bool:
    """Whether edits were stashed on this commit, and the files are as it has them."""
    has_stash = any(stash.parents[0] == position.commit for stash in _stashes_of(position))
    return has_stash and uncommitted_paths(position.location, position.commit or "", snapshot) == []


def _stashes_of(position: Position) -> list[_Stash]:
    """Worktrees share their stashes, but no two have one branch, and a stash's commit names its own."""
    options = ("--walk-reflogs", "--ignore-missing", f"--max-count={_STASHES_SEARCHED}", "--format=%H %ct %P%x00%s")
    may_have = position.commit and _may_have_stashes(position.location)
    lines = git.ask(position.location.top, "log", *options, "refs/stash", "--") if may_have else None
    branch = "(no branch)" if position.rebasing or not position.branch else position.branch
    stashes = []
    for line in lines or ():
        ids, _, subject = line.partition("\0")
        commit, made_at, *parents = ids.split()
        if parents and subject.startswith((f"WIP on {branch}:", f"On {branch}:")):
            stashes.append(_Stash(commit, int(made_at), parents))
    return stashes


def _was_for_a_pull(position: Position, stash: _Stash, earlier_at: float) -> bool:
    """It was made since the earlier run, and HEAD has moved on only by commits from elsewhere."""
    if stash.made_at < int(earlier_at):
        return False
    moves = reflog.moves(position.location.top, _GIT_SECONDS) or []
    since = list(takewhile(lambda move: move.commit != stash.parents[0], moves))
    return len(since) < len(moves) and not any(move.is_commit for move in since)


def _paths_in(location: Location, stash: _Stash) -> set[str]:
    untracked = (path for parent in stash.parents[2:] for path in list_files(location, parent) or ())
    return {*(changed_paths(location, stash.parents[0], stash.commit) or ()), *untracked}


def _has_new_edits(position: Position, stash: _Stash, snapshot: str, changed: set[str], taken: set[str]) -> bool:
    """A stash puts files back as they are in HEAD, or with --keep-index as they are in the index.

    It may leave edits behind, such as untracked files. Those were written before the files that it put back."""
    location = position.location
    stashed_at = min(filter(None, (_written_at(location, path) for path in taken)), default=stash.made_at)
    left_behind = {path for path in changed - taken if 0 < _written_at(location, path) < stashed_at}
    bases = (position.commit or "", stash.parents[1])
    return all(_differs(location, base, snapshot, changed - left_behind) for base in bases)


def _written_at(location: Location, path: str) -> float:
    with suppress(OSError):
        return os.lstat(os.path.join(location.top, path)).st_ctime
    return 0


def _differs(location: Location, commit: str, snapshot: str, paths: set[str]) -> bool:
    uncommitted = uncommitted_paths(location, commit, snapshot)
    return uncommitted is None or not paths.isdisjoint(uncommitted)
