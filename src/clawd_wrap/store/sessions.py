"""The one question about runs that every hook asks, without the cost of importing their records."""

from clawd_wrap.store.documents import Db, storable


def last_run_id(db: Db, session: str, before: float = float("inf")) -> int:
    query = "SELECT id FROM runs WHERE session = ? AND finished_at < ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, (storable(session), before)).fetchone()
    return int(row[0]) if row else 0
