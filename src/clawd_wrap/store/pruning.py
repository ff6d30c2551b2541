"""Keeps the store small. Pets are never pruned, nor the failing tests of a branch that is in use."""

from clawd_wrap.store.documents import Db

RUNS_KEPT = 2000
"""For each repository."""
BYTES_KEPT = 32 << 20
"""Of each repository's runs, which are large when thousands of tests fail."""
RUNS_KEPT_IN_ALL = 50_000
"""So that abandoned projects go in the end. A count, since an age would trust the clock."""

SUITES_KEPT = 200
"""For each repository: those of the branches that were tested last."""

_RUNS_BETWEEN_PRUNINGS = 50
_BATCH = 2000  # so that a long backlog never holds the lock for long


def prune(db: Db, run_id: int, now: float) -> None:
    """Called after each run; looks at the runs only now and then."""
    prune_documents(db, now)
    if run_id % _RUNS_BETWEEN_PRUNINGS:
        return
    grown = db.execute("SELECT repository FROM runs WHERE id > ?", (run_id - _RUNS_BETWEEN_PRUNINGS,))
    for (repository,) in set(grown):
        _prune_repository(db, repository)
    _prune_oldest(db, run_id - RUNS_KEPT_IN_ALL)


def prune_documents(db: Db, now: float) -> None:
    lapsed = "SELECT kind, key FROM documents WHERE lapses_at < ? LIMIT ?"
    db.execute(f"DELETE FROM documents WHERE (kind, key) IN ({lapsed})", (now, _BATCH))


def _prune_repository(db: Db, repository: str) -> None:
    newest = "SELECT id, size FROM runs WHERE repository = ? ORDER BY started_at DESC, id DESC"
    old, total = [], 0
    for count, (number, size) in enumerate(db.execute(newest, (repository,)).fetchall()):
        if total > BYTES_KEPT or count >= RUNS_KEPT:
            old.append((number,))
        total += size
    db.executemany("DELETE FROM runs WHERE id = ?", old[-_BATCH:])
    if old:
        _prune_names(db, repository)
    branches = "SELECT branch FROM suites WHERE repository = ?1 ORDER BY ran_at DESC LIMIT ?2"
    db.execute(f"DELETE FROM suites WHERE repository = ?1 AND branch NOT IN ({branches})", (repository, SUITES_KEPT))


def _prune_names(db: Db, repository: str) -> None:
    oldest = "SELECT ifnull(min(id), 1 << 62) FROM runs WHERE repository = ?1"
    db.execute(f"DELETE FROM names WHERE repository = ?1 AND last_run < ({oldest})", (repository,))


def _prune_oldest(db: Db, last_id: int) -> None:
    """Also the suites in which nothing fails, once their repository has no run left."""
    old = db.execute("SELECT id, repository FROM runs WHERE id <= ? ORDER BY id LIMIT ?", (last_id, _BATCH)).fetchall()
    db.executemany("DELETE FROM runs WHERE id = ?", [(number,) for number, _ in old])
    for repository in {repository for _, repository in old}:
        _prune_names(db, repository)
        no_runs = "NOT EXISTS (SELECT 1 FROM runs WHERE repository = ?1)"
        db.execute(f"DELETE FROM suites WHERE repository = ?1 AND hp = 0 AND {no_runs}", (repository,))
