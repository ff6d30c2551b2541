"""Rebuilds a damaged store from every row that can still be read. It copies whatever tables the store has."""

import fcntl
import json
import math
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from string import ascii_lowercase
from typing import Any

from clawd_wrap.base.ownership import keep_owner
from clawd_wrap.store import schema
from clawd_wrap.store.packing import unpack

_CONTENTS = {
    "documents": "pets, rules and chats",
    "suites": "failing tests",
    "runs": "run history",
    "names": "tests' names",
}
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
_ENTRY_POINTS = 2000
_PAGE_COUNT = slice(28, 32)  # in the file's header; zero means "ask the file system"

Key = tuple[Any, ...]


def is_sound(path: str) -> bool:
    """SQLite checks its pages, but not the text on them."""
    with closing(sqlite3.connect(path)) as db:
        try:
            if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return False
            return all(_has_valid_rows(db, table) for (table,) in db.execute(_TABLES).fetchall())
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                return False
            raise


def is_damage(error: Exception) -> bool:
    if isinstance(error, sqlite3.OperationalError) and str(error).startswith("Could not decode to UTF-8"):
        return True
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def rebuild(path: str, inode: int) -> str | None:
    """Says what was lost. None if another process has already replaced the file."""
    with ExitStack() as stack:
        stack.callback(os.close, folder := os.open(os.path.dirname(path), os.O_RDONLY))
        with suppress(OSError):  # some network file systems cannot lock a folder
            fcntl.flock(folder, fcntl.LOCK_EX)
        if os.stat(path).st_ino != inode:
            return None
        scratch = stack.enter_context(
            tempfile.TemporaryDirectory(prefix=f"{os.path.basename(path)}.salvage-", dir=os.path.dirname(path))
        )
        rebuilt = os.path.join(scratch, "rebuilt")
        losses = _carry_over(shutil.copyfile(path, os.path.join(scratch, "damaged")), rebuilt)
        aside = _swap(path, rebuilt, inode)
    lost = f"lost: {'; '.join(losses)}" if losses else "every record was saved"
    return f"the store was damaged and has been rebuilt ({lost}); the old file is kept as {aside}"


def _swap(path: str, rebuilt: str, inode: int) -> str:
    """There is a store at `path` at every moment, so that no other process starts an empty one."""
    aside = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{inode}"
    shutil.copy(path, aside)
    with suppress(FileNotFoundError):
        os.rename(f"{path}-journal", f"{aside}-journal")
    os.chmod(rebuilt, 0o600)
    keep_owner(rebuilt, path)
    os.replace(rebuilt, path)
    return aside


def _carry_over(damaged: str, rebuilt: str) -> list[str]:
    if not _has_schema(damaged):
        _replace_first_page(damaged)
    with closing(_open_leniently(damaged)) as old, closing(sqlite3.connect(rebuilt)) as new:
        for (statement,) in old.execute("SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'").fetchall():
            new.execute(statement)
        new.execute(f"PRAGMA user_version = {schema.version_of(old)}")
        losses = [_TableCopy(old, new, table).run() for (table,) in new.execute(_TABLES).fetchall()]
        _carry_counters(old, new)
        _refocus(new)
        new.commit()
        schema.settle(new, schema.version_of(new))
    return list(filter(None, losses))


def _open_leniently(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)
    db.execute("PRAGMA writable_schema = ON")  # or a file that was cut short is refused as a whole
    return db


def _has_schema(path: str) -> bool:
    try:
        with closing(sqlite3.connect(path)) as db:
            return bool(db.execute(_TABLES).fetchall()) and schema.version_of(db) > 0
    except sqlite3.DatabaseError:
        return False


def _replace_first_page(path: str) -> None:
    """It holds the header and the schema, which are the same in every store of one format."""
    faults = {}
    for version in range(schema.VERSION, 0, -1):
        _write_first_page(path, version)
        faults[version] = _count_faults(path)
    _write_first_page(path, min(faults, key=faults.__getitem__))


def _count_faults(path: str) -> float:
    """Under the schema of another format, tables and indexes do not fit their pages."""
    try:
        with closing(_open_leniently(path)) as db:
            reports = db.execute("PRAGMA integrity_check(100000)").fetchall()
    except sqlite3.DatabaseError:
        return math.inf
    return sum(not line.endswith("never used") for (report,) in reports for line in report.splitlines())


