"""Finds in the working folder the files that a report names, perhaps from another machine."""

import functools
import os
import posixpath
import re
from collections.abc import Sequence

_CACHED = 4096
_PARTS_LIMIT = 40
_MANIFEST_BYTES = 65_536
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_CI_CHECKOUT = re.compile(r"(?:/home/runner/work|/Users/runner/work|/__w|[A-Z]:/a)/[^/]++/[^/]++/")


class ProjectFiles:
    def __init__(self) -> None:
        self.relative = functools.lru_cache(_CACHED)(_relative)
        self.pytest_owner = functools.lru_cache(_CACHED)(_pytest_owner)

    def is_flutter(self) -> bool:
        try:
            with open("pubspec.yaml", "rb") as file:
                return b"sdk: flutter" in file.read(_MANIFEST_BYTES)
        except OSError:
            return False


def _relative(path: str) -> str:
    """The path that a runner started here would print: the longest end of it that exists."""
    path = posixpath.normpath(path.replace("\\", "/")) if path else ""
    if not _ABSOLUTE.match(path):
        return path
    if path.startswith(here := os.path.join(os.getcwd(), "")):
        return path.removeprefix(here)
    if os.path.isfile(path) or "/node_modules/" in path or "-packages/" in path:
        return path
    parts = path.split("/")[1:][-_PARTS_LIMIT:]
    ends = ("/".join(parts[start:]) for start in range(len(parts)))
    checkout = _CI_CHECKOUT.match(path)
    return next(filter(os.path.isfile, ends), path[checkout.end() :] if checkout else path)


def _pytest_owner(classname: str) -> str:
    """`tests.v1.2.test_cart.TestTax` as `tests/v1.2/test_cart.py::TestTax`."""
    parts = classname.split(".")
    found = _existing_module("", parts) if len(parts) <= _PARTS_LIMIT and "/" not in classname else None
    return "::".join(found or _likely_module(parts))


def _existing_module(folder: str, parts: Sequence[str]) -> list[str] | None:
    """The file, and the classes in it."""
    for end in range(1, len(parts) + 1):
        name = ".".join(parts[:end])
        path = posixpath.join(folder, name)
        if name.strip(".") and os.path.isdir(path) and (found := _existing_module(path, parts[end:])):
            return found
        if os.path.isfile(f"{path}.py"):
            return [f"{path}.py", *parts[end:]]
    return None


def _likely_module(parts: Sequence[str]) -> list[str]:
    """Classes start with a capital, and a part that starts with a digit is the rest of a version."""
    end = len(parts)
    while end > 1 and parts[end - 1][:1].isupper():
        end -= 1
    return [re.sub(r"(?<=\d)/(?=\d)", ".", "/".join(parts[:end])) + ".py", *parts[end:]]
