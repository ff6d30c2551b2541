"""Opens the store, one transaction at a time."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from json import JSONDecodeError

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import state_path
from clawd_wrap.base.ownership import keep_owner, make_folder
from clawd_wrap.store import schema
from clawd_wrap.store.documents import Db

_IN_MEMORY = ":memory:"
_EMPTIED = "the store was found empty: its pets, rules and run history are lost; `clawd import` brings back an export"


class StoreError(ClawdError):
    pass


class StoreRebuiltError(StoreError):
    """The transaction met damage and was lost. The next one will find a sound store."""


def store_path() -> str:
    return state_path("clawd.db")


def damaged_copies() -> list[str]:
    import glob

    return sorted(glob.glob(f"{glob.escape(store_path())}.damaged-*[0-9]"))


def revision_path() -> str:
    """A one-line file that changes after every write, so that a display can tell without opening the store."""
    return state_path("revision")


@contextmanager
def reading(*, patience: float = 5) -> Iterator[Db]:
    """A consistent view. Creates nothing: a store that does not exist yet reads as an empty one."""
    path = store_path()
    with _explained(path):
        if os.path.exists(path):
            with _transaction(path, "BEGIN", patience) as db:
                yield db
        else:
            with closing(_begin(_IN_MEMORY, "BEGIN", patience)) as db:
                yield db


@contextmanager
def writing(*, patience: float = 30) -> Iterator[Db]:
    """Commits if the block ends normally. Waits up to `patience` seconds for other writers."""
    path = store_path()
    with _explained(path):
        _create(path)
        with _transaction(path, "BEGIN IMMEDIATE", patience) as db:
            yield db
            changed = db.total_changes
            db.execute("COMMIT")
    if changed:
        _bump_revision()


def check() -> str | None:
    """Reads every page and tries a write. A damaged store is rebuilt, and the answer says what that cost."""
    from clawd_wrap.store import salvage

    path = store_path()
    with _explained(path):
        if _was_emptied(path):
            loss: str | None = _EMPTIED
            os.unlink(revision_path())
        else:
            loss = None if salvage.is_sound(path) else salvage.rebuild(path, os.stat(path).st_ino)
    with writing(patience=5) as db:
        db.execute(f"PRAGMA user_version = {schema.VERSION}")
    return loss


def compact() -> None:
    """Deleted text stays in the file's free pages until this."""
    path = store_path()
    with _explained(path), closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
        db.execute("VACUUM")


@contextmanager
def _transaction(path: str, begin: str, patience: float) -> Iterator[Db]:
    if _was_emptied(path):
        _warn(_EMPTIED)
    inode = os.stat(path).st_ino
    try:
        db = _begin(path, begin, patience)
    except (sqlite3.DatabaseError, JSONDecodeError) as error:
        _mend_or_raise(path, inode, error)
        db, inode = _begin(path, begin, patience), os.stat(path).st_ino
    try:
        with closing(db):
            yield db
    except (sqlite3.DatabaseError, JSONDecodeError) as error:
        _mend_or_raise(path, inode, error)
        raise StoreRebuiltError("the damaged store has been rebuilt; try again") from error


def _mend_or_raise(path: str, inode: int, error: Exception) -> None:
    from clawd_wrap.store import salvage

    if not (salvage.is_damage(error) or (isinstance(error, JSONDecodeError) and not salvage.is_sound(path))):
        raise error
    if loss := salvage.rebuild(path, inode):
        _warn(loss, error)
        _bump_revision()


def _warn(message: str, error: Exception | None = None) -> None:
    from clawd_wrap.base import faults

    faults.warn(message, error)


def _was_emptied(path: str) -> bool:
    """SQLite takes an empty file for a new store, but the revision shows that this one has been written to."""
    return os.path.getsize(path) <= 1 and os.path.exists(revision_path())


def _create(path: str) -> None:
    """Make the file private before SQLite would make it public."""
    if not os.path.exists(path):
        make_folder(os.path.dirname(path))
        with suppress(OSError):
            os.unlink(revision_path())  # of a store that the user deleted
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
            keep_owner(path, os.path.dirname(path))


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
    if version == schema.VERSION:  # another process was quicker
        db.execute("ROLLBACK")
        return
    db.execute("PRAGMA secure_delete = ON")  # older rows may hold secrets
    schema.migrate(db)
    db.execute("COMMIT")
    if path != _IN_MEMORY:
        with suppress(sqlite3.OperationalError):
            schema.settle(db)


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(f"cannot use the store {path}: {error}") from error
    except OSError as error:
        if not (path.startswith(str(error.filename)) or str(error.filename).startswith(f"{path}.")):
            raise
        raise StoreError(f"cannot use the store {path}: {error.strerror}") from error


def _bump_revision() -> None:
    with suppress(OSError):
        descriptor = os.open(revision_path(), os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, os.urandom(8).hex().encode() + b"\n")
            keep_owner(descriptor, store_path())
        finally:
            os.close(descriptor)
