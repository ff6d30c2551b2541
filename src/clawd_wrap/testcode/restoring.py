"""Puts the tests of an earlier version back over today's code."""

import configparser
import io
import json
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from clawd_wrap.base.files import decode
from clawd_wrap.testcode import manifests
from clawd_wrap.testcode.language import Language
from clawd_wrap.testcode.languages import language_of
from clawd_wrap.testcode.paths import Role, belongs_to_tests, role_of


class CannotSpliceError(Exception):
    """The file mixes tests with code, and the two cannot be told apart."""


def with_old_tests(path: str, old: bytes | None, new: bytes | None, root: str = "") -> bytes | None:
    """What a file that changed must hold for the old tests to run on the new code. None stands for no file."""
    if belongs_to_tests(path, root):
        return old
    if new is None or (old is None and role_of(path, root) is not Role.MANIFEST):
        return new
    before, after = decode(old or b""), decode(new)
    if role_of(path, root) is Role.MANIFEST:
        spliced = _manifest(path, before, after)
    else:
        spliced = _code(language, path, before, after) if (language := language_of(path)) else after
    return new if spliced == after else spliced.encode()


def _code(language: Language, path: str, before: str, after: str) -> str:
    old, new = before.encode(), after.encode()
    old_root, new_root = language.tree(old), language.tree(new)
    if old_root is None or new_root is None:
        if any(sign in before for sign in ("#[test]", "#[cfg(test)]", "import.meta.vitest")):
            raise CannotSpliceError(f"{path} holds tests, and cannot be read as syntax")
        return after
    earlier = {name: old[start:end] for name, (start, end) in language.inline_tests(old_root, ()).items()}
    unmarked = earlier.keys() - language.inline_tests(new_root, ()).keys()
    for name, (start, end) in sorted(
        language.inline_tests(new_root, unmarked).items(), key=lambda item: item[1], reverse=True
    ):
        new = new[:start] + earlier.pop(name, new[start:end] if path.endswith(".py") else b"") + new[end:]
    # A doctest has no place but its function.
    return b"\n".join([new, *([] if path.endswith(".py") else earlier.values())]).decode()


def _manifest(path: str, before: str, after: str) -> str:
    old, new = manifests.split(path, before), manifests.split(path, after)
    if old.tests == new.tests:
        return after
    if old.rest == new.rest:
        return before
    try:
        if path.endswith(".json"):
            return _package(json.loads(before or "{}"), json.loads(after), {*old.tests, *new.tests})
        if path.endswith("pyproject.toml"):
            return _pyproject(before, after)
        if path.endswith(".cfg"):
            return _setup_cfg(before, after)
    except (ValueError, configparser.Error) as error:
        raise CannotSpliceError(f"{path} cannot be read: {error}") from error
    raise CannotSpliceError(f"{path} changed both for the tests and for the build")


def _package(old: dict[str, Any], new: dict[str, Any], settings: set[str]) -> str:
    for setting in settings:
        key = setting.removeprefix("scripts.")
        source, target = (old, new) if key == setting else (old.get("scripts", {}), new.setdefault("scripts", {}))
        _put_back(source, target, key)
    return json.dumps(new, indent=2)


def _pyproject(before: str, after: str) -> str:
    document = tomlkit.parse(after).unwrap()
    _put_back(tomlkit.parse(before).unwrap().get("tool", {}), document.setdefault("tool", {}), "pytest")
    return tomlkit.dumps(document)


def _setup_cfg(before: str, after: str) -> str:
    old, new = (configparser.ConfigParser(interpolation=None) for _ in range(2))
    old.read_string(before)
    new.read_string(after)
    _put_back(old, new, "tool:pytest")
    new.write(text := io.StringIO())
    return text.getvalue()


def _put_back(source: Mapping[str, Any], target: MutableMapping[str, Any], key: str) -> None:
    target.pop(key, None)
    if key in source:
        target[key] = source[key]
