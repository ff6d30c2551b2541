"""The companion that Claude Code's removed /buddy left in its config. That file is only read."""

import json
import os

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.base.text import shorten
from clawd_wrap.pet.roster import NAME_LIMIT

_SIZE_LIMIT = 64 << 20
_PERSONALITY_LIMIT = 500


def buddy_path() -> str:
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")


def read_buddy() -> tuple[str, str] | None:
    """Its name and personality."""
    path = buddy_path()
    if not os.path.exists(path):
        return None
    if os.path.getsize(path) > _SIZE_LIMIT:
        raise ClawdError(f"{path} is larger than the limit of 64 MiB")
    try:
        with open(path, "rb") as file:
            config = json.loads(decode(file.read()))
    except (ValueError, RecursionError) as error:
        raise ClawdError(f"{path} is not valid JSON: {error}") from error
    match config:
        case {"companion": {"name": str(name), **rest}} if name.strip():
            personality = rest.get("personality")
            personality = personality if isinstance(personality, str) else ""
            return shorten(name, NAME_LIMIT), shorten(personality, _PERSONALITY_LIMIT)
    return None
