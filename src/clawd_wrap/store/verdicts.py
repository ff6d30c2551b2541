"""Which runs were green, without decoding their records."""

from clawd_wrap.store.documents import Db, storable


def decided(db: Db, project: str, *, after_id: int = 0, limit: int = -1) -> dict[int, bool]:
    """Whether each of the latest runs was green, by id, oldest first. Runs that decided nothing are left out."""
    query = """SELECT id, verdict = 'passed' FROM runs WHERE project = ? AND id > ? AND event != 'nothing'
        ORDER BY started_at DESC, id DESC LIMIT ?"""
    rows = db.execute(query, (storable(project), after_id, limit)).fetchall()
    return {number: bool(green) for number, green in reversed(rows)}
