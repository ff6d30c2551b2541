"""A change to one of the user's files: planned, shown, backed up, made, and remembered so that it can be undone."""

import difflib
import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode, write_atomically
from clawd_wrap.base.folders import state_path

SIZE_LIMIT = 4 << 20


class Receipt(NamedTuple):
    original: bytes | None
    """The file without clawd; None if there was no file."""
    installed: str
    """The digest of the file as clawd left it."""
    made_folder: bool = False


class Change(NamedTuple):
    path: Path
    before: bytes | None
    after: bytes | None
    summary: list[str]
    receipt: Receipt | None = None
    removes: bool = False
    """It takes clawd out of the file, which uses up the receipt."""
    generated: bool = False
    """The file is clawd's own, and needs no backup."""

    def diff(self) -> list[str]:
        before, after = (decode(data or b"").splitlines() for data in (self.before, self.after))
        return [] if self.generated else list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]


class Plan(NamedTuple):
    steps: list[Change]
    notes: list[str]

    @property
    def changes(self) -> list[Change]:
        return [step for step in self.steps if step.before != step.after]


def read(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file():
        raise ClawdError(f"{path} is not a regular file")
    if path.stat().st_size > SIZE_LIMIT:
        raise ClawdError(f"{path} is larger than {SIZE_LIMIT >> 20} MB, which is more than clawd will edit")
    return path.read_bytes()


def digest(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()


def receipt_for(path: Path, original: bytes | None, installed: bytes, earlier: Receipt | None) -> Receipt:
    return Receipt(original, digest(installed), earlier.made_folder if earlier else not path.parent.exists())


def load_receipt(path: Path, home: str | None = None) -> Receipt | None:
    """`home` is the CLAWD_HOME that the file itself names, if any."""
    for folder in filter(None, (state_path(), home)):
        with suppress(OSError, ValueError, TypeError):
            original, installed, made_folder = json.loads(_receipt_path(path, folder).read_bytes())
            return Receipt(None if original is None else bytes.fromhex(original), installed, made_folder)
    return None


def _receipt_path(path: Path, folder: str) -> Path:
    return Path(folder, "receipts", digest(os.fsencode(os.path.realpath(path)))[:16] + ".json")


def apply(plan: Plan) -> list[Path]:
    """Make the changes, and return the backups."""
    for change in plan.changes:
        _check(change)
    backups = [
        _back_up(change.path, change.before) for change in plan.changes if change.before and not change.generated
    ]
    for change in plan.changes:
        _make(change)
    return backups


def _check(change: Change) -> None:
    if read(change.path) != change.before:
        raise ClawdError(f"{change.path} changed in the meantime, so nothing was written; run this again")
    target = Path(os.path.realpath(change.path))
    nearest = next(folder for folder in target.parents if folder.exists())
    if not os.access(nearest, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise ClawdError(f"{target} is read-only, so nothing was written; --dry-run shows the lines to change by hand")


def _back_up(path: Path, data: bytes) -> Path:
    backup = state_path("backups", f"{time.strftime('%Y%m%d-%H%M%S')}-{digest(data)[:6]}-{path.name.lstrip('.')}")
    write_atomically(backup, data, durable=True)
    return Path(backup)


def _make(change: Change) -> None:
    receipt, receipt_path = change.receipt, _receipt_path(change.path, state_path())
    if receipt and not change.removes:
        original = None if receipt.original is None else receipt.original.hex()
        write_atomically(str(receipt_path), json.dumps([original, *receipt[1:]]).encode(), durable=True)
    if change.after is not None:
        write_atomically(str(change.path), change.after, durable=True)
    else:
        os.unlink(os.path.realpath(change.path))
        if receipt and receipt.made_folder:
            with suppress(OSError):  # it holds other files by now
                change.path.parent.rmdir()
    if change.removes:
        receipt_path.unlink(missing_ok=True)
