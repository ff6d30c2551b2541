"""The lines of source around the place of a cause, as they were when it failed."""

import os
import re
import textwrap
from typing import NamedTuple

from clawd_wrap.base.files import decode, is_newer
from clawd_wrap.diagnose.why import Finding
from clawd_wrap.worktree.contents import read_files
from clawd_wrap.worktree.position import location_of

_FILE_LIMIT = 2 << 20


class SourceLines(NamedTuple):
    lines: dict[int, str]
    """By number, without the indentation that they share."""
    changed: bool = False
    """The file is no longer like this. There are no lines if no snapshot has it as it was."""


def source_lines(project: str, finding: Finding, before: int = 2, after: int = 1) -> SourceLines:
    if not (finding.place and finding.place.line):
        return SourceLines({})
    (file, line), seen = (finding.place.file, finding.place.line), finding.tests[0].failed
    path = os.path.join(project, file)
    then = now = _read_inside(project, path)
    if now is not None and is_newer(path, seen.at):
        kept = read_files(location_of(project), seen.snapshot, [file]) if seen.snapshot else None
        then = kept.get(file) if kept else None
    return SourceLines(_around(decode(then), line, before, after) if then else {}, then != now)


def _read_inside(project: str, path: str) -> bytes | None:
    """A log can name any file on the machine."""
    try:
        if not (os.path.realpath(path).startswith(os.path.join(project, "")) and os.path.isfile(path)):
            return None
        with open(path, "rb") as file:
            data = file.read(_FILE_LIMIT + 1)
    except (OSError, ValueError):
        return None
    return data if len(data) <= _FILE_LIMIT else None


def _around(source: str, line: int, before: int, after: int) -> dict[int, str]:
    """It stops at an empty line, past which other code begins."""
    lines = [text.expandtabs(4).rstrip() for text in re.split(r"\r\n?|\n", source)]
    if not 0 < line <= len(lines):
        return {}
    first = last = line
    while first > max(line - before, 1) and lines[first - 2]:
        first -= 1
    while last < min(line + after, len(lines)) and lines[last]:
        last += 1
    return dict(enumerate(textwrap.dedent("\n".join(lines[first - 1 : last])).split("\n"), first))
