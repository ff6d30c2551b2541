"""Migrations: migrations/NNNN_name.sql takes a store to version NNNN. A released one never changes."""

import os

from clawd_wrap.store.documents import Db

VERSION = 2
MIGRATIONS = os.path.join(os.path.dirname(__file__), "migrations")


def version_of(db: Db) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Db, version: int | None = None) -> None:
    """Bring the store up to date, inside the caller's transaction."""
    for name in sorted(os.listdir(MIGRATIONS))[version_of(db) : version]:
        with open(os.path.join(MIGRATIONS, name), encoding="utf-8") as script:
            # Not executescript, which would commit half a migration.
            for statement in script.read().split(";\n"):
                db.execute(statement)
        if name.startswith("0002"):
            _move_first_rows(db)
        db.execute(f"PRAGMA user_version = {int(name[:4])}")


def settle(db: Db, version: int = VERSION) -> None:
    """Starts each table on the same page as in every store of its format. Salvage needs that after a lost header."""
    if version > 1:
        db.execute("VACUUM")


def _move_first_rows(db: Db) -> None:
    if db.execute("SELECT 1 FROM old_suites UNION ALL SELECT 1 FROM old_runs LIMIT 1").fetchone():
        from clawd_wrap.store.first_format import move_rows  # a display that meets a new store has no use for it

        move_rows(db)
    # Chats remember the id of the last run that they heard of, so no id may be given twice.
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'runs'")
    db.execute("UPDATE sqlite_sequence SET name = 'runs' WHERE name = 'old_runs'")
    db.execute("DROP TABLE old_suites")
    db.execute("DROP TABLE old_runs")
