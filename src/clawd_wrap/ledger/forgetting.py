"""`clawd forget`: all that is kept of one project goes, from the store and from the disk."""

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.ledger.logs import remove_logs_except
from clawd_wrap.store import forgetting, writing
from clawd_wrap.store.connection import compact
from clawd_wrap.worktree import pruning
from clawd_wrap.worktree.position import location_of


def forget(project: str) -> tuple[int, int]:
    """Returns how many runs and logs went."""
    location = location_of(project)
    try:
        pruning.forget(location.repository)
    except OSError as error:
        raise ClawdError(f"cannot delete the project's snapshots: {error}") from error
    with writing() as db:
        runs = forgetting.forget(db, location)
        # A log that no run refers to may be this project's, and no command can show it.
        logs = remove_logs_except(forgetting.logs_in_use(db))
    compact()
    return runs, logs
