"""The opt-in route: puts `clawd run -- ` before each test command in a line."""

import shlex
import shutil

from clawd_wrap.agents.claude.permissions import is_guarded
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.launcher import launcher_argv


def rewritten(line: str, cwd: str) -> str | None:
    wrappable = (each for each in detect_line(line) if not (each.contained or each.wrapped))
    offsets = sorted({each.offset for each in wrappable if each.offset is not None})
    if not offsets:
        return None
    program = "clawd" if shutil.which("clawd") else shlex.join(launcher_argv())
    pieces = [line[start:end] for start, end in zip([0, *offsets], [*offsets, len(line)], strict=True)]
    changed = f"{program} run -- ".join(pieces)
    return None if is_guarded([line, changed], cwd) else changed
