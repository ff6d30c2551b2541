"""Enters the runs of a saved log in the ledger: one entry a suite, so that no job can clear another's failures."""

import functools
import os
from collections.abc import Callable, Sequence

from clawd_wrap.base.text import shorten
from clawd_wrap.compare.coverage import covers
from clawd_wrap.ledger.examining import Case, examine
from clawd_wrap.ledger.once import numbered_key
from clawd_wrap.ledger.places import Place, locate, rebase_outcome, rebase_selection
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.witness import with_invocation
from clawd_wrap.logs.runs import LoggedRun
from clawd_wrap.logs.summary import grouped, merged, with_reports_summed
from clawd_wrap.sdk.selection import Selection

_COMMAND_LIMIT = 500


def examine_scan(found: Sequence[LoggedRun], *, cwd: str, now: float, key: str, log: str | None) -> list[Case]:
    """`key` is the digest of the log's bytes, by which it counts once."""
    runs, find = [], functools.cache(locate)  # a build can have thousands of runs
    for own in grouped(with_reports_summed(found), lambda logged: logged.outcome.boss):
        placed = [(logged, _placed(logged, cwd, now, find)) for logged in own]
        for number, suite in enumerate(grouped(placed, lambda pair: pair[1].folder)):
            runs.append(_as_one(suite)._replace(key=numbered_key(key, number), log=log))
    return examine(runs)


def _placed(logged: LoggedRun, cwd: str, now: float, find: Callable[[str, str], Place]) -> Run:
    """The run as seen from its suite's root."""
    outcome, command = logged.outcome, logged.call.line.replace("\n", "; ")
    if not logged.own_spelling:  # under other names, the known failures would look fixed
        outcome = outcome._replace(failures=(), passed_names=frozenset(), skipped_names=frozenset(), retried=())
    unplaced = Run(outcome, "scan", cwd, now, command)
    run = with_invocation(unplaced, logged.call.invocations)
    if not _is_within(find(cwd, "").project, os.path.join(cwd, run.folder)):
        run = with_invocation(unplaced, ())
    run = run.masked()
    place = find(os.path.join(cwd, run.folder), outcome.boss or "")
    outcome, selection = rebase_outcome(run.outcome, place), rebase_selection(run.selection, place)
    return run._replace(outcome=outcome, selection=selection, folder=place.root)


def _is_within(project: str, folder: str) -> bool:
    """A folder of the machine that wrote the log means nothing here."""
    path = os.path.realpath(folder)
    return os.path.isdir(path) and os.path.commonpath([path, project]) == project


def _as_one(suite: list[tuple[LoggedRun, Run]]) -> Run:
    runs = [run for _, run in suite if run.outcome.verdict != "empty"] or [suite[0][1]]
    command = shorten("; ".join(dict.fromkeys(run.command for run in runs if run.command)), _COMMAND_LIMIT)
    outcome = merged([logged._replace(outcome=run.outcome) for logged, run in suite])
    return runs[0]._replace(outcome=outcome, command=command, selection=_union({r.selection for r in runs}, command))


def _union(selections: set[Selection], command: str) -> Selection:
    """A selection that asks for no more than these together."""
    for wide in sorted(selections):
        if all(covers(wide, other) for other in selections):
            return wide
    if all(selection.paths and selection == Selection(selection.paths) for selection in selections):
        return Selection(tuple(sorted({path for selection in selections for path in selection.paths})))
    return Selection(target=command)
