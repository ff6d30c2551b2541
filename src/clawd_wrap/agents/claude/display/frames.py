"""Frames drawn ahead for shell/statusline.sh, one a second.

The file is lines of text, which the shell only compares and prints:

    the shell's key for the payload and the environment
    for each watched file, its path, then its contents without line ends; then an empty line
    the first second, then a word for each second that lists the numbers of its rows: 1798196431 ,0,2, ,1,2,
    each distinct row once, because a shell reads a byte at a time
"""

import os
from contextlib import suppress

from clawd_wrap.agents.claude.heartbeat import file_name
from clawd_wrap.base.cache import cache_folder
from clawd_wrap.base.files import remove_older, write_atomically

AFTER_A_CHANGE = 15
WHEN_QUIET = 60
"""Seconds drawn ahead. Changes come in bursts, so a long run is drawn only once a short one has played out."""

_KEPT_SECONDS = 24 * 3600


def session_file(session: str, suffix: str) -> str:
    return os.path.join(cache_folder(), "statusline", f"{file_name(session)}.{suffix}")


def watch(path: str) -> bytes:
    """To be called before reading what the file stands for, so that no change can slip between the two."""
    contents = b""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            contents = file.read(1 << 16)
    return os.fsencode(path) + b"\n" + contents.translate(None, b"\n\0") + b"\n"


class FrameFile:
    def __init__(self, session: str, key: str, watches: list[bytes]) -> None:
        self.path = session_file(session, "frames")
        self.header = b"".join([os.fsencode(key), b"\n", *watches, b"\n"])

    def was_the_same(self) -> bool:
        """Whether nothing has changed since the last frames were drawn."""
        try:
            with open(self.path, "rb") as file:
                return file.read(len(self.header)) == self.header
        except OSError:
            return False

    def save(self, start: int, frames: list[list[str]]) -> None:
        try:
            os.unlink(self.path)  # renaming over a file would make ext4 write the new one out at once
        except OSError:
            remove_older(os.path.dirname(self.path), _KEPT_SECONDS)
        rows = sorted({placed for frame in frames for placed in enumerate(frame)})
        numbers = {placed: number for number, placed in enumerate(rows)}
        words = ("," + "".join(f"{numbers[placed]}," for placed in enumerate(frame)) for frame in frames)
        with suppress(OSError):  # an unwritable cache only costs time
            write_atomically(self.path, self.header + encoded([f"{start} {' '.join(words)}", *(r for _, r in rows)]))


def encoded(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")
