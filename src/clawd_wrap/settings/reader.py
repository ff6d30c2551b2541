"""Reads the settings file. Whatever is wrong with it, every setting gets a value."""

import difflib
import os
import tomllib
from collections.abc import Iterator
from typing import Any

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.settings.spec import catalog, find, spell

SIZE_LIMIT = 32 << 10
_DOTS_IN_A_LINE = 500  # the parser's memory grows with the square of a key's parts

# What applies while the user's wish is not known, for the settings whose names start like the first word.
_CAUTIOUS: dict[str, tuple[str, Any]] = {
    "log": ("logs", False),
    "snapshot": ("snapshots", False),
    "opinion": ("opinion", False),
    "repo.github": ("repo.github", False),
    "tell_claude": ("tell_claude", False),
    "referee": ("referee", "warn"),
    "ci.summary": ("ci.summary", False),
}


def read_settings(path: str) -> tuple[dict[str, Any], list[str]]:
    values = {key: setting.default for key, setting in catalog().items()}
    try:
        text = decode(read_bytes(path)).replace("\r\n", "\n").replace("\r", "\n")
        written = tomllib.loads(text)
    except (ClawdError, ValueError, RecursionError) as error:
        cause = str(error)
        if "at end of document" in cause:
            cause = cause.replace("end of document", f"line {len(text.splitlines())}, the last")
        consequence = "until that is mended, clawd keeps no logs, deletes nothing and sends nothing"
        return values | dict(_CAUTIOUS.values()), [f"{path}: {cause}; {consequence}"]
    problems = []
    cautious: dict[str, Any] = {}
    for key, value in _flatten(written):
        if complaint := _complaint(key, value):
            cautious |= (held := _held_back_by(key))
            applied = ", ".join(f"{name} = {spell(safe)}" for name, safe in held.items())
            problems.append(f"{path}: line {_line_of(key, text)}: {complaint}" + (applied and f" (for now, {applied})"))
        else:
            values[key] = value
    return values | cautious, problems


def _complaint(key: str, value: object) -> str | None:
    try:
        setting = find(key)
    except ClawdError as error:
        return str(error)
    return None if setting.accepts(value) else setting.complaint(value)


def _held_back_by(key: str) -> dict[str, Any]:
    """An unknown key may be a misspelt one, or one that stands under a table's heading by mistake."""
    spellings = (key.lower(), key.rpartition(".")[2].lower())
    guesses = [guess for each in spellings for guess in difflib.get_close_matches(each, catalog(), n=1)]
    meant = [key] if key in catalog() else [*spellings, *guesses]
    return dict(cautious for start, cautious in _CAUTIOUS.items() if any(name.startswith(start) for name in meant))


def _line_of(key: str, text: str) -> int:
    """The parser keeps no positions, so this is the line that spells most of the key."""
    parts = key.split(".")
    names = [line.partition("=")[0].strip().replace('"', "") for line in text.split("\n")]
    endings = (".".join(parts[start:]) for start in range(len(parts)))
    if found := next((ending for ending in endings if ending in names), None):
        return names.index(found) + 1
    return next((number for number, line in enumerate(text.split("\n"), 1) if parts[-1] in line), 1)


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not os.path.islink(path):
            return b""
        raise ClawdError(f"cannot be read ({error.strerror})") from error
    if len(data) > SIZE_LIMIT:
        raise ClawdError(f"larger than the limit of {SIZE_LIMIT >> 10} KiB")
    for number, line in enumerate(decode(data).split("\n"), 1):
        if line.count(".") > _DOTS_IN_A_LINE:
            raise ClawdError(f"line {number} has more than the limit of {_DOTS_IN_A_LINE} dots")
    return data


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = prefix + name
        if isinstance(value, dict) and key not in catalog():
            yield from _flatten(value, f"{key}.")
        else:
            yield key, value
