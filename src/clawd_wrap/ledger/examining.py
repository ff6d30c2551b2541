"""Looks up what the files and git say about runs. That can be slow, so it is done before the write transaction."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.compare.suite import Round
from clawd_wrap.ledger.places import Place, locate, rebase_outcome, rebase_selection
from clawd_wrap.ledger.reports import without_reports
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.sources import sightings
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.store import StoreError, reading, suites
from clawd_wrap.store.suites import StoredSuite, SuiteKey
from clawd_wrap.worktree.branches import Position, Shift, position_of, shift_between

_STORE_PATIENCE = 1


class Case(NamedTuple):
    """A run with all that the ledger needs to judge it."""

    run: Run
    """Rebased onto its suite's root."""
    place: Place
    played: Round
    position: Position = Position()
    last_position: Position = Position()
    shift: Shift = Shift()
    """Between those two."""

    @property
    def key(self) -> SuiteKey:
        return SuiteKey(self.place.project, self.run.outcome.boss or "", self.place.root)

    def shift_since(self, stored: StoredSuite) -> Shift:
        """Asks git again only if a run was recorded meanwhile, and from yet another position."""
        if _position_in(stored) == self.last_position:
            return self.shift
        return shift_between(self.place.project, _position_in(stored), self.position)


def examine(runs: Iterable[Run]) -> list[Case]:
    """Leaves out what was no test run."""
    cases = [placed(run) for run in runs if run.outcome.boss is not None and run.outcome.verdict is not None]
    met: defaultdict[SuiteKey, list[Failure]] = defaultdict(list)
    for case in cases:
        met[case.key] += case.run.outcome.failures
    return [_looked_up(case, met[case.key]) if case.played.decides else case for case in cases]


def placed(run: Run) -> Case:
    """The case before anything is looked up."""
    run = run.masked()
    place = locate(os.path.join(run.cwd, run.folder), run.outcome.boss or "")
    run = run._replace(outcome=rebase_outcome(run.outcome, place), selection=rebase_selection(run.selection, place))
    outcome = run.outcome._replace(verdict="crashed") if run.interrupted else run.outcome
    tree = run.tree and without_reports(run.tree)
    return Case(run, place, Round(outcome, run.selection, _command_from_root(run, place), tree, rematch=run.rematch))


def _looked_up(case: Case, failures: list[Failure]) -> Case:
    stored, project = _stored(case.key), case.place.project
    known = (test.failure for test in stored.suite.failing.values())
    played = case.played._replace(in_source=sightings(case.place.root, (*known, *failures)))
    before, now = _position_in(stored), position_of(project)
    return case._replace(played=played, position=now, last_position=before, shift=shift_between(project, before, now))


def _stored(key: SuiteKey) -> StoredSuite:
    try:
        with reading(patience=_STORE_PATIENCE) as db:
            return suites.load(db, key)
    except StoreError:  # the write that follows mends the store, or says what is wrong with it
        return StoredSuite()


def _position_in(stored: StoredSuite) -> Position:
    return Position(stored.branch, stored.head, stored.stash)


def _command_from_root(run: Run, place: Place) -> str:
    """The command as advice for later, when the user may be somewhere else."""
    folder = os.path.relpath(os.path.realpath(run.cwd), place.root)
    return run.command if folder == "." or folder.startswith("..") else f"{run.command} (in {folder})"
