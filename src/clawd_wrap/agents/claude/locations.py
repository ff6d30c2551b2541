"""Where Claude Code keeps its settings."""

import os
import sys
from pathlib import Path

MANAGED_FOLDER = "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
SCOPES = ("user", "project", "local")
"""Each overrides those before it."""

_IN_PROJECT = {"project": ".claude/settings.json", "local": ".claude/settings.local.json"}


def user_folder() -> str:
    return os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def path_of(scope: str) -> Path:
    if scope == "user":
        return Path(user_folder(), "settings.json").absolute()
    here, folders = Path.cwd() / _IN_PROJECT[scope], _project_folders()
    # Of the folders above the one that it starts in, the client reads only the local settings at the repository's top.
    if scope == "local" and not here.exists() and (folders[-1] / ".git").exists():
        return folders[-1] / _IN_PROJECT[scope]
    return here


def paths_around(scope: str) -> list[Path]:
    """The scope's file here, and in each folder of the project above this one."""
    if scope == "user":
        return [path_of(scope)]
    here, *above = (folder / _IN_PROJECT[scope] for folder in _project_folders())
    return [here, *(path for path in above if os.path.realpath(path) != os.path.realpath(path_of("user")))]


def scopes_here() -> list[str]:
    """In the home folder, the project's file is the user's."""
    same = os.path.realpath(path_of("project")) == os.path.realpath(path_of("user"))
    return [scope for scope in SCOPES if not (same and scope == "project")]


def _project_folders() -> list[Path]:
    """From the working folder up to the top of its repository, short of the home folder."""
    folders = [Path.cwd()]
    while not (folders[-1] / ".git").exists() and not Path.home().is_relative_to(folders[-1].parent):
        folders.append(folders[-1].parent)
    return folders
