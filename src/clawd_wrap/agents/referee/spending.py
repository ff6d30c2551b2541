"""What a chat has cost so far. The figure is the client's own estimate."""

from clawd_wrap.game.pet import DAY
from clawd_wrap.store import Db, documents

CHAT_KEPT = 35 * DAY


def spent(db: Db, session: str, since: float = 0) -> float | None:
    """None if no figure has come since then."""
    dollars, at = documents.get(db, "spent", session, (None, 0))
    return dollars if at >= since else None


def is_news(db: Db, session: str, dollars: float) -> bool:
    return 0 < dollars < 1e9 and dollars > (spent(db, session) or 0)


def report(db: Db, session: str, dollars: float, now: float) -> None:
    documents.put(db, "spent", session, (dollars, now), lapses_at=now + CHAT_KEPT)
