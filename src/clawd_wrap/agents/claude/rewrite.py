"""The opt-in route: puts `clawd run -- ` before each test command in a line."""

import glob
import json
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from fnmatch import fnmatchcase

from clawd_wrap.agents.claude.locations import MANAGED_FOLDER, user_folder
from clawd_wrap.agents.fields import Fields
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.files import decode
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.pet.projects import upwards

_MAY_SET_PATH = re.compile(r"PATH|\bpath\+?=|(?<![^\s;&|(])(?:source|eval|\.) ")
# The wrapper would keep its own files in the folder that was meant for the command.
_SETS_HOME = re.compile(r"\b(?:HOME|XDG_STATE_HOME|XDG_CACHE_HOME)=")

_PLAIN = str.maketrans(dict.fromkeys(";&|()<>`/", " ") | dict.fromkeys("'\"\\", ""))


def rewritten(line: str, cwd: str) -> str | None:
    wrappable = (each for each in detect_line(line) if not (each.contained or each.wrapped))
    offsets = sorted({each.offset for each in wrappable if each.offset is not None})
    if not offsets or _SETS_HOME.search(line):
        return None
    program = "clawd" if shutil.which("clawd") and not _MAY_SET_PATH.search(line) else shlex.join(launcher_argv())
    pieces = [line[start:end] for start, end in zip([0, *offsets], [*offsets, len(line)], strict=True)]
    changed = f"{program} run -- ".join(pieces)
    return None if is_guarded([line, changed], cwd) else changed


def is_guarded(lines: list[str], cwd: str) -> bool:
    """Whether a permission rule could apply to a line. It errs towards yes, as when settings cannot be read."""
    try:
        patterns = [pattern for path in _settings_files(cwd) for pattern in _patterns(path)]
    except (OSError, ValueError, TypeError, AttributeError):
        return True
    return any(_could_match(pattern, line) for pattern in patterns for line in lines)


def _settings_files(cwd: str) -> list[str]:
    projects = {*upwards(cwd), *upwards(os.environ.get("CLAUDE_PROJECT_DIR") or cwd)}
    folders = [user_folder(), MANAGED_FOLDER, *(os.path.join(project, ".claude") for project in projects)]
    names = ("*settings.json", "settings.local.json", "managed-settings.d/*.json")
    return [os.path.join(f, found) for f in folders for name in names for found in glob.glob(name, root_dir=f)]


def _patterns(path: str) -> Iterator[str]:
    with open(path, "rb") as file:
        settings = Fields(json.loads(decode(file.read()).strip() or "{}"))
    permissions = settings.part("permissions").values
    for rule in (*permissions.get("deny", ()), *permissions.get("ask", ())):
        tool, _, pattern = rule.strip().removesuffix(")").partition("(")
        if fnmatchcase("Bash", tool):
            yield pattern
    yield from settings.part("sandbox").values.get("excludedCommands", ())


def _could_match(pattern: str, line: str) -> bool:
    """Whether the pattern's words occur in the line, in order, wherever a command may start."""
    text, at = f" {_plain(line)}", 0
    first, *rest = pattern.replace(":*", "*").split("*")
    for piece in (f" {_plain(first)}", *map(_plain, rest)):
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece.strip())
    return True


def _plain(text: str) -> str:
    return " ".join(text.replace("\\\n", "").translate(_PLAIN).split())
