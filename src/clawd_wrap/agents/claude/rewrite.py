"""The opt-in route: puts `clawd run -- ` before each test command in a line."""

import re
import shlex
import shutil

from clawd_wrap.agents.claude.permissions import is_guarded
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.launcher import launcher_argv

_MAY_SET_PATH = re.compile(r"PATH|\bpath\+?=|(?<![^\s;&|(])(?:source|eval|\.) ")
# The wrapper would keep its own files in the folder that was meant for the command.
_SETS_HOME = re.compile(r"\b(?:HOME|XDG_STATE_HOME|XDG_CACHE_HOME)=")


def rewritten(line: str, cwd: str) -> str | None:
    wrappable = (each for each in detect_line(line) if not (each.contained or each.wrapped))
    offsets = sorted({each.offset for each in wrappable if each.offset is not None})
    if not offsets or _SETS_HOME.search(line):
        return None
    program = "clawd" if shutil.which("clawd") and not _MAY_SET_PATH.search(line) else shlex.join(launcher_argv())
    pieces = [line[start:end] for start, end in zip([0, *offsets], [*offsets, len(line)], strict=True)]
    changed = f"{program} run -- ".join(pieces)
    return None if is_guarded([line, changed], cwd) else changed
