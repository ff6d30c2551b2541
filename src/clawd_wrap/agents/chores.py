"""What a hook does after it has replied."""

from collections.abc import Callable, Iterator, Sequence

from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.events import Answered, Event, Reply, SessionStarted
from clawd_wrap.agents.reminders import remind_later
from clawd_wrap.pet.notes import recount_in_background_if_due
from clawd_wrap.settings import load_settings
from clawd_wrap.store import writing
from clawd_wrap.store.pruning import prune_documents


def due(session: Session, events: Sequence[Event], reply: Reply) -> Iterator[Callable[[], object]]:
    if reply.starts_waiting:
        yield lambda: remind_later(session)
    if any(isinstance(event, SessionStarted | Answered) for event in events):
        yield recount_in_background_if_due
        if not load_settings().problems:
            yield lambda: _prune(session.now)


def _prune(now: float) -> None:
    """Otherwise only test runs prune, and every model request leaves a mark."""
    with writing(patience=1) as db:
        prune_documents(db, now)
