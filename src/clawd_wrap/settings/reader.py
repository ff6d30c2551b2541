"""Reads the settings file. Whatever is wrong with it, every setting gets a value."""

import tomllib
from collections.abc import Iterator
from typing import Any

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.settings.spec import catalog, find

SIZE_LIMIT = 1 << 20


def read_settings(path: str) -> tuple[dict[str, Any], list[str]]:
    values = {key: setting.default for key, setting in catalog().items()}
    try:
        written = tomllib.loads(decode(read_bytes(path)).replace("\r\n", "\n").replace("\r", "\n"))
    except (ClawdError, ValueError, RecursionError) as error:
        return values, [f"{path}: {error}; using the defaults"]
    problems = []
    for key, value in _flatten(written):
        try:
            setting = find(key)
        except ClawdError as error:
            problems.append(f"{path}: {error}")
            continue
        if setting.accepts(value):
            values[key] = value
        else:
            problems.append(f"{path}: {setting.complaint(value)}; using the default")
    return values, problems


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise ClawdError(f"cannot be read ({error.strerror})") from error
    if len(data) > SIZE_LIMIT:
        raise ClawdError("larger than the limit of 1 MiB")
    return data


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = prefix + name
        if isinstance(value, dict) and key not in catalog():
            yield from _flatten(value, f"{key}.")
        else:
            yield key, value
