"""Works out what runs change. That reads files and asks git, so it is done before the write transaction."""

import functools
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.compare import advice
from clawd_wrap.compare.changes import compare, is_superseded, note_origins
from clawd_wrap.compare.evidence import SuiteRun
from clawd_wrap.compare.result import Result
from clawd_wrap.compare.suite import THIS_RUN, FailingTest, Seen, Suite
from clawd_wrap.game.fight import play
from clawd_wrap.ledger import payments
from clawd_wrap.ledger.branches import Branches
from clawd_wrap.ledger.causes import with_lasting_causes
from clawd_wrap.ledger.commands import is_shifting
from clawd_wrap.ledger.logs import save_reports
from clawd_wrap.ledger.lookups import CodeLookups
from clawd_wrap.ledger.places import locate, rebase_outcome, rebase_selection
from clawd_wrap.ledger.rewrites import with_originals_back
from clawd_wrap.ledger.run import Run
from clawd_wrap.pet.commits import RecentCommits
from clawd_wrap.sdk.outcome import Outcome, Verdict
from clawd_wrap.store import Db, StoreRebuiltError, keys, reading, suites
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.store.suites import StoredSuite
from clawd_wrap.testcode.paths import Role, role_of
from clawd_wrap.worktree.ancestry import branch_tips
from clawd_wrap.worktree.position import position_at
from clawd_wrap.worktree.rebase import paths_to_come
from clawd_wrap.worktree.stash import is_all_stashed

_STORE_PATIENCE = 3
_TIPS_KEPT = 500
_DOWNLOAD_SECONDS = 5
"""Logs that were saved together have no order."""


class Decision(NamedTuple):
    result: Result
    stored: StoredSuite | None = None
    """None if the suite stays as it is."""
    paid: tuple[FailingTest, ...] = ()
    seen: Seen = Seen()


def prepare(runs: Iterable[Run], patience: float = _STORE_PATIENCE) -> "list[Entry]":
    """Leaves out what was no test run. Raises StoreError if the store cannot be read."""
    entries = [Entry(run) for run in runs if run.outcome.boss is not None and run.outcome.verdict is not None]
    for entry in entries:
        try:
            entry.prepare(patience)
        except StoreRebuiltError:
            entry.prepare(patience)
    return entries


