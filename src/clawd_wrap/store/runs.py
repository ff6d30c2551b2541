"""The record of every run."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from clawd_wrap.compare.result import TEST_LISTS, Result, Tests
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store import names
from clawd_wrap.store.documents import Db, storable
from clawd_wrap.store.keys import SuiteKey, key_at
from clawd_wrap.store.packing import (
    decode_failure,
    decode_judgement,
    decode_outcome,
    decode_selection,
    encode_outcome,
    pack,
    unpack,
)
from clawd_wrap.worktree.position import Location, Position

CAUSES_KEPT = 200
"""Of one run's failures, and of its judgements. Its suite has the cause of every test that still fails."""

_NEWEST_FIRST = "ORDER BY started_at DESC, id DESC"


class Variables(NamedTuple):
    """A run's environment. Private: never shown or exported."""

    plain: dict[str, str]
    digests: dict[str, str]
    """Of the values that may be secrets."""


class RunRecord(NamedTuple):
    project: str
    """The work tree."""
    root: str
    outcome: Outcome
    """Rebased onto `root`. The names of passed and skipped tests are not kept."""
    result: Result
    selection: Selection
    command: str
    """With its secrets masked. Only this is shown: `argv` is private."""
    argv: tuple[str, ...]
    """Empty unless clawd itself ran the command: nothing from a log or an import is ever replayed."""
    cwd: str
    source: str
    """One of "wrapper", "hook", "scan" and "import"."""
    finished_at: float
    duration: float | None = None
    session: str | None = None
    interrupted: bool = False
    log: str | None = None
    new_level: int | None = None
    hatched: bool = False
    id: int = 0
    variables: Variables | None = None
    started_at: float = 0
    """Of two runs, the one that started later is the newer."""
    repository: str = ""
    branch: str | None = None
    detached: bool = False
    commit: str | None = None
    snapshot: str | None = None
    commits_paid: int = 0
    """How many new commits it found in the work tree."""

    @property
    def boss(self) -> str:
        return self.outcome.boss or ""

    @property
    def ending(self) -> str:
        """The verdict as people are told it."""
        if self.outcome.unloaded and self.outcome.verdict != "failed" and not self.interrupted:
            return "no load"
        return "stopped" if self.interrupted else "gated" if self.is_gated else self.outcome.verdict or ""

    @property
    def is_gated(self) -> bool:
        """Every test passed, but the command failed on coverage or the like."""
        return self.outcome.gated and self.outcome.verdict == "failed" and not self.outcome.failed

    @property
    def partial(self) -> bool:
        return bool(self.selection.paths or self.selection.filters)

    @property
    def location(self) -> Location:
        return Location(self.repository, self.project)

    @property
    def key(self) -> SuiteKey:
        return key_at(Position(self.location, self.branch, detached=self.detached), self.boss, self.root)


def add(db: Db, run: RunRecord) -> RunRecord:
    """Under its own id, if it has one."""
    repository, (fields, tests, own) = storable(run.repository), encode(run)
    texts = (repository, storable(run.project), storable(run.boss), run.session and storable(run.session))
    facts = (run.started_at, run.finished_at, run.outcome.verdict, run.result.event, run.commit, run.snapshot)
    body = json.dumps(fields)
    insert = "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, '')"
    number = db.execute(insert, (run.id or None, *texts, *facts, body)).lastrowid or 0
    ids, size = names.ids_for(db, repository, own, number)
    packed = pack([tests, ids])
    db.execute("UPDATE runs SET size = ?, packed = ? WHERE id = ?", (size + len(body) + len(packed), packed, number))
    return run._replace(id=number)


def add_pay(db: Db, run_id: int | None, pay: Result) -> None:
    """A run's rewritten tests were proved to be fixes."""
    if run := by_id(db, run_id):
        result = run.result._replace(event="ko" if pay.event == "ko" else run.result.event, xp=run.result.xp + pay.xp)
        body = json.dumps(encode(run._replace(result=result))[0])
        db.execute("UPDATE runs SET event = ?, body = ? WHERE id = ?", (result.event, body, run.id))


def bring_back_future(db: Db, repository: str, moment: float) -> None:
    """After the clock went back, runs that seem yet to come would stay the newest."""
    update = "UPDATE runs SET started_at = ? WHERE repository = ? AND started_at > ?"
    db.execute(update, (moment, storable(repository), max(time.time(), moment) + 1))


def by_id(db: Db, run_id: int | None) -> RunRecord | None:
    return next(_records(db, "WHERE id = ?", run_id), None)


def latest(db: Db, project: str, limit: int = -1) -> Iterator[RunRecord]:
    """The runs of one work tree, newest first, decoded as they are asked for."""
    return _records(db, f"WHERE project = ? {_NEWEST_FIRST} LIMIT ?", storable(project), limit)


def in_repository(db: Db, repository: str, limit: int = -1) -> Iterator[RunRecord]:
    """The same for all of its work trees."""
    return _records(db, f"WHERE repository = ? {_NEWEST_FIRST} LIMIT ?", storable(repository), limit)


def on_commit(db: Db, key: SuiteKey, commit: str) -> Iterator[RunRecord]:
    clause = f"WHERE repository = ? AND boss = ? AND head = ? AND event != 'nothing' {_NEWEST_FIRST}"
    return _records(db, clause, storable(key.repository), storable(key.boss), commit)


def tested_commits(db: Db, key: SuiteKey) -> set[str]:
    query = "SELECT head FROM runs WHERE repository = ? AND boss = ? AND head NOTNULL AND event != 'nothing'"
    return {commit for (commit,) in db.execute(query, (storable(key.repository), storable(key.boss)))}


