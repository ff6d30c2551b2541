"""What `clawd doctor` says about one link of the chain."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    link: str
    state: Literal["ok", "note", "fail"]
    detail: str
    mend: str | None = None
