"""Tells `git stash; pytest; git stash pop`, which tests other code than the one being worked on."""

import os
from typing import NamedTuple

from clawd_wrap.worktree import git
from clawd_wrap.worktree.changes import changed_paths, uncommitted_paths
from clawd_wrap.worktree.contents import list_files
from clawd_wrap.worktree.position import Location, Position, common_folder, git_folder

_STASHES_SEARCHED = 20


class _Stash(NamedTuple):
    commit: str
    made_at: int
    parents: list[str]
    """HEAD, the index and, if they were stashed too, the untracked files."""


def edits_are_stashed(position: Position, snapshot: str, earlier: str, earlier_at: float) -> bool:
    """Whether `snapshot` differs from `earlier` only in that edits went into a stash.

    `earlier` is the snapshot of the branch's last run that counted, which began at `earlier_at`."""
    stashes = _stashes_made_at(position) if snapshot != earlier and _may_have_stashes(position.location) else []
    changed = set(changed_paths(position.location, earlier, snapshot) or ()) if stashes else set()
    for stash in stashes:
        taken = changed & _paths_in(position.location, stash)
        if not taken or _has_new_edits(position.location, stash, snapshot, changed):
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


def _stashes_made_at(position: Position) -> list[_Stash]:
    """Worktrees share their stashes, but no two have one branch, and a stash's commit names its own."""
    options = ("--walk-reflogs", "--ignore-missing", f"--max-count={_STASHES_SEARCHED}", "--format=%H %ct %P%x00%s")
    lines = git.ask(position.location.top, "log", *options, "refs/stash", "--") if position.commit else None
    branch = "(no branch)" if position.rebasing or not position.branch else position.branch
    stashes = []
    for line in lines or ():
        ids, _, subject = line.partition("\0")
        commit, made_at, *parents = ids.split()
        if parents[:1] == [position.commit] and subject.startswith((f"WIP on {branch}:", f"On {branch}:")):
            stashes.append(_Stash(commit, int(made_at), parents))
    return stashes


def _paths_in(location: Location, stash: _Stash) -> set[str]:
    untracked = (path for parent in stash.parents[2:] for path in list_files(location, parent) or ())
    return {*(changed_paths(location, stash.parents[0], stash.commit) or ()), *untracked}


def _has_new_edits(location: Location, stash: _Stash, snapshot: str, changed: set[str]) -> bool:
    """A stash puts files back as they are in HEAD, or with --keep-index as they are in the index."""
    return all(_differs(location, parent, snapshot, changed) for parent in stash.parents[:2])


def _differs(location: Location, commit: str, snapshot: str, paths: set[str]) -> bool:
    uncommitted = uncommitted_paths(location, commit, snapshot)
    return uncommitted is None or not paths.isdisjoint(uncommitted)
