"""Finds Markdown notes by listing folders. No note is opened, and no note's name leaves this module."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.game.notes import XP_PER_MEMORY, XP_PER_NOTE, Note, worth
from clawd_wrap.settings import Settings

NAMES = ("memory", "folder", "vault")
ENTRY_LIMIT = 200_000

_ENDINGS = (".md", ".markdown")
_INDEXES = ("memory.md", "index.md", "_index.md")
_MOST_XP = 100


class Source(NamedTuple):
    name: str
    """A value of the `notes.source` setting."""
    place: str
    notes: tuple[Note, ...] = ()
    reason: str = ""
    """Why the count is zero."""
    readable: bool = True

    @property
    def found(self) -> int:
        return len(self.notes)

    @property
    def xp(self) -> int:
        return worth(self.notes)


def chosen_source(settings: Settings) -> str:
    """One of NAMES, or "off"."""
    if (name := settings.text("notes.source")) != "auto":
        return name
    if not settings.text("notes.folder"):
        return "off"
    return "vault" if settings.values["notes.weights"] else "folder"


def survey(name: str, settings: Settings) -> Source:
    if name == "memory":
        place = os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude", "projects")
    elif not (place := settings.text("notes.folder")):
        return Source(name, "", reason="notes.folder is not set", readable=False)
    # From the home, since hooks recount from whichever folder a session is in.
    place = os.path.realpath(os.path.join(os.path.expanduser("~"), os.path.expanduser(place.replace("\0", ""))))
    try:
        if name == "memory":
            return _memory(place)
        weights = _weights(settings.values["notes.weights"]) if name == "vault" else {}
        return _gather(Source(name, place), [place], XP_PER_NOTE, weights)
    except ClawdError as error:
        reason = str(error)
    except FileNotFoundError:
        reason = "the folder does not exist"
    except OSError as error:
        reason = f"it cannot be listed ({error.strerror})"
    return Source(name, place, reason=reason, readable=False)


def _memory(place: str) -> Source:
    projects = os.listdir(place) if os.path.exists(place) else []
    folders = {os.path.realpath(os.path.join(place, project, "memory")) for project in projects}
    if not (roots := sorted(filter(os.path.isdir, folders))):
        return Source("memory", place, reason="Claude Code has saved no memory yet")
    return _gather(Source("memory", place), roots, XP_PER_MEMORY, {})


def _weights(table: Mapping[str, object]) -> dict[str, int]:
    weights = {}
    for directory, xp in table.items():
        if type(xp) is not int or not 0 <= xp <= _MOST_XP:
            raise ClawdError(f'notes.weights: "{directory}" must be a whole number from 0 up to {_MOST_XP}')
        weights[os.path.normpath(directory.strip("/"))] = xp
    return weights


def _gather(source: Source, roots: list[str], xp: int, weights: Mapping[str, int]) -> Source:
    notes, reason = [], "it holds no Markdown file"
    for number, (entry, weight) in enumerate(_entries(roots, xp, weights)):
        if number == ENTRY_LIMIT:
            raise ClawdError(f"it holds more than the limit of {ENTRY_LIMIT:,} files and folders")
        if entry.name.lower() in _INDEXES:
            reason = "it holds only index files, which do not count"
        elif entry.name.lower().endswith(_ENDINGS):
            with suppress(OSError):  # deleted meanwhile, or a loop of links
                notes += [Note(entry.stat().st_mtime, weight)] if entry.is_file() else []
    return source._replace(notes=tuple(notes), reason="" if notes else reason)


def _entries(roots: list[str], xp: int, weights: Mapping[str, int]) -> Iterator[tuple[os.DirEntry[str], int]]:
    """Everything visible under the roots, with the weight of the nearest directory that has one."""
    pending = [(root, root, xp) for root in roots]
    while pending:
        root, folder, inherited = pending.pop()
        weight = weights.get(os.path.relpath(folder, root), inherited)
        for entry in _visible(folder, required=folder == root):
            if entry.is_dir(follow_symlinks=False):
                pending.append((root, entry.path, weight))
            yield entry, weight


def _visible(folder: str, *, required: bool) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from (entry for entry in entries if not entry.name.startswith(".") and entry.name != "node_modules")
    except OSError:
        if required:
            raise
