"""Enters the runs and the tool calls that wait for the store. Whatever reads or changes the pet does this first."""

import json
import os
import time

from clawd_wrap.agents import spool
from clawd_wrap.agents.spool import SpooledCall
from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import waiting_runs_folder
from clawd_wrap.store import Db, StoreError, documents, writing

_ENTERED = "spooled calls"


def catch_up(*, patience: float = 5) -> None:
    """Never fails: they wait for a process that can write the store."""
    _enter_runs(patience)
    if not spool.waiting():
        return
    try:
        with writing(patience=patience) as db:
            calls = _enter_waiting(db)
    except StoreError:
        return
    except Exception as error:
        faults.log(f"the spooled calls were not entered: {faults.describe(error)}", error)
        return
    for call in calls:
        spool.remove(call)


def _enter_runs(patience: float) -> None:
    if os.path.isdir(folder := waiting_runs_folder()) and os.access(folder, os.R_OK) and os.listdir(folder):
        from clawd_wrap.ledger.waiting import enter_waiting  # loads the ledger, which is seldom needed here

        enter_waiting(patience)


def _enter_waiting(db: Db) -> list[SpooledCall]:
    """The marks commit with the pay, so a call counts once even if its file outlives a killed process."""
    calls, entered = spool.waiting(), set(documents.get(db, _ENTERED, default=()))
    if new := [call for call in calls if call.mark not in entered]:
        documents.put(db, _ENTERED, "", [call.mark for call in calls])
    for call in new:
        _enter(db, call)
    return calls


def _enter(db: Db, call: SpooledCall) -> None:
    # Only now: every `clawd run` looks into the spool, and mostly finds it empty.
    from clawd_wrap.agents import tool_calls
    from clawd_wrap.agents.adapter import agent_named
    from clawd_wrap.agents.events import Reply, ToolUsed
    from clawd_wrap.agents.fields import Fields
    from clawd_wrap.agents.update import Update

    at = min(call.written_ns / 1e9, time.time())
    try:
        adapter = agent_named(call.agent).adapter(Fields(json.loads(call.payload)), at)
        uses = [event for event in adapter.events() if isinstance(event, ToolUsed)]
    except (ClawdError, ValueError, RecursionError) as error:
        faults.log(f"the spooled call {call.name} was dropped: {faults.describe(error)}")
        return
    for used in uses:
        update = Update(db, adapter.session(), Reply())
        tool_calls.count(update, used)
        update.close(tells=False, toasts=False)
