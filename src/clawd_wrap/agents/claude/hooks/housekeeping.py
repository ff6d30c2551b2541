"""Chores for the start of a session and the end of a turn."""

from clawd_wrap.pet.notes import recount_in_background_if_due
from clawd_wrap.store import writing
from clawd_wrap.store.pruning import prune_documents


def keep_house(now: float) -> None:
    recount_in_background_if_due()
    # Otherwise only test runs prune, and every model request leaves a mark.
    with writing(patience=1) as db:
        prune_documents(db, now)
