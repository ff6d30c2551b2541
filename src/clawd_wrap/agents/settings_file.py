"""A client's settings file in JSON: how it is read and written."""

import json
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode_for_editing, encode_like
from clawd_wrap.install import changes, json_text

Values = dict[str, Any]


class SettingsFile(NamedTuple):
    path: Path
    data: bytes | None
    values: Values

    def holding(self, values: Values) -> bytes:
        """The file's bytes with other values, in its own encoding and layout."""
        return encode_like(self.data or b"", json_text.with_value(_text(self.data), values))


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
