"""Keeps the store small. Pets and failing tests are never pruned."""

from clawd_wrap.store.connection import Db

RUNS_KEPT = 2000
"""For each project."""
BYTES_KEPT = 32 << 20
"""Of each project's runs, which are large when thousands of tests fail."""
RUNS_KEPT_IN_ALL = 50_000
"""So that abandoned projects go in the end. A count, since an age would trust the clock."""

_RUNS_BETWEEN_PRUNINGS = 50
_BATCH = 2000  # so that a long backlog never holds the lock for long


def prune(db: Db, run_id: int, now: float) -> None:
    """Called after each run; looks at the runs only now and then."""
    prune_documents(db, now)
    if run_id % _RUNS_BETWEEN_PRUNINGS:
        return
    grown = db.execute("SELECT project FROM runs WHERE id > ?", (run_id - _RUNS_BETWEEN_PRUNINGS,))
    for (project,) in set(grown):
        _prune_project(db, project)
    _prune_oldest(db, run_id - RUNS_KEPT_IN_ALL)


def prune_documents(db: Db, now: float) -> None:
    lapsed = "SELECT kind, key FROM documents WHERE lapses_at < ? LIMIT ?"
    db.execute(f"DELETE FROM documents WHERE (kind, key) IN ({lapsed})", (now, _BATCH))


def _prune_project(db: Db, project: str) -> None:
    newest = "SELECT id, length(CAST(body AS BLOB)) FROM runs WHERE project = ? ORDER BY id DESC LIMIT ?"
    oldest_kept = size = 0
    for number, length in db.execute(newest, (project, RUNS_KEPT)).fetchall():
        if size > BYTES_KEPT:
            break
        oldest_kept, size = number, size + length
    old = "SELECT id FROM runs WHERE project = ? AND id < ? ORDER BY id LIMIT ?"
    db.execute(f"DELETE FROM runs WHERE id IN ({old})", (project, oldest_kept, _BATCH))


def _prune_oldest(db: Db, last_id: int) -> None:
    """Also the suites in which nothing fails, once their project has no run left."""
    old = "SELECT id FROM runs WHERE id <= ? ORDER BY id LIMIT ?"
    if db.execute(f"DELETE FROM runs WHERE id IN ({old})", (last_id, _BATCH)).rowcount:
        its_runs = "SELECT 1 FROM runs WHERE runs.project = suites.project"
        db.execute(f"DELETE FROM suites WHERE hp = 0 AND NOT EXISTS ({its_runs})")
