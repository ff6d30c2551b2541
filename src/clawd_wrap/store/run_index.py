"""Questions about runs that the table's columns answer, so that a hook need not load or decode their records."""

from clawd_wrap.store.documents import Db, storable


def last_run_id(db: Db, session: str, before: float = float("inf")) -> int:
    query = "SELECT id FROM runs WHERE session = ? AND finished_at < ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, (storable(session), before)).fetchone()
    return int(row[0]) if row else 0


def decided(db: Db, project: str, *, after_id: int = 0, limit: int = -1) -> dict[int, bool]:
    """Whether each of the latest runs was green, by id, oldest first. Runs that decided nothing are left out."""
    query = """SELECT id, verdict = 'passed' FROM runs WHERE project = ? AND id > ? AND event != 'nothing'
        ORDER BY started_at DESC, id DESC LIMIT ?"""
    rows = db.execute(query, (storable(project), after_id, limit)).fetchall()
    return {number: bool(green) for number, green in reversed(rows)}
