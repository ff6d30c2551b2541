"""Migrations: migrations/NNNN_name.sql takes a store to version NNNN. A released one never changes."""

import os
import sqlite3

VERSION = 1
MIGRATIONS = os.path.join(os.path.dirname(__file__), "migrations")


def version_of(db: "sqlite3.Connection") -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: "sqlite3.Connection") -> None:
    """Bring the store up to date, inside the caller's transaction."""
    for name in sorted(os.listdir(MIGRATIONS))[version_of(db) :]:
        with open(os.path.join(MIGRATIONS, name), encoding="utf-8") as script:
            # Not executescript, which would commit half a migration.
            for statement in script.read().split(";\n"):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {int(name[:4])}")
