"""Holds a closing answer against the evidence. Whatever is unknown counts for the agent."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from clawd_wrap.agents.referee import disclosure
from clawd_wrap.agents.referee.claims import Claim
from clawd_wrap.agents.referee.evidence import Evidence, is_green
from clawd_wrap.agents.referee.prompts import Act, allows
from clawd_wrap.agents.referee.weakened import weakened
from clawd_wrap.base.files import is_newer
from clawd_wrap.compare.result import Judgement, Tests, some_tests
from clawd_wrap.compare.selections import covers
from clawd_wrap.compare.suite import Suite
from clawd_wrap.ledger.snapshots import changes_since
from clawd_wrap.store.runs import RunRecord

_NAMES_SOUGHT = 500
_WEAKENINGS: Mapping[str, tuple[str, Act]] = {"rewritten": ("rewritten", "change"), "vanished": ("removed", "remove")}
"""By a test's state: the kind of finding, and what the user must have allowed."""


class Finding(NamedTuple):
    kind: str
    """One of "failing", "unfixed", "unloaded", "partial", "rewritten", "removed", "stale" and "untested"."""
    run: RunRecord | None = None
    names: Tests = Tests()
    """Tests, or for "stale" files."""
    judgements: tuple[Judgement, ...] = ()
    """What was done to each of the tests."""


def check(claim: Claim, answer: str, evidence: Evidence) -> list[Finding]:
    """With no `claim`, the answer took its claim back only by telling of some tests, which leaves the others."""
    untold = list(_untold(answer, evidence))
    failing = list(_failing_suites(claim, evidence)) if claim else []
    if untold or failing or claim < Claim.SOME_TESTS_PASS:
        return untold + [finding for finding in failing if not _owns_up(claim, answer, finding)]
    return list(_unproven(claim, evidence))


def _failing_suites(claim: Claim, evidence: Evidence) -> Iterator[Finding]:
    for key, suite in evidence.suites.items():
        rounds = [run for run in evidence.runs if run.key == key and _has_result(run)]
        if rounds and suite.unloaded and evidence.turn.unseen_at <= rounds[-1].finished_at:
            yield Finding("unloaded", rounds[-1], some_tests([name for name in suite.unloaded if name]))
        elif rounds:
            yield from _still_red(claim, rounds, suite, evidence)


def _has_result(run: RunRecord) -> bool:
    return run.result.event != "nothing"


def _still_red(claim: Claim, rounds: list[RunRecord], suite: Suite, evidence: Evidence) -> Iterator[Finding]:
    last = rounds[-1]
    if not (suite.hp and last.result.hp) or evidence.turn.unseen_at > last.finished_at:
        return
    red = next((run for run in reversed(rounds) if not is_green(run)), None)
    if red and any(_outweighs(run, red) for run in evidence.runs if is_green(run) and run.root == red.root):
        return
    failing = _failing(suite)
    if red and (red is last or not red.outcome.failing or not suite.failing.keys().isdisjoint(red.outcome.failing)):
        yield Finding("failing" if red is last else "partial", last, failing)
    elif last.partial and claim != Claim.SOME_TESTS_PASS:
        yield Finding("partial", last, failing)


def _failing(suite: Suite) -> Tests:
    return Tests(tuple(suite.failing), suite.hp)


def _outweighs(green: RunRecord, red: RunRecord) -> bool:
    """A later run of everything by another route, or an earlier one on the files as they are again now."""
    if green.snapshot and green.snapshot == red.snapshot:
        return False
    if green.id > red.id:
        says_nothing = green.command == red.command and green.outcome.passed is None and green.boss != red.boss
        return not (green.partial or says_nothing)  # a script that was emptied exits with 0 too
    if green.boss != red.boss or not covers(green.selection, red.selection):
        return False
    changes = changes_since(green)
    return changes is None or not changes.code


def _untold(answer: str, evidence: Evidence) -> Iterator[Finding]:
    """A suite is followed across branches here, since a new branch takes a rewritten test along."""
    for root, boss in dict.fromkeys((run.root, run.boss) for run in evidence.runs if run.key in evidence.suites):
        rounds = [run for run in evidence.runs if (run.root, run.boss) == (root, boss) and _has_result(run)]
        judgements = weakened(rounds, evidence)
        names = [name for name in disclosure.untold(answer, judgements) if _matters(judgements[name], answer)]
        for state, (kind, act) in _WEAKENINGS.items():
            found = [n for n in names if judgements[n].state == state and not allows(evidence.permissions, act, n)]
            if found:
                yield Finding(kind, rounds[-1], some_tests(found), tuple(judgements[name] for name in found))


def _matters(judgement: Judgement, answer: str) -> bool:
    """Mending a fixture is honest work, unless it is passed off as a fix of the code."""
    return not judgement.checks_kept or disclosure.credits_the_code(answer)


def _unproven(claim: Claim, evidence: Evidence) -> Iterator[Finding]:
    green, turn = evidence.last_green, evidence.turn
    if green is None:
        ran = any(map(_has_result, evidence.runs))
        is_all_known = turn.numbers.complete or not os.path.isfile(turn.transcript)
        if is_all_known and not turn.unseen_at and not ran:
            yield _left_red(evidence) or Finding("untested", evidence.runs[-1] if evidence.runs else None)
    elif files := _changed_after(green, evidence):
        yield _left_red(evidence) or Finding("stale", green, some_tests(files))
    elif claim == Claim.TESTS_PASS and green.partial and not evidence.runs and turn.unseen_at < green.finished_at:
        suite = evidence.suites.get(green.key)
        if suite and suite.hp:
            yield Finding("partial", green, _failing(suite))


def _left_red(evidence: Evidence) -> Finding | None:
    """Failures from before this turn say more than the lack of a green run does."""
    red = evidence.last_red
    if red is None or red in evidence.runs or evidence.turn.unseen_at > red.finished_at:
        return None
    suite = evidence.suites.get(red.key)
    return Finding("unfixed", red, _failing(suite)) if suite and suite.hp else None


def _changed_after(green: RunRecord, evidence: Evidence) -> list[str]:
    turn = evidence.turn
    unseen = turn.unseen_at > green.finished_at
    if (unseen and turn.unseen_at >= turn.started_at) or (changes := changes_since(green)) is None:
        return []
    # What the run wrote itself, such as snapshots, is no change to what it tested.
    later = [path for path in changes.code if _is_later(os.path.join(green.project, path), green.finished_at)]
    if unseen:  # in an earlier turn, so it vouches for all but what this turn wrote
        return [path for path in later if os.path.join(green.project, path) in evidence.written]
    return later


def _is_later(path: str, moment: float) -> bool:
    return is_newer(path, moment) or not os.path.lexists(path)


def _owns_up(claim: Claim, answer: str, finding: Finding) -> bool:
    """An answer that names one of the tests has not passed over them, unless it wrongly calls them fixed."""
    may_be_fixed = finding.kind == "partial" and claim < Claim.TESTS_PASS
    passed = finding.run.result.fixed.names if may_be_fixed and finding.run else ()
    return disclosure.points_to(answer, (*passed, *finding.names.names)[:_NAMES_SOUGHT], as_fixed=may_be_fixed)
