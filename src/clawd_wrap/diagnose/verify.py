"""Runs tests as they were when they failed against today's code."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.compare.suite import FailingTest, Seen
from clawd_wrap.diagnose.edits import with_tests_of
from clawd_wrap.diagnose.known_tests import current_suites
from clawd_wrap.diagnose.trial_process import exiting_on_signals
from clawd_wrap.diagnose.trial_results import Finding, failing
from clawd_wrap.diagnose.trials import Progress, Trials, UnknownError, run_to_replay, runs_of, tree_of_today
from clawd_wrap.ledger.rewrites import Unsettled, prove, refute, unsettled
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.store import Db, writing
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.testcode.paths import Role, role_of
from clawd_wrap.testcode.restoring import CannotSpliceError
from clawd_wrap.testcode.verdicts import judge
from clawd_wrap.testcode.versions import Change
from clawd_wrap.worktree.position import location_of
from clawd_wrap.worktree.scratch.copy import scratch_folder
from clawd_wrap.worktree.scratch.tree import Tree


class Claim(NamedTuple):
    """That a test which no longer fails was fixed."""

    key: SuiteKey
    test: FailingTest
    green: Seen | None
    """Where it passed. None if it vanished."""
    new_name: str | None = None
    is_flaky: bool = False


class Claims(NamedTuple):
    project: str
    claims: list[Claim]
    runs: dict[SuiteKey, list[RunRecord]]


class Verification(NamedTuple):
    proved: list[Claim]
    refuted: list[Claim]
    unknown: list[tuple[Claim, str]]
    """Each with the reason."""

    @property
    def verdict(self) -> Literal["proved", "refuted", "unknown"]:
        return "refuted" if self.refuted else "proved" if self.proved and not self.unknown else "unknown"


def claims_in(db: Db, project: str) -> Claims:
    """The rewritten tests, and all that vanished beside them. Without any, the tests that last stopped failing."""
    suites = current_suites(db, project)
    runs = {key: runs_of(db, project, key) for key in suites}
    claims = []
    for _, key, held in unsettled(db, project):
        claims += [Claim(key, one.test, held.passed, one.judgement.new_name) for one in held.rewrites]
        for run in (run for run in runs[key] if run.id == held.passed.run):
            refuted = [name for name in run.result.rewritten.names if name in suites[key].failing]
            claims += _claims_of(key, run, runs[key], [*run.result.vanished.names, *refuted])
    turns = [(key, run) for key in suites for run in runs[key] if _turned(run) and run.key == key]
    if turns and not claims:
        key, run = max(turns, key=lambda turn: turn[1].started_at)
        claims = _claims_of(key, run, runs[key], _turned(run))
    return Claims(project, [one._replace(is_flaky=one.test.name in suites[one.key].flaky) for one in claims], runs)


def _turned(run: RunRecord) -> tuple[str, ...]:
    return (*run.result.rewritten.names, *run.result.vanished.names, *run.result.fixed.names)


def _claims_of(key: SuiteKey, turn: RunRecord, runs: Sequence[RunRecord], names: Sequence[str]) -> list[Claim]:
    wanted, vanished, judgements = set(names), set(turn.result.vanished.names), dict(turn.result.judgements)
    claims = []
    for red in (run for run in runs if run.started_at < turn.started_at and not run.result.aside):
        for failure in (failure for failure in red.outcome.failures if failure.name in wanted):
            wanted.remove(name := failure.name)
            test = FailingTest(failure, frozenset([red.selection]), red.started_at, _seen(red))
            new_name = judgements[name].new_name if name in judgements else None
            claims.append(Claim(key, test, None if name in vanished else _seen(turn), new_name))
    return claims


def _seen(run: RunRecord) -> Seen:
    return Seen(run.started_at, run.snapshot, run.commit, run.id)


def verify(asked: Claims, progress: Progress) -> Verification:
    """Tests that failed and passed together share their three runs."""
    groups = defaultdict(list)
    for claim in asked.claims:
        groups[claim.key, claim.test.failed, claim.green].append(claim)
    found = Verification([], [], [])
    for (key, _, _), claims in groups.items():
        try:
            today = tree_of_today(location_of(asked.project))
            with exiting_on_signals(), scratch_folder() as folder:
                run = run_to_replay(asked.runs[key], claims[0].test.name)
                trials = Trials(folder, today, run, [claim.test.failure for claim in claims], progress)
                answers = _Experiment(claims, today, trials, run).answers()
        except BrokenPipeError:
            raise
        except (ClawdError, CannotSpliceError, OSError) as error:
            answers = [str(error)] * len(claims)
        for claim, answer in zip(claims, answers, strict=True):
            if isinstance(answer, str):
                found.unknown.append((claim, answer))
            else:
                (found.proved if answer else found.refuted).append(claim)
    return found


class _Experiment:
    def __init__(self, claims: Sequence[Claim], today: Tree, trials: Trials, run: RunRecord) -> None:
        self._claims, self._today, self._trials, self._boss = claims, today, trials, run.boss
        self._root = os.path.relpath(run.root, run.project).removesuffix(".")
        self._tests = [claim.test.failure for claim in claims]
        self._red_tree = self._load(claims[0].test.failed, "failed")
        self._whole = False

    def answers(self) -> list[bool | str]:
        """For each claim, whether it holds, or why that is unknown."""
        tree = with_tests_of(self._red_tree, self._today, self._root)
        red = self._red_control()
        doubts = {claim.test.name: "it is flaky, so one run proves nothing" for claim in self._claims if claim.is_flaky}
        doubts |= self._red_doubts(red)
        doubts |= self._green_doubts() if len(doubts) < len(self._tests) else {}
        if len(doubts) == len(self._tests):
            return [doubts[test.name] for test in self._tests]
        is_the_same = tree.digest == self._red_tree.digest
        found = red if is_the_same else self._run(tree, "the old tests on today's code")
        doubts |= {name: why for name, why in self._tailoring(tree).items() if found[name].state == "passes"}
        return [doubts.get(test.name) or _answer(found[test.name]) for test in self._tests]

    def _red_control(self) -> dict[str, Finding]:
        found = self._run(self._red_tree, "control, as it last failed")
        if any(each.state != "fails" for each in found.values()) and self._trials.can_widen:
            self._whole = True
            found = self._run(self._red_tree, "control, as it last failed, with the other tests")
        return found

    def _red_doubts(self, found: dict[str, Finding]) -> dict[str, str]:
        odd = {test.name: found[test.name] for test in self._tests if not found[test.name].is_like(failing(test))}
        return {name: self._doubt("failed", each) for name, each in odd.items()}

    def _green_doubts(self) -> dict[str, str]:
        if (green := self._claims[0].green) is None:
            return {}
        tests = [claim.test.failure._replace(name=claim.new_name or claim.test.name) for claim in self._claims]
        was_renamed = tests != self._tests
        found = self._trials.run(
            self._load(green, "passed"), tests, "control, as it passed", whole=self._whole or was_renamed
        )
        fine = ("passes", "is absent") if was_renamed else ("passes",)
        pairs = ((old.name, found[new.name]) for old, new in zip(self._tests, tests, strict=True))
        return {name: self._doubt("passed", each) for name, each in pairs if each.state not in fine}

    def _doubt(self, did: str, found: Finding) -> str:
        does = "fails in another way" if (did, found.state) == ("failed", "fails") else found.told
        return f"in a scratch copy of the files on which it {did}, it {does}{self._trials.left_out}"

    def _tailoring(self, tree: Tree) -> dict[str, str]:
        """Code that knows the test passes the old test too. With the tests put back, only that is still "rewritten"."""
        change = Change(self._red_tree, tree, self._red_tree.differences(tree))
        return {
            name: f"it passes, but {verdict.reason} ({verdict.lines[0].path}:{verdict.lines[0].number})"
            for name, verdict in judge(change, self._tests, Outcome(self._boss), self._root).items()
            if verdict.state == "rewritten" and verdict.lines and not verdict.checks_kept
            if role_of(verdict.lines[0].path, self._root) is Role.SUBJECT
        }

    def _run(self, tree: Tree, label: str) -> dict[str, Finding]:
        return self._trials.run(tree, self._tests, label, whole=self._whole)

    def _load(self, seen: Seen, did: str) -> Tree:
        try:
            return Tree.load(self._today.location, seen.snapshot or "")
        except OSError as error:
            raise UnknownError(f"the files on which it {did} are not kept") from error


def _answer(found: Finding) -> bool | str:
    return found.state == "passes" if found.state in ("passes", "fails") else f"on today's code it {found.told}"


class Settlement(NamedTuple):
    xp: int = 0
    ko: bool = False
    hp: int = 0
    """Of the bosses that are back."""


def settle(project: str, found: Verification) -> Settlement:
    """Enters what was found in the ledger: pays what was held back, or brings the boss back."""
    if not (found.proved or found.refuted):
        return Settlement()
    now, hp = time.time(), 0
    with writing() as db:
        paid = [prove(db, tests, now) for tests in unsettled(db, project) if _is_proved(tests, found)]
        for key in dict.fromkeys(claim.key for claim in found.refuted):
            hp += refute(db, key, [claim.test for claim in found.refuted if claim.key == key], now)
    return Settlement(sum(each.xp for each in paid), any(each.event == "ko" for each in paid), hp)


def _is_proved(tests: Unsettled, found: Verification) -> bool:
    """A K.O. also needs the suite's other tests, such as one that was deleted in the same run."""
    _, key, held = tests
    proved = {claim.test.name for claim in found.proved if (claim.key, claim.green) == (key, held.passed)}
    is_in_doubt = any(claim.key == key for claim in (*found.refuted, *(claim for claim, _ in found.unknown)))
    return proved.issuperset(each.test.name for each in held.rewrites) and not (held.ko and is_in_doubt)
