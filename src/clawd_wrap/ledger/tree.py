"""Fingerprints the work tree, to tell whether files changed. When that is too slow the answer is None: unknown."""

import hashlib
import os
import threading
import time
from collections.abc import Collection
from typing import NamedTuple

from clawd_wrap.base.files import is_newer
from clawd_wrap.ledger.reports import reports_among
from clawd_wrap.pet.projects import work_tree
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.worktree.listing import Listing, listing_of

_DOCUMENT_ENDINGS = (b".md", b".mdx", b".markdown", b".rst", b".adoc")
_DOCUMENT_NAMES = (b"readme", b"license", b"licence", b"changelog", b"changes", b"authors", b"notice", b"contributing")
_DOCUMENT_FOLDERS = (b"docs/", b"doc/", b".claude/")
_BACKGROUND_SECONDS = 20
_HEAD_START = 0.25


class Changes(NamedTuple):
    """What was changed, added or removed after a run. A removal shows as its folder."""

    code: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()


def fingerprint(project: str, seconds: float = 1) -> str | None:
    """The hashes "code:documents". If runs have left reports, a space follows, and the same without those."""
    started_at = time.time()
    listing = listing_of(project, seconds)
    if listing is None:
        return None
    reports = reports_among(project, listing.untracked | listing.changed, started_at)
    return f"{_fingerprint(listing)} {_fingerprint(listing, reports)}" if reports else _fingerprint(listing)


def changes_since(run: RunRecord, seconds: float = 2) -> Changes | None:
    listing = listing_of(run.project, seconds) if run.tree else None
    if listing is None or run.tree is None:
        return None
    code_then, _, documents_then = run.tree.partition(" ")[0].partition(":")
    code_now, _, documents_now = _fingerprint(listing).partition(":")
    return Changes(
        _touched(run, listing, documents=False) if code_then != code_now else (),
        _touched(run, listing, documents=True) if documents_then != documents_now else (),
    )


class TreeWatch:
    """Takes the fingerprint while the child runs."""

    def __init__(self, folder: str) -> None:
        self._tree: str | None = None
        self._due = time.monotonic() + _HEAD_START
        self._thread = threading.Thread(target=self._look, args=(work_tree(folder) or folder,), daemon=True)
        self._thread.start()

    def _look(self, project: str) -> None:
        self._tree = fingerprint(project, _BACKGROUND_SECONDS)

    def take(self) -> str | None:
        """The fingerprint, once: later rounds of a watch mode follow edits. Only a very short run waits for it."""
        self._thread.join(max(self._due - time.monotonic(), 0))
        tree, self._tree = self._tree, None
        return tree


def _fingerprint(listing: Listing, left_out: Collection[bytes] = ()) -> str:
    code, documents = hashlib.blake2b(digest_size=10), hashlib.blake2b(digest_size=10)
    for path, digest in sorted(listing.hashes.items()):
        if path not in left_out:
            (documents if _is_document(path) else code).update(b"%s\0%s\0" % (path, digest))
    return f"{code.hexdigest()}:{documents.hexdigest()}"


def _is_document(path: bytes) -> bool:
    path = path.lower()
    name = path.rpartition(b"/")[2].removesuffix(b".txt")
    return path.endswith(_DOCUMENT_ENDINGS) or name in _DOCUMENT_NAMES or path.startswith(_DOCUMENT_FOLDERS)


def _touched(run: RunRecord, listing: Listing, *, documents: bool) -> tuple[str, ...]:
    """Untracked files written during the run are its own reports, not changes to what it tested."""
    top, started_at = os.fsencode(run.project), run.finished_at - (run.duration or 0)

    def is_later(path: bytes, moment: float) -> bool:
        return is_newer(os.path.join(top, path), moment)

    paths = [path for path in listing.hashes if _is_document(path) == documents]
    touched = [path for path in paths if is_later(path, run.finished_at if path in listing.untracked else started_at)]
    folders = {b"./"} | {os.path.dirname(path) + b"/" for path in listing.hashes if b"/" in path}
    touched = touched or [folder for folder in folders if is_later(folder, run.finished_at)]
    return tuple(sorted(map(os.fsdecode, touched)))
