"""What the mod asks."""

import json
from datetime import datetime
from typing import Any, NamedTuple

from clawd_wrap.base.errors import ClawdError


class Request(NamedTuple):
    session: str
    folder: str
    columns: int
    quiet: bool
    """The last frames played out with no change, so a long run of them is worth drawing."""
    working: bool
    window: list[float] | None
    """The fullest usage window: its percentage, and when it resets."""
    typed: str | None
    """What followed /clawd, or None when the mod wants frames."""
    dollars: float
    """What the chat has cost so far."""
    drawer: int = 0
    """The width of the drawer, while it is open."""


def parse_request(data: bytes) -> Request:
    try:
        fields = json.loads(data)
        return Request(
            str(fields["session"]),
            str(fields["folder"]),
            max(int(fields["columns"]), 1),
            bool(fields.get("quiet")),
            bool(fields.get("working", True)),
            max((_window(limit) for limit in fields.get("limits", ()) if limit.get("resetsAt")), default=None),
            None if fields.get("typed") is None else str(fields["typed"]),
            float(fields.get("dollars", 0)),
            max(int(fields.get("drawer", 0)), 0),
        )
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ClawdError("expected the mod's request on standard input: JSON with session, folder, columns") from error


def _window(limit: dict[str, Any]) -> list[float]:
    return [float(limit["percentUsed"]), datetime.fromisoformat(limit["resetsAt"]).timestamp()]
