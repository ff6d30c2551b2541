"""Reading files as people save them, writing them whole or not at all, and telling their age."""

import os
import re
import time
from contextlib import suppress

import webencodings

from clawd_wrap.base.ownership import keep_owner, make_folder

_SESSION_FILE = r"(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|ses_[0-9A-Za-z]{26})(?:\.frames|\.own)?"


def decode(data: bytes) -> str:
    """UTF-8, or what a byte order mark says. A byte that fits neither becomes U+FFFD."""
    return webencodings.decode(data, webencodings.UTF8)[0]


def decode_for_editing(data: bytes) -> str:
    """Like `decode`, but stray bytes are kept, so that `encode_like` gives them back."""
    return webencodings.decode(data, webencodings.UTF8, "surrogateescape")[0]


def encode_like(original: bytes, text: str) -> bytes:
    """An edited text with the encoding and the byte order mark of the file that it came from."""
    encoding = webencodings.decode(original, webencodings.UTF8)[1]
    mark = webencodings.encode("\ufeff", encoding)
    return (mark if original.startswith(mark) else b"") + webencodings.encode(text, encoding, "surrogateescape")


def write_atomically(path: str, data: bytes, *, mode: int = 0o600, durable: bool = False) -> None:
    """Replace a file in one step, through symlinks. An existing file keeps its mode and its owner."""
    target = os.path.realpath(path)
    make_folder(os.path.dirname(target))
    if os.path.exists(target):
        mode = os.stat(target).st_mode & 0o7777
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            keep_owner(file.fileno(), target if os.path.exists(target) else os.path.dirname(target))
            os.fchmod(file.fileno(), mode)
            if durable:
                os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def is_newer(path: str | bytes, moment: float) -> bool:
    """By the time of its last change, which no program can set. False for a file that is gone."""
    try:
        return os.lstat(path).st_ctime > moment
    except OSError:
        return False


def remove_older(folder: str, seconds: float) -> None:
    """Deletes the old files of agents' sessions, and nothing else: CLAWD_HOME may hold the user's own files too.

    Also those that far in the future, which a clock that jumped has left.
    """
    try:
        names = [name for name in os.listdir(folder) if re.fullmatch(_SESSION_FILE, name)]
    except OSError:
        return
    for name in names:
        with suppress(OSError):
            if abs(time.time() - os.path.getmtime(path := os.path.join(folder, name))) > seconds:
                os.unlink(path)
