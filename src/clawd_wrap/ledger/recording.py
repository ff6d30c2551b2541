"""Enters runs in the ledger: the fight, the pet's pay and the record, in one transaction."""

from collections.abc import Iterable

from clawd_wrap.compare.nesting import are_nested, twins
from clawd_wrap.compare.result import Result
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.game.fight import effect_of, fight, payable
from clawd_wrap.ledger.examining import Case, placed
from clawd_wrap.ledger.once import is_new
from clawd_wrap.ledger.reports import note_run_time
from clawd_wrap.ledger.run import Run
from clawd_wrap.pet.feeding import feed
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.pruning import prune
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.store.suites import StoredSuite, SuiteKey


def enter(db: Db, cases: Iterable[Case]) -> list[RunRecord]:
    """The new entries: none for a run that was counted before."""
    return [_enter(db, case) for case in cases if is_new(db, case.run, case.key)]


def unrecorded(run: Run) -> RunRecord:
    """What can be said of a run without the store. Its id is 0."""
    return _entry(placed(run), Result())


def _enter(db: Db, case: Case) -> RunRecord:
    project, now = case.place.project, case.run.finished_at
    result = _fight(db, case)
    meal = feed(db, project, [effect_of(result)], now)
    entry = runs.add(db, _entry(case, result)._replace(new_level=meal.new_level, hatched=meal.hatched))
    note_run_time(db, entry)
    if not load_settings().problems:
        prune(db, entry.id, now)
    return entry


def _entry(case: Case, result: Result) -> RunRecord:
    shared = {name: value for name, value in case.run._asdict().items() if name in RunRecord._fields}
    return RunRecord(case.place.project, case.place.root, result=result, **shared)


def _fight(db: Db, case: Case) -> Result:
    stored = suites.load(db, case.key)
    unchanged = Result(hp=stored.suite.hp, max_hp=stored.suite.peak)
    if not case.played.decides:
        suites.save(db, case.key, stored._replace(has_manifest=case.place.has_manifest))
        return unchanged
    shift = case.shift_since(stored)
    if shift.stashed:
        return unchanged._replace(stashed=True)
    suite, result = fight(stored.suite, case.played._replace(afresh=shift.switched), case.run.finished_at)
    session = case.run.session or stored.session
    suites.save(db, case.key, StoredSuite(suite, case.place.has_manifest, session, *case.position))
    if result.xp:
        _mark_paid(db, case.key, [stored.suite.failing[name] for name in payable(stored.suite, result)])
    return result


def _mark_paid(db: Db, key: SuiteKey, fixed: list[FailingTest]) -> None:
    """Tells the suites above and below this one, whose bosses may hold the same tests."""
    for other in suites.failing_under(db, key.boss):
        if are_nested(key.root, other.root):
            stored = suites.load(db, other)
            if same := twins(key.root, fixed, other.root, stored.suite.failing.values()):
                suites.save(db, other, stored._replace(suite=stored.suite._replace(paid=stored.suite.paid | same)))
