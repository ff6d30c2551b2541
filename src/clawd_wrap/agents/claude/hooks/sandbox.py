"""Picks up the runs that the wrapper could not record from inside Claude Code's sandbox."""

import os

from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.base.environment import spool_folder


def collect_spool(payload: Payload) -> None:
    bases = (os.environ.get("CLAUDE_CODE_TMPDIR"), os.environ.get("TMPDIR"), "/tmp")
    for base in dict.fromkeys(filter(None, bases)):
        folder = spool_folder(os.path.join(base, f"claude-{os.getuid()}"), payload.session)
        if _has_files(folder):
            from clawd_wrap.ledger.spool import drain

            drain(folder, payload.session, payload.now)


def _has_files(folder: str) -> bool:
    try:
        return bool(os.listdir(folder))
    except OSError:
        return False
