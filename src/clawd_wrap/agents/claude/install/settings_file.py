"""Claude Code's settings files: where they are, and how they are read and written."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from clawd_wrap.agents.claude.locations import user_folder
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode_for_editing, encode_like
from clawd_wrap.install import changes, json_text

SCOPES = ("user", "project", "local")
"""Each overrides those before it."""

_IN_PROJECT = {"project": ".claude/settings.json", "local": ".claude/settings.local.json"}

Values = dict[str, Any]


class SettingsFile(NamedTuple):
    path: Path
    data: bytes | None
    values: Values

    def holding(self, values: Values) -> bytes:
        """The file's bytes with other values, in its own encoding and layout."""
        return encode_like(self.data or b"", json_text.with_value(_text(self.data), values))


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


def load(path: Path) -> SettingsFile:
    return parse(path, changes.read(path))


def parse(path: Path, data: bytes | None) -> SettingsFile:
    try:
        values = json.loads(_text(data), parse_constant=_refuse_constant)
        _check_shape(values)
    except json.JSONDecodeError as error:
        raise ClawdError(f"{path}: line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise ClawdError(f"{path}: {error}") from None
    return SettingsFile(path, data, values)


def _text(data: bytes | None) -> str:
    text = decode_for_editing(data or b"")
    return text if text.strip() else "{}\n"


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"not valid JSON: {name}")


def _check_shape(values: object) -> None:
    if not isinstance(values, dict):
        raise ValueError("the settings must be a JSON object")
    for key in ("hooks", "env", "statusLine"):
        if not isinstance(values.get(key), dict | None):
            raise ValueError(f'"{key}" must be an object')
    for event, groups in (values.get("hooks") or {}).items():
        if not isinstance(groups, list):
            raise ValueError(f'"hooks.{event}" must be a list')
