"""What a rebase that has stopped is yet to apply."""

import re
from contextlib import suppress
from pathlib import Path

from clawd_wrap.worktree import git
from clawd_wrap.worktree.changes import uncommitted_paths
from clawd_wrap.worktree.position import Position, git_folder

_COMMITS_READ = 500
_STEP = re.compile(r"(?m)^[a-z]{1,6} (?:-[Cc] )?([0-9a-f]{4,64})\b")


def paths_to_come(position: Position, snapshot: str | None) -> set[str]:
    """Those that its other commits and its autostash change. Empty if files were edited at this stop."""
    if not (position.rebasing and position.commit and snapshot and (own := git_folder(position.location.top))):
        return set()
    commits = [*_STEP.findall(_state(own, "git-rebase-todo"))[:_COMMITS_READ], *_state(own, "autostash").split()]
    stopped_at = _state(own, "amend").strip() or position.commit
    if not commits or uncommitted_paths(position.location, stopped_at, snapshot):
        return set()
    options = ("--no-walk", "-m", "--name-only", "--no-renames", "--format=", "--end-of-options")
    return set(filter(None, git.ask(position.location.top, "log", *options, *commits, "--") or ()))


def _state(own: str, name: str) -> str:
    with suppress(OSError):
        return Path(own, "rebase-merge", name).read_text(errors="replace")
    return ""
