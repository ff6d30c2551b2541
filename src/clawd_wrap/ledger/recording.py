"""Enters runs in the ledger: the fight, the pet's pay and the record, in one transaction."""

from collections.abc import Iterable

from clawd_wrap.compare.result import Result
from clawd_wrap.game.fight import effect_of
from clawd_wrap.ledger.duplicates import is_new
from clawd_wrap.ledger.entries import Entry
from clawd_wrap.ledger.payments import note_payment
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.snapshots import note_run_time
from clawd_wrap.pet.feeding import feed
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.pruning import prune
from clawd_wrap.store.runs import RunRecord


def enter(db: Db, entries: Iterable[Entry]) -> list[RunRecord]:
    """The new records: none for a run that was counted before."""
    return [_enter(db, entry) for entry in entries if is_new(db, entry.run, entry.key.boss, entry.place.project)]


def unrecorded(run: Run) -> RunRecord:
    """What can be said of a run without the store. Its id is 0."""
    return Entry(run).record(Result())


def _enter(db: Db, entry: Entry) -> RunRecord:
    project, now = entry.place.project, entry.run.finished_at
    decision = entry.decision(db)
    commits = entry.commits.pay(db) if entry.commits else []
    meal = feed(db, project, [*commits, effect_of(decision.result)], now)
    record = entry.record(decision.result)._replace(
        new_level=meal.new_level, hatched=meal.hatched, commits_paid=len(commits)
    )
    runs.bring_back_future(db, record.repository, record.started_at)
    record = runs.add(db, record)
    if decision.stored:
        suites.save(db, entry.key, decision.stored, record.id)
    if decision.paid:
        note_payment(db, entry.key, project, decision.paid, decision.seen)
    note_run_time(db, record)
    if not load_settings().problems:
        prune(db, record.id, now)
    return record
