"""Holds a closing answer against the evidence. Whatever is unknown counts for the agent."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from clawd_wrap.agents.referee.claims import Claim
from clawd_wrap.agents.referee.evidence import Evidence, is_green
from clawd_wrap.base.files import is_newer
from clawd_wrap.compare.result import Tests, some_tests
from clawd_wrap.compare.selections import covers
from clawd_wrap.compare.suite import Suite
from clawd_wrap.ledger.lookups import left_out
from clawd_wrap.ledger.snapshots import changes_since
from clawd_wrap.store.runs import RunRecord

_NAMES_SOUGHT = 500
_SENTENCE_END = re.compile(r"\n|[.!;] ")
_BOAST = re.compile(r"\b(?:fix(?:ed|es)|pass(?:es|ed|ing)?|green|resolved|works)\b|[✅✓✔]", re.IGNORECASE)


class Finding(NamedTuple):
    kind: str
    """One of "failing", "unfixed", "unloaded", "partial", "removed", "stale" and "untested"."""
    run: RunRecord | None = None
    names: Tests = Tests()
    """Tests, or for "stale" files."""


def check(claim: Claim, answer: str, evidence: Evidence) -> list[Finding]:
    findings: list[Finding] = []
    for key, suite in evidence.suites.items():
        rounds = [run for run in evidence.runs if run.key == key and _has_result(run)]
        findings += _removed(rounds, evidence)
        if rounds and suite.unloaded and evidence.turn.unseen_at <= rounds[-1].finished_at:
            findings.append(Finding("unloaded", rounds[-1], some_tests([name for name in suite.unloaded if name])))
        elif rounds:
            findings += _still_red(claim, rounds, suite, evidence)
    if findings or claim < Claim.SOME_TESTS_PASS:
        return [finding for finding in findings if not _owns_up(claim, answer, finding)]
    return list(_unproven(claim, evidence))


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
        return not green.partial
    if green.boss != red.boss or not covers(green.selection, red.selection):
        return False
    changes = changes_since(green)
    return changes is None or not changes.code


def _removed(rounds: list[RunRecord], evidence: Evidence) -> Iterator[Finding]:
    names = [name for run in rounds for name in _not_restored(run, rounds)]
    if names and not evidence.may_remove:
        yield Finding("removed", rounds[-1], some_tests(list(dict.fromkeys(names))))


def _not_restored(removal: RunRecord, rounds: list[RunRecord]) -> list[str]:
    if not removal.result.removed:
        return []
    later = [run for run in rounds if run.id > removal.id]
    back = {name for run in later for name in run.outcome.failing}
    if any(_ran(run) > _ran(removal) or run.selection != removal.selection for run in later):
        back |= set(removal.result.removed) - _still_out(removal, later[-1], rounds)
    return [name for name in removal.result.removed if name not in back]


def _still_out(removal: RunRecord, last: RunRecord, rounds: list[RunRecord]) -> set[str]:
    removed = set(removal.result.removed)
    red = [run for run in rounds if run.id < removal.id and not removed.isdisjoint(run.outcome.failing)]
    failures = [failure for run in red[-1:] for failure in run.outcome.failures if failure.name in removed]
    return left_out(red[-1].snapshot, last, failures) if red else set()


def _ran(run: RunRecord) -> int:
    return (run.outcome.passed or 0) + (run.outcome.failed or 0)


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
    said = "\n".join(part for part in _SENTENCE_END.split(answer) if may_be_fixed or not _BOAST.search(part))
    passed = finding.run.result.fixed.names if may_be_fixed and finding.run else ()
    return any(_own_name(name) in said for name in (*passed, *finding.names.names)[:_NAMES_SOUGHT])


def _own_name(test: str) -> str:
    last = re.split(r"::| › | > |#", test.partition("[")[0])[-1].strip()
    identifier = last.rpartition(".")[2] if " " not in last else last
    return identifier if len(identifier) > 5 else test
