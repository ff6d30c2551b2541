"""The rule for every replay: only what clawd saw run on this machine, and in the surroundings that it had."""

import os

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.ledger.variables import restore
from clawd_wrap.store.runs import RunRecord


def was_run_here(run: RunRecord) -> bool:
    """Never true of a command from a log, a hook's payload, a sandbox or an import."""
    return run.source == "wrapper" and bool(run.argv)


def environment_for(run: RunRecord) -> dict[str, str]:
    """The whole environment in which to replay `run`. Raises, and names the cause, if it cannot be as it was."""
    if not was_run_here(run) or run.variables is None:
        raise ClawdError(f"the variables of `{run.command}` are not known, so run it through `clawd run` once more")
    return restore(run.variables, os.environ)