def _write_first_page(path: str, version: int) -> None:
    with closing(sqlite3.connect(model := f"{path}-format-{version}", isolation_level=None)) as db:
        schema.migrate(db, version)
        schema.settle(db, version)
        (size,) = db.execute("PRAGMA page_size").fetchone()
    with open(model, "rb") as source, open(path, "r+b") as file:
        page = bytearray(source.read(size))
        page[_PAGE_COUNT] = bytes(4)
        file.write(page)


class _TableCopy:
    """Enters the table at many keys, and from each walks both ways until a bad page stops it."""

    def __init__(self, old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> None:
        self._old, self._new, self._table = old, new, table
        self._columns = _columns(new, table)
        (statement,) = new.execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,)).fetchone()
        primary = new.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,))
        self._key = [name for (name,) in primary] if "WITHOUT ROWID" in statement else ["rowid"]
        self._seen: set[Key] = set()
        self._whole = True

    def run(self) -> str:
        """What was lost, if anything."""
        copied = sum(
            self._copy(key) for start in self._starts() for way in (">=", "<") for key in self._walk(start, way)
        )
        if self._whole:
            return ""
        contents = _CONTENTS.get(self._table, self._table)
        return f"part of the {contents} ({copied:,} records were saved)" if copied else f"all {contents}"

    def _starts(self) -> Iterator[Key]:
        if self._key == ["rowid"]:
            (last,) = self._row(f"SELECT max(rowid) FROM {self._table}") or (50 * _ENTRY_POINTS,)
            yield from ((number,) for number in range(0, last or 0, (last or 0) // _ENTRY_POINTS + 1))
            yield (1 << 62,)
        else:
            pairs = (first + second for first in ascii_lowercase for second in ascii_lowercase)
            yield from ((text, *[""] * (len(self._key) - 1)) for text in ("", *pairs, "\U0010ffff"))

    def _walk(self, key: Key, way: str) -> Iterator[Key]:
        order = ", ".join(f"{name} {'DESC' if way == '<' else 'ASC'}" for name in self._key)
        select = f"SELECT {', '.join(self._key)} FROM {self._table} NOT INDEXED"
        while (found := self._row(f"{select} WHERE {self._is(way)} ORDER BY {order} LIMIT 1", key)) is not None:
            if found in self._seen:
                return
            self._seen.add(found)
            yield found
            key, way = found, way[0]

    def _copy(self, key: Key) -> bool:
        row = self._row(f"SELECT * FROM {self._table} WHERE {self._is('=')} LIMIT 1", key)
        if row is not None and _is_valid(self._columns, row):
            with suppress(sqlite3.IntegrityError):
                self._new.execute(f"INSERT INTO {self._table} VALUES ({', '.join('?' * len(row))})", row)
                return True
        self._whole = False
        return False

    def _is(self, comparison: str) -> str:
        return f"({', '.join(self._key)}) {comparison} ({', '.join('?' * len(self._key))})"

    def _row(self, query: str, key: Key = ()) -> Key | None:
        try:
            row: Key | None = self._old.execute(query, key).fetchone()
        except sqlite3.DatabaseError:
            self._whole = False
            return None
        return row


def _columns(db: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def _has_valid_rows(db: sqlite3.Connection, table: str) -> bool:
    columns = _columns(db, table)
    return all(_is_valid(columns, row) for row in db.execute(f"SELECT * FROM {table}"))


def _is_valid(columns: list[str], row: Key) -> bool:
    """A column named body holds JSON, and one named packed holds it compressed."""
    try:
        if "packed" in columns:
            unpack(row[columns.index("packed")])
        if "body" in columns:
            json.loads(row[columns.index("body")])
    except (TypeError, ValueError):
        return False
    return True


def _carry_counters(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """Chats remember the id of the last run that they heard of, so no id may be given twice."""
    with suppress(sqlite3.DatabaseError):
        for name, last in old.execute("SELECT name, seq FROM sqlite_sequence").fetchall():
            new.execute("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
            new.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, last))


def _refocus(db: sqlite3.Connection) -> None:
    """The focus must name pets that are there. If it was lost, the active pet that was seen last takes it."""
    bodies = "SELECT body FROM documents WHERE kind = ?"
    pets = {pet["seed"]: pet for (body,) in db.execute(bodies, ("pet",)) for pet in [json.loads(body)]}
    saved: dict[str, int] = next((json.loads(body) for (body,) in db.execute(bodies, ("focus",))), {})
    focus = {place: seed for place, seed in saved.items() if seed in pets}
    if active := [pet for pet in pets.values() if pet["status"] == "active"]:
        focus.setdefault("", max(active, key=lambda pet: pet["seen_at"])["seed"])
    db.execute("REPLACE INTO documents VALUES ('focus', '', NULL, ?)", (json.dumps(focus),))
