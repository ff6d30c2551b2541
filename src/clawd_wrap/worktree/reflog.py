"""What was done to HEAD and to branches: the only record that tells a commit made here from one that was pulled,
or a branch from an earlier one of its name."""

import os
import re
from typing import NamedTuple

from clawd_wrap.worktree import git
from clawd_wrap.worktree.position import git_folder

_ENTRIES = 200
_ENTRY = re.compile(rb"(?m)^([0-9a-f]++) HEAD@\{([0-9]++)\} ([^:\n]*+)")
_RENAMED = re.compile(r"Branch: renamed refs/heads/(\S+) to ")


class Move(NamedTuple):
    commit: str
    at: int
    action: str
    """Such as "commit", "commit (amend)", "checkout" or "pull"."""

    @property
    def is_commit(self) -> bool:
        return self.action.partition(" ")[0] == "commit"


def moves(folder: str, seconds: float) -> list[Move] | None:
    """The latest, newest first. None if git gave no answer, as on a branch with no commit yet."""
    listing = ["--date=unix", "--format=%H %gd %gs", f"-{_ENTRIES}", "HEAD", "--"]
    try:
        entries = _ENTRY.findall(git.output(folder, "reflog", "show", *listing, seconds=seconds))
    except git.GitError:
        return None
    return [Move(commit.decode(), int(at), action.decode(errors="replace")) for commit, at, action in entries]


def former_names(top: str, branch: str) -> list[str]:
    """The latest first."""
    renames = (_RENAMED.match(action) for _, action in _branch_log(top, branch))
    return [rename[1] for rename in renames if rename]


def has_never_been_at(top: str, branch: str, commit: str) -> bool:
    """False unless its log goes back to its creation."""
    log = _branch_log(top, branch)
    return bool(log) and log[-1][1].startswith("branch: Created from") and commit not in dict(log)


def _branch_log(top: str, branch: str) -> list[tuple[str, str]]:
    lines = git.ask(top, "reflog", "show", "--format=%H %gs", f"-{_ENTRIES}", f"refs/heads/{branch}", "--") or ()
    return [(line.partition(" ")[0], line.partition(" ")[2]) for line in lines]


def stamp(top: str) -> str | None:
    """Changes with every move, and starts no git. Empty before the first, and None outside git."""
    if (own := git_folder(top)) is None:
        return None
    paths = (os.path.join(own, "logs", "HEAD"), os.path.join(own, "reftable", "tables.list"))
    found = (os.stat(path) for path in paths if os.path.exists(path))
    return " ".join(f"{each.st_mtime_ns}:{each.st_size}" for each in found)
