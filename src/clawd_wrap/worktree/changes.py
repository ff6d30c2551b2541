"""What differs between two snapshots, or between a commit and a snapshot. None is unknown."""

import difflib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from clawd_wrap.worktree.contents import Reader, read_files
from clawd_wrap.worktree.object_store import ObjectStore
from clawd_wrap.worktree.position import Location
from clawd_wrap.worktree.project_files import skipped_paths

_LINES_COMPARED = 20_000


class Hunk(NamedTuple):
    """Lines that were replaced, with their line ends. Each start counts from 1."""

    path: str
    old_start: int
    old_lines: list[bytes]
    new_start: int
    new_lines: list[bytes]


def changed_paths(location: Location, old: str, new: str) -> list[str] | None:
    """The files added, removed or changed from one snapshot to another, sorted."""
    if old == new:
        return []
    with suppress(OSError):
        names = Reader(location, old).store.read(
            "diff-tree", "-r", "-z", "--name-only", "--end-of-options", old, new, "--"
        )
        return sorted(os.fsdecode(names).split("\0")[:-1])
    return None


def uncommitted_paths(location: Location, commit: str, snapshot: str) -> list[str] | None:
    """As `changed_paths`, less what a checkout itself changes: line ends, and what a sparse one leaves out.

    A file that a filter rewrites is listed, since only running the filter could tell."""
    with suppress(OSError):
        old, new = Reader(location, commit), Reader(location, snapshot)
        before, after = old.entries(), new.entries()
        changed = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
        both = [path for path in changed if path in before and path in after and before[path].mode == after[path].mode]
        committed, found = old.contents({p: before[p] for p in both}), new.contents({p: after[p] for p in both})
        same = {path for path in both if _same_but_line_ends(committed[path], found[path])}
        return sorted(changed - same - _outside_checkout(old.store, location.top, changed - after.keys()))
    return None


def hunks(location: Location, old: str, new: str, paths: list[str]) -> list[Hunk] | None:
    """Of those paths, in order. A file that is binary, or has over 20,000 lines, is one hunk."""
    before, after = read_files(location, old, paths), read_files(location, new, paths)
    if before is None or after is None or None in before.values() or None in after.values():
        return None
    return [hunk for path in paths for hunk in hunks_of(path, before.get(path) or b"", after.get(path) or b"")]


def hunks_of(path: str, before: bytes, after: bytes) -> Iterator[Hunk]:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    if b"\0" in before or b"\0" in after or max(len(old), len(new)) > _LINES_COMPARED:
        if before != after:
            yield Hunk(path, 1, old, 1, new)
        return
    matcher = difflib.SequenceMatcher(None, _plain(before).splitlines(True), _plain(after).splitlines(True))
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            yield Hunk(path, old_start + 1, old[old_start:old_end], new_start + 1, new[new_start:new_end])


def _plain(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _same_but_line_ends(committed: bytes | None, found: bytes | None) -> bool:
    return found is not None and committed == found.replace(b"\r\n", b"\n")


def _outside_checkout(store: ObjectStore, top: str, absent: set[str]) -> set[str]:
    skipped = {os.fsdecode(path) for path in skipped_paths(store, top)} if absent else set()
    return {path for path in absent if not skipped.isdisjoint(map(str, (path, *PurePath(path).parents)))}
