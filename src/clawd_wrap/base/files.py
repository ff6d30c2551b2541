"""Reading files as people save them, writing them whole or not at all, and telling their age."""

import codecs
import os
import time

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252 bytes, without a BOM and with plain line ends."""
    return _decode(data).replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if len(data) > 1 and 0 in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def write_atomically(path: str, data: bytes, *, mode: int = 0o600, durable: bool = False) -> None:
    """Replace a file in one step, through symlinks. An existing file keeps its mode."""
    target = os.path.realpath(path)
    os.makedirs(os.path.dirname(target), mode=0o700, exist_ok=True)
    if os.path.exists(target):
        mode = os.stat(target).st_mode & 0o7777
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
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
    """Also the files that far in the future, which a clock that jumped has left."""
    try:
        names = os.listdir(folder)
    except OSError:
        return
    for name in names:
        try:
            if abs(time.time() - os.path.getmtime(path := os.path.join(folder, name))) > seconds:
                os.unlink(path)
        except OSError:
            continue
