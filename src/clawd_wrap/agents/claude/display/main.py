"""`clawd statusline`. It always exits 0: Claude Code shows nothing otherwise."""

import gc
import os
import sys


def main(arguments: list[str]) -> None:
    gc.disable()  # too short a life to need it
    try:
        _refresh(arguments)
    except Exception as error:
        from clawd_wrap.base import faults

        faults.warn(f"statusline: {faults.describe(error)}", error)
    finally:
        os._exit(0)


def _refresh(arguments: list[str]) -> None:
    from clawd_wrap.agents.claude.display.refresh import Refresh
    from clawd_wrap.agents.claude.display.view import LAYOUTS

    words = [part for argument in arguments for part in argument.split("=", 1)]
    layout = words[1] if len(words) == 2 and words[0] == "--layout" and words[1] in LAYOUTS else None
    if words and not layout:
        print(f"clawd: statusline takes only --layout {'|'.join(LAYOUTS)}", file=sys.stderr, flush=True)
    Refresh(layout, nested=bool(os.environ.get("CLAWD_INSIDE"))).run()
