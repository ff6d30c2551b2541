"""Pairs an outcome with the command that must have produced it."""

from collections.abc import Sequence

from clawd_wrap.base.secrets import mask_command
from clawd_wrap.base.text import shorten
from clawd_wrap.ledger.run import Run
from clawd_wrap.sdk.selection import Invocation, Selection

UNKNOWN_COMMAND = "(unknown command)"


def with_invocation(run: Run, invocations: Sequence[Invocation]) -> Run:
    """`run` with the selection and folder of its command. What cannot be told clears nothing but its like."""
    own = [invocation for invocation in invocations if invocation.boss == run.outcome.boss]
    candidates = own or [invocation for invocation in invocations if invocation.launcher] or invocations
    asked = {(invocation.selection, invocation.folder) for invocation in candidates}
    if len(asked) == 1:
        ((selection, folder),) = asked
        if folder is not None:
            return run._replace(selection=selection, folder=folder)
    return run._replace(selection=Selection(target=shorten(mask_command(run.command), 500) or UNKNOWN_COMMAND))
