"""Fetches what the live view shows of a chosen failure: its report, and the code in which it failed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode, is_newer
from clawd_wrap.ledger.log_text import failure_lines
from clawd_wrap.sdk.cause import Frame
from clawd_wrap.store import reading, runs
from clawd_wrap.watch.failures import Entry
from clawd_wrap.worktree.contents import read_files
from clawd_wrap.worktree.position import location_of

SOURCE_BYTES = 2_000_000


class Place(NamedTuple):
    path: str
    """From the top of the work tree."""
    line: int | None


class Source(NamedTuple):
    place: Place
    text: str | None
    remark: str = ""
    """Why there is no text, or how it differs from today's file."""


class Evidence(NamedTuple):
    report: Sequence[str] = ()
    problem: str = ""
    """Why there is no report."""
    sources: Sequence[Source] | None = None
    """None until they are fetched."""


def places_of(entry: Entry, project: str) -> list[Place]:
    """Innermost first, and only in the project: the store may hold any path that a log printed."""
    failure, places = entry.tests[0].failure, dict[Place, None]()
    frames = list(failure.cause.frames if failure.cause else ())
    if failure.file and all(frame.file != failure.file for frame in frames):
        frames.append(Frame(failure.file, failure.line))
    for file, line in frames:
        path = os.path.realpath(os.path.join(entry.key.folder(project), file.replace("\0", "")))
        if path.startswith(os.path.join(project, "")):
            places[Place(os.path.relpath(path, project), line)] = None
    return list(places)


def evidence_of(entry: Entry, project: str) -> Evidence:
    test, sources = entry.tests[0], list(_sources(entry, project))
    try:
        with reading(patience=1) as db:
            run = runs.by_id(db, test.failed.run)
        if run is None:
            return Evidence((), "the run in which it failed is no longer kept", sources)
        return Evidence(failure_lines(run, [test.failure]), "", sources)
    except ClawdError as error:
        return Evidence((), str(error), sources)


def place_today(entry: Entry, project: str) -> Place | None:
    """The innermost place whose file is still there, followed through the edits since it failed."""
    for (path, line), text, _ in _sources(entry, project):
        if (today := _read(os.path.join(project, path))) is not None:
            return Place(path, _followed(line, text, decode(today)) if line and text else line)
    return None


def _followed(line: int, before: str, after: str) -> int:
    steps = [] if before == after else SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()
    for _, start, end, new_start, new_end in steps:
        if start < line <= end:
            return max(min(new_start + line - start, new_end), new_start + 1)
    return line


def _sources(entry: Entry, project: str) -> Iterator[Source]:
    """A line number holds for the code that failed, so that is shown where it is known."""
    places, failed = places_of(entry, project), entry.tests[0].failed
    then = read_files(location_of(project), failed.snapshot, [each.path for each in places]) if failed.snapshot else {}
    for place in places:
        path = os.path.join(project, place.path)
        today, old = _read(path), (then or {}).get(place.path)
        if old is not None and len(old) <= SOURCE_BYTES:
            yield Source(place, decode(old), "" if old == today else "as it failed; edited since")
        elif today is None:
            yield Source(place, None, "cannot be read")
        elif len(today) > SOURCE_BYTES:
            yield Source(place, None, "too large to show")
        else:
            yield Source(place, decode(today), "edited since; the line may have moved" * is_newer(path, failed.at))


def _read(path: str) -> bytes | None:
    with suppress(OSError):
        if Path(path).is_file():
            with open(path, "rb") as file:
                return file.read(SOURCE_BYTES + 1)
    return None
