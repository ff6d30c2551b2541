"""Edits the settings file, keeping its comments and order."""

import tomllib
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode_for_editing, encode_like, write_atomically
from clawd_wrap.settings import settings_path
from clawd_wrap.settings.reader import read_bytes
from clawd_wrap.settings.spec import find


def parse_value(key: str, typed: str) -> object:
    """The value that `typed` stands for on a command line, where text needs no quotes."""
    setting = find(key)
    if setting.accepts(typed):
        return typed
    try:
        return tomllib.loads(f"value = {typed}")["value"]
    except tomllib.TOMLDecodeError:
        return typed


def set_value(key: str, value: object) -> None:
    setting = find(key)
    if not setting.accepts(value):
        raise ClawdError(setting.complaint(value))
    original, document = _open()
    table, name = _holder(document, key)
    table[name] = value
    _save(original, document)


def unset_value(key: str) -> None:
    original, document = _open()
    table, name = _holder(document, key)
    if name not in table:
        find(key)
        return
    del table[name]
    _save(original, document)


def _open() -> tuple[bytes, tomlkit.TOMLDocument]:
    try:
        original = read_bytes(settings_path())
        return original, tomlkit.parse(decode_for_editing(original))
    except (ClawdError, TOMLKitError, UnicodeError) as error:
        raise ClawdError(f"{settings_path()}: {error}; the file was left as it is") from error


def _holder(document: tomlkit.TOMLDocument, key: str) -> tuple[Any, str]:
    *parents, name = key.split(".")
    table: Any = document
    for parent in parents:
        table = table.setdefault(parent, tomlkit.table())
        if not isinstance(table, dict):
            raise ClawdError(f"{settings_path()}: {parent} must be a table to hold {key}")
    return table, name


def _save(original: bytes, document: tomlkit.TOMLDocument) -> None:
    write_atomically(settings_path(), encode_like(original, tomlkit.dumps(document)), durable=True)
