"""Small JSON values by kind and key."""

import json
import sqlite3
from typing import Any

Db = sqlite3.Connection


def storable(text: str) -> str:
    """SQLite refuses the surrogates that stand for a file name's undecodable bytes."""
    return text.encode(errors="backslashreplace").decode()


def get(db: Db, kind: str, key: str = "", default: object = None) -> "Any":
    row = db.execute("SELECT body FROM documents WHERE kind = ? AND key = ?", (kind, storable(key))).fetchone()
    return json.loads(row[0]) if row else default


def every(db: Db, kind: str) -> "dict[str, Any]":
    rows = db.execute("SELECT key, body FROM documents WHERE kind = ?", (kind,))
    return {key: json.loads(body) for key, body in rows}


def put(db: Db, kind: str, key: str, value: object, *, lapses_at: float | None = None) -> None:
    """Without `lapses_at` the value is kept for good; with it, until pruning after that time."""
    db.execute("REPLACE INTO documents VALUES (?, ?, ?, ?)", (kind, storable(key), lapses_at, json.dumps(value)))


def delete(db: Db, kind: str, key: str = "") -> None:
    db.execute("DELETE FROM documents WHERE kind = ? AND key = ?", (kind, storable(key)))


def first_time(db: Db, kind: str, key: str, *, lapses_at: float | None = None) -> bool:
    """True once for each kind and key: how a commit, a request or a log counts once."""
    insert = "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, 'true')"
    return db.execute(insert, (kind, storable(key), lapses_at)).rowcount == 1
