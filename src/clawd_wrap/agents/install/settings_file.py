"""A client's settings file in JSON: how it is read and written."""

import json
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode_for_editing, encode_like
from clawd_wrap.install import changes, json_text

Values = dict[str, Any]
Syntax = Literal["strict", "comments", "comments and trailing commas"]
"""What the client accepts."""

_HOOK_SWITCHES = ("enabled", "notifications")
"""Gemini CLI lets them stand among the events."""


class SettingsFile(NamedTuple):
    path: Path
    data: bytes | None
    values: Values

    def holding(self, values: Values) -> bytes:
        """The file's bytes with other values, in its own encoding and layout."""
        return encode_like(self.data or b"", json_text.with_value(_text(self.data), values))


def load(path: Path, syntax: Syntax = "strict") -> SettingsFile:
    return parse(path, changes.read(path), syntax)


def parse(path: Path, data: bytes | None, syntax: Syntax = "strict") -> SettingsFile:
    try:
        values = json.loads(_as_strict(_text(data), syntax), parse_constant=_refuse_constant)
        _check_shape(values)
    except json.JSONDecodeError as error:
        raise ClawdError(f"{path}: line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise ClawdError(f"{path}: {error}") from None
    return SettingsFile(path, data, values)


def read_if_ours(path: Path) -> bytes | None:
    """None for a file that names no part of clawd, and so need not parse."""
    data = changes.read(path)
    return data if b"clawd_wrap" in (data or b"").replace(b"\0", b"") else None


def _as_strict(text: str, syntax: Syntax) -> str:
    text = text if syntax == "strict" else json_text.without_comments(text)
    return json_text.without_trailing_commas(text) if syntax == "comments and trailing commas" else text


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
        if not (isinstance(groups, list) or (event in _HOOK_SWITCHES and isinstance(groups, bool))):
            raise ValueError(f'"hooks.{event}" must be a list')
