"""What Claude Code gives a statusline on its standard input. Every part may be missing or wrong."""

import json
import os
import select
import time

_HOUR = 3600
SIZE_LIMIT = 1 << 20


class Payload:
    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        try:
            self.fields = _table(json.loads(raw))
        except (ValueError, RecursionError):
            self.fields = {}

    @property
    def session(self) -> str:
        return _text(self.fields.get("session_id"))

    @property
    def transcript(self) -> str:
        return _text(self.fields.get("transcript_path"))

    @property
    def folder(self) -> str:
        current = _table(self.fields.get("workspace")).get("current_dir")
        return _text(self.fields.get("cwd")) or _text(current) or _working_folder()

    @property
    def dollars(self) -> float:
        return _number(_table(self.fields.get("cost")).get("total_cost_usd"))

    def fullest_window(self, now: float) -> list[float] | None:
        """The percentage used, and when it resets."""
        limits = map(_table, _table(self.fields.get("rate_limits")).values())
        soon = (now // _HOUR + 2) * _HOUR  # for a window that does not say; the same at each refresh
        windows = [
            [_number(limit["used_percentage"]), _number(limit.get("resets_at")) or soon]
            for limit in limits
            if "used_percentage" in limit
        ]
        return max((window for window in windows if window[1] > now), default=None)

    def without_clock(self) -> str:
        """The same for two refreshes between which nothing happened."""
        cost = {**_table(self.fields.get("cost")), "total_duration_ms": 0}
        return repr({**self.fields, "cost": cost} if self.fields else self.raw)


def read_payload(patience: float) -> Payload:
    """From shell/statusline.sh, else standard input. tmux and starship leave that open and silent: hence `patience`."""
    if (handed_over := os.environb.pop(b"CLAWD_PAYLOAD", None)) is not None:
        return Payload(handed_over)

    try:
        return Payload(b"" if os.isatty(0) else read_within(0, patience, enough=b"}") or b"")
    except OSError:
        return Payload(b"")


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    return value if isinstance(value, str) and "\0" not in value else ""


def _number(value: object) -> float:
    return value if isinstance(value, int | float) and 0 <= value < 1e15 else 0


def _working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return os.sep


def read_within(descriptor: int, seconds: float, *, enough: bytes | None = None) -> bytes | None:
    """What arrives before the end, the size limit or the deadline; None if the deadline passed in silence.

    Data that ends in `enough` gets only a moment more, in case the writer never closes its end.
    """
    data, deadline = b"", time.monotonic() + seconds
    while len(data) < SIZE_LIMIT:
        left = max(deadline - time.monotonic(), 0)
        if enough and data.rstrip().endswith(enough):
            left = min(left, 0.05)
        if not select.select([descriptor], [], [], left)[0]:
            return data or None
        if not (block := os.read(descriptor, 1 << 16)):
            break
        data += block
    return data
