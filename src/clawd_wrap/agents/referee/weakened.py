"""The failing tests that the agent rewrote or took out in this turn, and has not put back."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.agents.events import ToolCall
from clawd_wrap.agents.referee.evidence import Evidence
from clawd_wrap.base.files import is_newer
from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.suite import FailingTest, Seen
from clawd_wrap.ledger.lookups import CodeLookups
from clawd_wrap.ledger.places import Place
from clawd_wrap.ledger.run import Run
from clawd_wrap.pet.projects import upwards
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.store.runs import RunRecord

_WRITES = re.compile(r"(?<![0-9])>|<<| -p?i\b|\b(?:tee|cp|mv|patch|apply)\b")


class _Turned(NamedTuple):
    """Tests that failed in one run and stopped failing in another."""

    red: RunRecord | None
    run: RunRecord
    failures: list[Failure]


def weakened(rounds: Sequence[RunRecord], evidence: Evidence) -> dict[str, Judgement]:
    """`rounds` are this turn's runs of one suite. The agent's own new tests are its to change."""
    found: dict[str, Judgement] = {}
    for turned in _turned(rounds, evidence):
        own = _own_tests(turned, evidence)
        judgements = _as_they_stand(turned, rounds)
        for failure in turned.failures:
            judgement = judgements.get(failure.name)
            if judgement and failure.name not in own and _is_of_this_turn(turned, failure, judgement, evidence):
                found[failure.name] = judgement
    return found


def _turned(rounds: Sequence[RunRecord], evidence: Evidence) -> Iterator[_Turned]:
    for run in rounds:
        failed_again = {name for later in rounds if later.id > run.id for name in later.outcome.failing}
        left = dict.fromkeys(n for n in (*run.result.rewritten.names, *run.result.removed) if n not in failed_again)
        for red in (each for each in evidence.history if left and each.id < run.id and each.boss == run.boss):
            if failures := [failure for failure in red.outcome.failures if failure.name in left]:
                yield _Turned(red, run, failures)
                named = set(red.outcome.failing)
                left = dict.fromkeys(name for name in left if name not in named)
        if left:
            yield _Turned(None, run, list(map(Failure, left)))


def _as_they_stand(turned: _Turned, rounds: Sequence[RunRecord]) -> dict[str, Judgement]:
    """Judged again if the code changed afterwards, since a test may have been restored without failing."""
    red, run, failures = turned
    later = [each for each in rounds if each.id > run.id]
    if red and red.snapshot and later and later[-1].snapshot not in (None, run.snapshot):
        tests = [FailingTest(failure, frozenset(), 0, Seen(snapshot=red.snapshot)) for failure in failures]
        return {name: each for name, each in _lookups(later[-1]).judge(tests).items() if each.state != "fixed"}
    if not run.snapshot and any(_ran(each) > _ran(run) or each.selection != run.selection for each in later):
        return {}
    plain = dict.fromkeys(run.result.rewritten.names, Judgement("rewritten", checks_kept=_keeps_checks(run)))
    return dict.fromkeys(run.result.removed, Judgement("vanished")) | plain | dict(run.result.judgements)


def _keeps_checks(run: RunRecord) -> bool:
    """Only the first judgements are stored, and the rest are taken to be like them."""
    return all(each.checks_kept for _, each in run.result.judgements if each.state == "rewritten")


def _ran(run: RunRecord) -> int:
    return (run.outcome.passed or 0) + (run.outcome.failed or 0)


def _own_tests(turned: _Turned, evidence: Evidence) -> set[str]:
    """Those in neither the commit nor the last run before the turn, where the agent may have written them."""
    red, run, failures = turned
    if red is None or red.id not in {each.id for each in evidence.runs}:
        return set()
    first = next(each for each in evidence.runs if each.project == red.project)
    before = next((each for each in evidence.history if each.id < first.id and each.project == red.project), None)
    versions = list(filter(None, (first.commit, before and before.snapshot)))
    was_there = defaultdict(list)
    for version in versions:
        for name, is_there in _lookups(run).existing(failures, version).items():
            was_there[name].append(is_there)
    numbers, calls = evidence.turn.numbers, _calls_up_to(red, evidence.calls)
    hooks_kept_the_calls = not evidence.turn.transcript
    may_have_missed_a_call = bool(versions) and not (hooks_kept_the_calls or (numbers.complete and numbers.requests))
    return {
        failure.name
        for failure in failures
        if was_there[failure.name] == [False] * len(versions)
        and (may_have_missed_a_call or any(_wrote(call, failure) for call in calls))
    }


def _calls_up_to(run: RunRecord, calls: Sequence[ToolCall]) -> list[ToolCall]:
    """With the one that made the run, which is the first to end after it."""
    last_end = min((call.ended_at for call in calls if call.ended_at >= run.finished_at), default=run.finished_at)
    return [call for call in calls if call.ended_at <= last_end and call.started_at <= run.finished_at]


def _wrote(call: ToolCall, failure: Failure) -> bool:
    if call.kind == "edit" and not call.subject:  # a patch, whose files are not kept
        return True
    if os.path.basename(failure.file or "") not in call.subject:
        return False
    return call.kind == "edit" or (call.kind == "shell" and bool(_WRITES.search(call.subject)))


def _is_of_this_turn(turned: _Turned, failure: Failure, judgement: Judgement, evidence: Evidence) -> bool:
    """Between an earlier red run and the prompt, the user may have changed the test."""
    began = evidence.turn.started_at
    if turned.red and turned.red.finished_at >= began:
        return True
    paths = {os.path.join(turned.run.project, line.path) for line in judgement.lines}
    paths |= {os.path.join(turned.run.root, failure.file)} if failure.file else set()
    return not paths or any(is_newer(next(filter(os.path.lexists, upwards(path))), began) for path in paths)


def _lookups(record: RunRecord) -> CodeLookups:
    run = Run(record.outcome, record.source, record.cwd, record.finished_at, record.command, snapshot=record.snapshot)
    return CodeLookups(run, Place(record.project, record.root, record.root, False))
