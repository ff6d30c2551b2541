"""The record that a client keeps of a session: how its file is followed, and what the core asks of it."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import BufferedReader
from typing import Literal, NamedTuple, TypeVar

from clawd_wrap.agents.events import ToolCall
from clawd_wrap.agents.fields import Fields

BACKLOG_LIMIT = 16 << 20
"""Of more unread bytes than this, only the last TAIL are read."""
TAIL = 1 << 20

_Found = TypeVar("_Found")


class Usage(NamedTuple):
    """The tokens of a model request."""

    uncached: int = 0
    read: int = 0
    written: int = 0
    output: int = 0

    @property
    def sent(self) -> int:
        return self.uncached + self.read + self.written


class Entry(NamedTuple):
    """A row that bears on the pet."""

    kind: Literal["request", "compaction", "denial"]
    id: str = ""
    at: float = 0
    usage: Usage = Usage()


class Activity(NamedTuple):
    """What an agent and its subagents did in a turn."""

    calls: Mapping[str, ToolCall] = {}
    requests: Sequence[Usage] = ()
    context: int = 0
    """The tokens of the main agent's last request."""
    last_at: float = 0
    complete: bool = False


class TranscriptReader:
    """Knows nothing. An adapter overrides what its client's transcripts tell."""

    def entries(self, path: str, offset: int) -> tuple[list[Entry], int]:
        """Those past `offset`, and the offset from which to go on."""
        return [], offset

    def activity(self, path: str, offset: int, since: float, now: float) -> Activity:
        return Activity()

    def prompts(self, path: str) -> list[str]:
        return []

    def subagent_paths(self, path: str, changed_since: float) -> list[str]:
        return []


class JsonLines:
    """Follows a file with one JSON object a line."""

    def __init__(self, path: str, offset: int = 0) -> None:
        self.path = path
        self.offset = offset

    def new_rows(self, *cues: bytes) -> Iterator[Fields]:
        """The whole rows past the offset that hold one of `cues`. The others, often huge, are never parsed."""
        for line in self.new_lines():
            if any(cue in line for cue in cues) and (row := _parse(line)):
                yield row

    def new_lines(self) -> Iterator[bytes]:
        if not os.path.isfile(self.path) or not os.access(self.path, os.R_OK):
            return
        with open(self.path, "rb") as file:
            self._seek(file)
            for line in file:
                if not line.endswith(b"\n"):  # still being written
                    return
                self.offset += len(line)
                yield line

    def _seek(self, file: BufferedReader) -> None:
        size = os.fstat(file.fileno()).st_size
        if size < self.offset:
            self.offset = 0
        if size - self.offset > BACKLOG_LIMIT:
            self.offset = size - TAIL
        file.seek(self.offset)


def _parse(line: bytes) -> Fields | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return Fields(row) if isinstance(row, dict) else None


def ending(path: str, size: int) -> JsonLines:
    """Its last `size` bytes."""
    return JsonLines(path, max(size_of(path) - size, 0))


def wait_for(find: Callable[[], _Found | None], seconds: float) -> _Found | None:
    """A client may write a row a moment after it has fired the hook."""
    deadline = time.monotonic() + seconds
    while (found := find()) is None and time.monotonic() < deadline:
        time.sleep(0.02)
    return found


def size_of(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