def snapshots_since(db: Db, repository: str, moment: float, limit: int) -> set[str]:
    query = f"SELECT snapshot FROM runs WHERE repository = ? AND started_at >= ? {_NEWEST_FIRST} LIMIT ?"
    return {snapshot for (snapshot,) in db.execute(query, (storable(repository), moment, limit)) if snapshot}


def repositories(db: Db) -> set[str]:
    """As they are spelt on disk."""
    firsts = "SELECT body FROM runs WHERE id IN (SELECT max(id) FROM runs GROUP BY repository)"
    of_suites = db.execute("SELECT DISTINCT repository FROM suites")
    return {json.loads(body)["repository"] for (body,) in db.execute(firsts)} | {name for (name,) in of_suites}


def in_session(db: Db, session: str, after_id: int = 0) -> list[RunRecord]:
    """An agent's runs, oldest first."""
    return list(_records(db, "WHERE session = ? AND id > ? ORDER BY id", storable(session), after_id))


def every(db: Db) -> Iterator[RunRecord]:
    return _records(db, _NEWEST_FIRST)


def count(db: Db) -> int:
    return int(db.execute("SELECT count(*) FROM runs").fetchone()[0])


def _records(db: Db, clause: str, *arguments: object) -> Iterator[RunRecord]:
    known: dict[int, str] = {}
    for number, body, packed in db.execute(f"SELECT id, body, packed FROM runs {clause}", arguments):
        tests, ids = unpack(packed)
        yield decode(json.loads(body), tests, names.names_for(db, ids, known))._replace(id=number)


def encode(run: RunRecord) -> tuple[dict[str, Any], dict[str, Any], list[str]]:
    """Its small fields, its lists of tests, and the names that those give by their places."""
    places: dict[str, int] = {}

    def placed(own: Iterable[str]) -> list[int]:
        return [places.setdefault(name, len(places)) for name in own]

    outcome, result = run.outcome, run.result
    tests: dict[str, Any] = {
        "failing": placed(outcome.failing),
        "details": [each[1 : None if number < CAUSES_KEPT else -1] for number, each in enumerate(outcome.failures)],
        "unloaded": outcome.unloaded[:CAUSES_KEPT],
        "retried": placed(outcome.retried),
        "renamed": [placed(pair) for pair in result.renamed],
        "judgements": [[*placed([name]), judgement] for name, judgement in result.judgements[:CAUSES_KEPT]],
        "flaky": placed(result.flaky),
        "removed": placed(result.removed),
    }
    tests |= {name: [placed(getattr(result, name).names), getattr(result, name).total] for name in TEST_LISTS}
    bare = Outcome(*outcome[:5], complete=outcome.complete, exit=outcome.exit, tests_run=outcome.tests_run)
    bare = bare._replace(narrowed=outcome.narrowed, roots=outcome.roots, gated=outcome.gated)
    small = {name: value for name, value in result._asdict().items() if name == "unloaded" or name not in tests}
    return run._asdict() | {"outcome": encode_outcome(bare), "result": small}, tests, list(places)


def decode(fields: dict[str, Any], tests: dict[str, Any], own: Sequence[str]) -> RunRecord:
    def named(places: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(own.__getitem__, places))

    failures = zip(named(tests["failing"]), tests["details"], strict=True)
    outcome = decode_outcome(fields["outcome"])._replace(
        failures=tuple(decode_failure([name, *details]) for name, details in failures),
        unloaded=tuple(map(decode_failure, tests["unloaded"])),
        retried=named(tests["retried"]),
    )
    lists: dict[str, Any] = {name: Tests(named(tests[name][0]), tests[name][1]) for name in TEST_LISTS}
    result = Result(**fields["result"], **lists)._replace(
        renamed=tuple((own[old], own[new]) for old, new in tests["renamed"]),
        judgements=tuple((own[place], decode_judgement(judgement)) for place, judgement in tests["judgements"]),
        flaky=named(tests["flaky"]),
        removed=named(tests["removed"]),
        unloaded=tuple(fields["result"]["unloaded"]),
    )
    return RunRecord(**fields)._replace(
        outcome=outcome,
        result=result,
        selection=decode_selection(fields["selection"]),
        argv=tuple(fields["argv"]),
        variables=Variables(*fields["variables"]) if fields["variables"] else None,
    )


def outlines_up_to(db: Db, last: RunRecord, since: float) -> Iterator[RunRecord]:
    """`last` and the earlier runs of its runner in its repository that ended `since` a time, newest first."""
    clause = "repository = ? AND boss = ? AND id <= ? AND finished_at >= ?"
    return _outlines(db, clause, storable(last.repository), storable(last.boss), last.id, min(since, last.finished_at))


def last_knockout(db: Db, project: str) -> RunRecord | None:
    return next(_outlines(db, "project = ? AND event = 'ko'", storable(project)), None)


def _outlines(db: Db, clause: str, *arguments: object) -> Iterator[RunRecord]:
    """Runs without their lists of tests, which are slow to unpack when thousands fail."""
    query = f"SELECT id, body FROM runs WHERE {clause} ORDER BY started_at DESC, id DESC"
    for number, body in db.execute(query, arguments):
        fields = json.loads(body)
        outcome, result = decode_outcome(fields["outcome"]), Result(**fields["result"])
        yield RunRecord(**fields)._replace(id=number, outcome=outcome, result=result)
