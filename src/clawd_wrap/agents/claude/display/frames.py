"""Frames drawn ahead for shell/statusline.sh, one a second.

The file is lines of text, which the shell only compares and prints:

    the shell's key for the payload and the environment
    for each watched file, its path, then its contents without line ends; then an empty line
    during a turn, the transcript, a change to which ends the frames after 15 seconds; else an empty line
    the first second, then the number of each second's frame: 1798196431 0 0 1 0
    each distinct frame, as the numbers of its rows or "-" for none: 0,1, 2,1,
    each distinct row once, the most shown first, because a shell reads a byte at a time
"""

import os
from collections import Counter
from contextlib import suppress

from clawd_wrap.agents.claude.heartbeat import file_name
from clawd_wrap.base.cache import cache_folder
from clawd_wrap.base.files import remove_older, write_atomically

SECONDS_AHEAD = 120
"""Starting Python costs far more than drawing them."""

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

    def save(self, start: int, frames: list[list[str]], transcript: str) -> None:
        try:
            os.unlink(self.path)  # renaming over a file would make ext4 write the new one out at once
        except OSError:
            remove_older(os.path.dirname(self.path), _KEPT_SECONDS)
        rows = [row for row, _ in Counter(row for frame in frames for row in frame).most_common()]
        words = ["".join(f"{rows.index(row)}," for row in frame) or "-" for frame in frames]
        distinct = list(dict.fromkeys(words))
        schedule = " ".join(str(distinct.index(word)) for word in words)
        lines = [transcript, f"{start} {schedule}", " ".join(distinct), *rows]
        with suppress(OSError):  # an unwritable cache only costs time
            write_atomically(self.path, self.header + encoded(lines))


def encoded(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")
