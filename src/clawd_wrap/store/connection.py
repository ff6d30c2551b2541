"""Opens the store, one transaction at a time."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import state_path
from clawd_wrap.store import schema

Db = sqlite3.Connection

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class StoreError(ClawdError):
    pass


def store_path() -> str:
    return state_path("clawd.db")


def revision_path() -> str:
    """A one-line file that changes after every write, so that a display can tell without opening the store."""
    return state_path("revision")


@contextmanager
def reading(*, patience: float = 5) -> Iterator[Db]:
    """A consistent view. Creates nothing: a store that does not exist yet reads as an empty one."""
    path = store_path()
    with _explained(path):
        db = _begin(path if os.path.exists(path) else ":memory:", "BEGIN", patience)
        try:
            yield db
        finally:
            db.close()


@contextmanager
def writing(*, patience: float = 30) -> Iterator[Db]:
    """Commits if the block ends normally. Waits up to `patience` seconds for other writers."""
    path = store_path()
    with _explained(path):
        db, inode = _begin_writing(path, patience)
        try:
            yield db
            changed = db.total_changes
            db.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                raise StoreError(_set_aside(path, inode)) from error
            raise
        finally:
            db.close()
    if changed:
        _bump_revision()


def _begin_writing(path: str, patience: float) -> tuple[Db, int]:
    inode = _create(path)
    try:
        return _begin(path, "BEGIN IMMEDIATE", patience), inode
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        from clawd_wrap.base import faults

        faults.warn(_set_aside(path, inode), error)
    inode = _create(path)
    return _begin(path, "BEGIN IMMEDIATE", patience), inode


def _create(path: str) -> int:
    """Make the file private before SQLite would make it public."""
    if not os.path.exists(path):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    return os.stat(path).st_ino


def _begin(path: str, begin: str, patience: float) -> Db:
    # The rollback journal, not WAL: it can be read from a read-only folder and works on network homes.
    db = sqlite3.connect(path, timeout=patience, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(begin)
        if schema.version_of(db) != schema.VERSION:
            _upgrade(db, path)
            db.execute(begin)
    except BaseException:
        db.close()
        raise
    return db


def _upgrade(db: Db, path: str) -> None:
    if (version := schema.version_of(db)) <= schema.VERSION:
        db.execute("ROLLBACK")
        db.execute("BEGIN IMMEDIATE")
        version = schema.version_of(db)
    if version > schema.VERSION:
        raise StoreError(f"the store {path} is from a newer clawd (format {version}) and was left untouched")
    schema.migrate(db)
    db.execute("COMMIT")


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def _set_aside(path: str, inode: int) -> str:
    aside = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{inode}"
    with suppress(FileNotFoundError):
        if os.stat(path).st_ino == inode:  # else another writer has already replaced it
            os.rename(path, aside)
            os.rename(f"{path}-journal", f"{aside}-journal")
    return f"the store was damaged; it is kept as {aside} and a new one takes its place"


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(f"cannot use the store {path}: {error}") from error
    except OSError as error:
        if not path.startswith(str(error.filename)):
            raise
        raise StoreError(f"cannot use the store {path}: {error.strerror}") from error


def _bump_revision() -> None:
    with suppress(OSError):
        descriptor = os.open(revision_path(), os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, os.urandom(8).hex().encode() + b"\n")
        finally:
            os.close(descriptor)
