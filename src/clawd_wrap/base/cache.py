"""The generated cache: values that are slow to work out, kept until their stamp changes."""

from __future__ import annotations

import marshal
import os
import sys
from collections.abc import Callable
from typing import TypeVar

from clawd_wrap import __version__

T = TypeVar("T")


def home_folder() -> str:
    """A user with no account and no HOME has none, and `~` would then be a folder in their project."""
    home = os.path.expanduser("~")
    if not os.path.isabs(home):
        raise FileNotFoundError("there is no home folder to keep files in: set HOME or CLAWD_HOME")
    return home


def cache_folder() -> str:
    """Worked out without platformdirs, because the cache is what saves importing it."""
    if home := os.environ.get("CLAWD_HOME"):
        return os.path.join(os.path.abspath(os.path.expanduser(home)), "cache")
    default = "Library/Caches" if sys.platform == "darwin" else ".cache"
    base = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.join(home_folder(), default), "clawd")


def file_stamp(path: str) -> tuple[int, int, int] | None:
    """Changes whenever the file, or the list of a folder's entries, does."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def remember(name: str, stamp: object, build: Callable[[], T]) -> T:
    """`build()`, or its saved result while `stamp` is unchanged. Both must be plain built-in values."""
    try:
        path = os.path.join(cache_folder(), f"{name}.marshal")
    except FileNotFoundError:
        return build()
    stamp = (__version__, stamp)
    value: T
    try:
        with open(path, "rb") as file:
            saved_stamp, value = marshal.loads(file.read())
        if saved_stamp == stamp:
            return value
    except (OSError, EOFError, ValueError, TypeError):
        pass
    value = build()
    _save(path, marshal.dumps((stamp, value)))  # type: ignore[arg-type]
    return value


def _save(path: str, data: bytes) -> None:
    from contextlib import suppress

    from clawd_wrap.base.files import write_atomically

    with suppress(OSError):  # an unwritable cache only costs time
        write_atomically(path, data)
