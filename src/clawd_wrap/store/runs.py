"""The record of every run."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from clawd_wrap.base.secrets import mask_command
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store.connection import Db
from clawd_wrap.store.documents import storable
from clawd_wrap.store.masking import masked_outcome, masked_result, masked_selection
from clawd_wrap.store.suites import decode_selection

_TEST_LISTS = ("fixed", "broke", "revealed", "vanished", "still")
_NAME_SETS = ("passed_names", "skipped_names", "finished_units")


class Variables(NamedTuple):
    """A run's environment. Private: never shown or exported."""

    plain: dict[str, str]
    digests: dict[str, str]
    """Of the values that may be secrets."""


class RunRecord(NamedTuple):
    project: str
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
    tree: str | None = None
    log: str | None = None
    new_level: int | None = None
    hatched: bool = False
    id: int = 0
    variables: Variables | None = None

    @property
    def boss(self) -> str:
        return self.outcome.boss or ""

    @property
    def ending(self) -> str:
        """The verdict as people are told it."""
        return "stopped" if self.interrupted else self.outcome.verdict or ""

    @property
    def partial(self) -> bool:
        return bool(self.selection.paths or self.selection.filters)


def add(db: Db, run: RunRecord) -> RunRecord:
    session = run.session and storable(run.session)
    row = (storable(run.project), storable(run.boss), session, run.finished_at, run.outcome.verdict, run.result.event)
    cursor = db.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (*row, json.dumps(encode(run))))
    return run._replace(id=cursor.lastrowid or 0)


def latest(db: Db, project: str, limit: int = -1) -> Iterator[RunRecord]:
    """The project's runs, newest first, decoded as they are asked for."""
    query = "SELECT id, body FROM runs WHERE project = ? ORDER BY id DESC LIMIT ?"
    return _records(db, query, storable(project), limit)


def in_session(db: Db, session: str, after_id: int = 0) -> list[RunRecord]:
    """A Claude Code session's runs, oldest first."""
    query = "SELECT id, body FROM runs WHERE session = ? AND id > ? ORDER BY id"
    return list(_records(db, query, storable(session), after_id))


def _records(db: Db, query: str, *arguments: object) -> Iterator[RunRecord]:
    for number, body in db.execute(query, arguments):
        yield decode(json.loads(body))._replace(id=number)


def encode_outcome(outcome: Outcome) -> dict[str, Any]:
    return outcome._asdict() | {name: sorted(getattr(outcome, name)) for name in _NAME_SETS}


def decode_outcome(fields: dict[str, Any]) -> Outcome:
    failures = tuple(Failure(*failure) for failure in fields["failures"])
    sets: dict[str, Any] = {name: frozenset(fields[name]) for name in _NAME_SETS}
    lists: dict[str, Any] = {name: tuple(fields.get(name, ())) for name in ("roots", "unreached", "retried")}
    unloaded = tuple(Failure(*part) for part in fields.get("unloaded", ()))
    return Outcome(**fields | sets | lists)._replace(failures=failures, unloaded=unloaded)


def encode(run: RunRecord) -> dict[str, Any]:
    outcome = run.outcome._replace(passed_names=frozenset(), skipped_names=frozenset(), finished_units=frozenset())
    return run._asdict() | {"outcome": encode_outcome(outcome), "result": run.result._asdict()}


def decode(fields: dict[str, Any]) -> RunRecord:
    result = fields["result"]
    result |= {name: Tests(tuple(result[name][0]), result[name][1]) for name in _TEST_LISTS}
    result |= {name: tuple(result[name]) for name in ("flaky", "removed")}
    result["renamed"] = tuple(map(tuple, result["renamed"]))
    run = RunRecord(**fields)._replace(
        outcome=decode_outcome(fields["outcome"]),
        result=Result(**result),
        selection=decode_selection(fields["selection"]),
        argv=tuple(fields["argv"]),
        variables=Variables(*fields["variables"]) if fields.get("variables") else None,
    )
    return run if "variables" in fields else _masked(run)  # releases that kept no variables masked nothing


def _masked(run: RunRecord) -> RunRecord:
    return run._replace(
        command=mask_command(run.command),
        selection=masked_selection(run.selection, [run.command]),
        outcome=masked_outcome(run.outcome, run.command),
        result=masked_result(run.result, run.command),
    )
