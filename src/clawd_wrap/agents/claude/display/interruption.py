"""Esc and a refused permission end a turn without any hook; only the transcript tells."""

import json
import os

_TAIL_BYTES = 1 << 14
_NOTICE = "[Request interrupted by user"


def was_interrupted(transcript: str, since: float) -> bool:
    """Whether the conversation's last message, written after `since`, is the client's notice of an interruption."""
    tail = _tail(transcript, since)
    if _NOTICE.encode() not in tail:
        return False
    for line in reversed(tail.splitlines()):
        try:
            row = json.loads(line)
            if row["type"] in ("user", "assistant"):
                return row["type"] == "user" and bool(row["message"]["content"][0]["text"].startswith(_NOTICE))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return False
    return False


def _tail(path: str, since: float) -> bytes:
    try:
        if not os.path.isfile(path) or os.path.getmtime(path) < since:
            return b""
        with open(path, "rb") as file:
            file.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
            return file.read(_TAIL_BYTES)
    except (OSError, ValueError):
        return b""