class Entry:
    """A run on its way into the ledger."""

    def __init__(self, run: Run) -> None:
        self.place = place = locate(os.path.join(run.cwd, run.folder), run.outcome.boss or "")
        if run.position and run.position.location != place.location:  # the tests ran in another project
            run = run._replace(position=None, snapshot=None, tips=None)
        self.position = run.position or position_at(place.location)
        self.key = keys.key_at(self.position, run.outcome.boss or "", place.root)
        typed, run = run.command, run.masked()
        self.run = run._replace(
            outcome=rebase_outcome(_with_gate_apart(run), place), selection=rebase_selection(run.selection, place)
        )
        # It masks the lines of rewritten tests, so it must know the secrets of the command.
        self._lookups = CodeLookups(self.run._replace(command=typed), place)
        self.commits: RecentCommits | None = None

    def prepare(self, patience: float) -> None:
        run, key = self.run, self.key
        save_reports(run.log, [*run.outcome.failures, *run.outcome.unloaded])
        self.run = run._replace(outcome=with_lasting_causes(run, self.place))
        with reading(patience=patience) as db:
            self._stamp, own = suites.stamp(db, key), suites.load(db, key)
            known, self._payments = keys.summaries(db, key.repository), payments.payments_for(db, key)
        self._branches = Branches(key, self.position, run.snapshot, known)
        self._decision = self._decide(self._branches.starting_point(own if self._stamp else None))
        self.commits = None if run.source == "scan" else RecentCommits(self.position.location, patience)

    def decision(self, db: Db) -> Decision:
        """Worked out anew only if another run was recorded meanwhile."""
        if suites.stamp(db, self.key) == self._stamp:
            return self._decision
        self._payments = payments.payments_for(db, self.key)
        return self._decide(suites.load(db, self.key))

    def record(self, result: Result) -> RunRecord:
        run, position = self.run, self.position
        shared = {name: value for name, value in run._asdict().items() if name in RunRecord._fields}
        is_log = run.source == "scan"
        return RunRecord(self.place.project, self.place.root, result=result, **shared)._replace(
            started_at=run.finished_at if is_log and result.aside != "older" else run.start,
            repository=position.location.repository,
            branch=position.branch,
            detached=position.detached,
            commit=None if is_log else position.commit,
        )

    def _decide(self, stored: StoredSuite) -> Decision:
        suite, run = stored.suite, self._as_compared(stored.suite)
        unchanged = Result(hp=suite.hp, max_hp=stored.fight.peak, unloaded=tuple(suite.unloaded))
        if not run.has_result:
            # Outside git, this is how the folders below are known to belong to the project.
            return Decision(unchanged, None if self.key.branch or self._stamp else self._updated(stored))
        if aside := self._reason_to_set_aside(stored, run):
            noted = note_origins(suite, run, self._lookups) if aside == "stashed" and suite.failing else None
            return Decision(unchanged._replace(aside=aside), noted and stored._replace(suite=noted))
        return self._count(stored, run)

    def _as_compared(self, suite: Suite) -> SuiteRun:
        run, outcome, is_log = self.run, self.run.outcome, self.run.source == "scan"
        if run.interrupted:
            outcome = _only_failures(outcome)
        has_no_order = is_log or suite.latest.at > time.time() + 1  # the clock went back
        at = max(run.start, suite.latest.at) if has_no_order else run.start
        return SuiteRun(
            outcome,
            run.selection,
            " ".join([*run.narrowed_by, run.command]),
            Seen(at, run.snapshot, None if is_log else self.position.commit, THIS_RUN),
            os.path.relpath(os.path.realpath(run.cwd), self.place.project),
            is_shifting(self.key.boss, run.selection),
            self.position.rebasing,
            tuple(assignment.partition("=")[0] for assignment in run.narrowed_by),
            bool(suite.failing) and self._code_to_come,
        )

    def _reason_to_set_aside(self, stored: StoredSuite, run: SuiteRun) -> str:
        if self.run.aside or self.position.bisecting:
            return self.run.aside or "elsewhere"
        known_at = stored.suite.latest.at - (_DOWNLOAD_SECONDS if stored.from_log else 0)
        if (self.run.source == "scan" and self.run.start < known_at <= time.time()) or is_superseded(stored.suite, run):
            return "older"
        return "stashed" if self._branches.is_stashed(stored.suite) else ""

    def _count(self, stored: StoredSuite, run: SuiteRun) -> Decision:
        stored = with_originals_back(stored, run, self._lookups, self.run.finished_at)
        before = stored.suite
        after, result = compare(before, run, self._lookups)
        fixed = [before.failing[name] for name in result.fixed.names]
        payable = self._payable(fixed, stored, run.seen) if stored.fight.is_out(self.run.finished_at) else fixed
        result = result._replace(paid_before=len(fixed) - len(payable))
        fight, result = play(stored.fight, before, run, result, self.run.finished_at)
        if run.clean and result.hp and not run.rebasing:
            command, count = advice.to_clear(after, run)
            result = result._replace(finish_with=command, finishes=count)
        elif run.clean and result.event == "down" and not result.unloaded:
            result = result._replace(finish_with=advice.to_cover(after, run, fight.wanted))
        updated = stored._replace(suite=self._with_inherited(after, result), fight=fight)
        updated = updated._replace(session=self.run.session or stored.session)
        updated = self._updated(updated) if after.latest == run.seen else updated
        return Decision(result, updated, tuple(payable) if result.fight is not None else (), run.seen)

    def _payable(self, fixed: list[FailingTest], stored: StoredSuite, seen: Seen) -> list[FailingTest]:
        if not fixed:
            return []
        location, known = self.position.location, stored.tips
        paid = payments.paid_on_other_branches(self._payments, self.key, location, fixed, seen.snapshot)
        if known is not None:
            moved = {name: tip for name, tip in (self._tips or {}).items() if known.get(name) != tip}
            paid |= payments.left_with_another_branch(location, fixed, seen, moved)
        return [test for test in fixed if not test.paid and test.name not in paid]

    def _with_inherited(self, suite: Suite, result: Result) -> Suite:
        arrived = (*result.broke.names, *result.new.names, *result.revealed.names)
        inherited = self._failing_on_base.intersection(arrived) if arrived else set()
        if result.revealed and self._is_without_edits:
            inherited = {*inherited, *result.revealed.names}
        marked = {name: suite.failing[name]._replace(origin="inherited") for name in inherited}
        return suite._replace(failing={**suite.failing, **marked}) if marked else suite

    def _updated(self, stored: StoredSuite) -> StoredSuite:
        is_red = stored.suite.hp or stored.fight.peak or stored.suite.unloaded
        return stored._replace(
            project=self.place.project,
            has_manifest=self.place.has_manifest,
            head=self.position.commit,
            tips=self._tips if is_red else None,
            from_log=self.run.source == "scan",
        )

    @functools.cached_property
    def _failing_on_base(self) -> set[str]:
        return self._branches.failing_on_base()

    @functools.cached_property
    def _is_without_edits(self) -> bool:
        return self.run.snapshot is not None and is_all_stashed(self.position, self.run.snapshot)

    @functools.cached_property
    def _code_to_come(self) -> bool:
        paths = paths_to_come(self.position, self.run.snapshot)
        return any(role_of(path, self.key.root.removesuffix(".")) is Role.SUBJECT for path in paths)

    @functools.cached_property
    def _tips(self) -> dict[str, str] | None:
        tips = (self.run.tips or branch_tips(self.place.project)) if self.position.commit else None
        return tips if tips and len(tips) <= _TIPS_KEPT else None


def _with_gate_apart(run: Run) -> Outcome:
    """A run whose tests all passed before a check of the whole failed is no crash, and no pass."""
    outcome = run.outcome
    if outcome.gated and outcome.verdict == "crashed" and outcome.passed != 0 and not run.interrupted:
        return outcome._replace(verdict="failed", failed=0, complete=True)
    return outcome


def _only_failures(outcome: Outcome) -> Outcome:
    """What an interrupted run tells."""
    verdict: Verdict = "failed" if outcome.failures else "crashed"
    return Outcome(outcome.boss, verdict, len(outcome.failures), failures=outcome.failures, complete=False)
