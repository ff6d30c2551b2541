"""Follows a Claude Code transcript from a saved offset."""

import json
import os
import time
from collections.abc import Iterator
from io import BufferedReader

from clawd_wrap.agents.claude.fields import Fields

BACKLOG_LIMIT = 16 << 20
"""Of more unread bytes than this, only the last TAIL are read."""
TAIL = 1 << 20

_REPLY_PATIENCE = 0.3


class Transcript:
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


def ending(path: str, size: int) -> Transcript:
    """Its last `size` bytes."""
    return Transcript(path, max(size_of(path) - size, 0))


def size_of(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def subagent_path(path: str, agent: str) -> str:
    return os.path.join(_subagent_folder(path), f"agent-{agent}.jsonl")


def subagent_paths(path: str, changed_since: float) -> list[str]:
    try:
        with os.scandir(_subagent_folder(path)) as entries:
            return [e.path for e in entries if e.name.endswith(".jsonl") and e.stat().st_mtime >= changed_since]
    except OSError:
        return []


def _subagent_folder(path: str) -> str:
    return os.path.join(path.removesuffix(".jsonl"), "subagents")


def await_reply(path: str, text: str) -> None:
    """The client writes a turn's last reply a moment after it fires Stop."""
    import json

    last_words = json.dumps(text[-40:], ensure_ascii=False)[1:-1].encode(errors="ignore")
    deadline = time.monotonic() + _REPLY_PATIENCE
    while os.path.isfile(path) and not _ends_with_reply(path, last_words) and time.monotonic() < deadline:
        time.sleep(0.02)


def _ends_with_reply(path: str, last_words: bytes) -> bool:
    replies = [line for line in ending(path, TAIL // 4).new_lines() if b'"usage"' in line]
    return bool(replies) and last_words in replies[-1]
