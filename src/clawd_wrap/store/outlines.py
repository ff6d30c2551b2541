"""Runs without their lists of tests, which are slow to unpack when thousands fail."""

import json
from collections.abc import Iterator

from clawd_wrap.compare.result import Result
from clawd_wrap.store.documents import Db, storable
from clawd_wrap.store.packing import decode_outcome
from clawd_wrap.store.runs import RunRecord


def up_to(db: Db, last: RunRecord, since: float) -> Iterator[RunRecord]:
    """`last` and the earlier runs of its runner in its repository that ended `since` a time, newest first."""
    clause = "repository = ? AND boss = ? AND id <= ? AND finished_at >= ?"
    return _outlines(db, clause, storable(last.repository), storable(last.boss), last.id, min(since, last.finished_at))


def last_knockout(db: Db, project: str) -> RunRecord | None:
    return next(_outlines(db, "project = ? AND event = 'ko'", storable(project)), None)


def _outlines(db: Db, clause: str, *arguments: object) -> Iterator[RunRecord]:
    query = f"SELECT id, body FROM runs WHERE {clause} ORDER BY started_at DESC, id DESC"
    for number, body in db.execute(query, arguments):
        fields = json.loads(body)
        outcome, result = decode_outcome(fields["outcome"]), Result(**fields["result"])
        yield RunRecord(**fields)._replace(id=number, outcome=outcome, result=result)
