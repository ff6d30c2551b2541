"""Reads the runs and suites of store format 1 and of its exports. That release masked no secret, so this does."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from clawd_wrap.base.secrets import mask_command, secret_values
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.compare.selections import covers
from clawd_wrap.compare.suite import Attempt, FailingTest, Flaky, Seen, Suite
from clawd_wrap.game.fight import Fight
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store import runs, suites
from clawd_wrap.store.documents import Db
from clawd_wrap.store.keys import SuiteKey, key_at
from clawd_wrap.store.masking import masked_selection, name_masker, without_values
from clawd_wrap.store.packing import decode_outcome, decode_selection
from clawd_wrap.store.runs import RunRecord, Variables
from clawd_wrap.store.suites import StoredSuite
from clawd_wrap.worktree.position import Position, head_at, location_of

_UNCHANGED = ("project", "root", "cwd", "source", "finished_at", "duration", "session", "interrupted", "log")

Secrets = defaultdict[str, set[str]]
"""By project."""


def move_rows(db: Db) -> None:
    """From the tables that the migration has set aside."""
    secrets = secrets_of(json.loads(body) for (body,) in db.execute("SELECT body FROM old_runs"))
    for number, body in db.execute("SELECT id, body FROM old_runs ORDER BY id"):
        runs.add(db, run_from(json.loads(body), secrets)._replace(id=number))
    query = "SELECT project, boss, root, body, peak, fought_at, has_manifest, session, branch, head FROM old_suites"
    rows = ([*row[:3], json.loads(row[3]), *row[4:]] for row in db.execute(query))
    for key, stored in suites_from(rows, secrets).items():
        suites.save(db, key, stored)


def secrets_of(old_runs: Iterable[dict[str, Any]]) -> Secrets:
    """Suites and results name the tests of earlier runs, and so may hold the secrets of any command."""
    secrets: Secrets = defaultdict(set)
    for project, command in {(fields["project"], fields["command"]) for fields in old_runs}:
        secrets[project].update(secret_values(os.environ, command))
    return secrets


def run_from(fields: dict[str, Any], by_project: Secrets) -> RunRecord:
    secrets = list(by_project[fields["project"]])
    command = fields["command"]
    return RunRecord(
        **{name: fields[name] for name in (*_UNCHANGED, "new_level", "hatched")},
        outcome=without_values(decode_outcome(fields["outcome"]), secrets),
        result=_result_from(fields["result"], name_masker(secrets)),
        selection=masked_selection(decode_selection(fields["selection"]), [command]),
        command=mask_command(command),
        argv=tuple(fields["argv"]),
        variables=Variables(*fields["variables"]) if fields.get("variables") else None,
        started_at=fields["finished_at"] - (fields["duration"] or 0),
        repository=location_of(fields["project"]).repository,
    )


def suites_from(rows: Iterable[Sequence[Any]], secrets: Secrets) -> dict[SuiteKey, StoredSuite]:
    """A set was a work tree's, and goes to the branch of its last run. Of two for one branch, the later stands."""
    converted = {}
    for project, boss, root, body, peak, at, has_manifest, session, branch, head, *_ in sorted(
        rows, key=lambda r: r[5]
    ):
        location = location_of(project)
        position = head_at(location) if branch is None else Position(location, branch or None, detached=not branch)
        suite = _suite_from(body, Seen(float(at), commit=head), secrets[project])
        fight = Fight(int(peak), float(at), float(at), max(peak - suite.hp - body["unpaid"], 0), _widest(suite))
        converted[key_at(position, boss, root)] = StoredSuite(suite, fight, project, bool(has_manifest), session, head)
    return converted


def _result_from(fields: dict[str, Any], masked: Callable[[str], str]) -> Result:
    lists = ("fixed", "broke", "revealed", "vanished", "still")
    known: dict[str, Any] = {name: Tests(tuple(map(masked, fields[name][0])), fields[name][1]) for name in lists}
    known |= {name: tuple(map(masked, fields[name])) for name in ("flaky", "removed")}
    known |= {name: fields[name] for name in ("event", "hp", "max_hp", "xp")}
    return Result(**known)._replace(
        renamed=tuple((masked(old), masked(new)) for old, new in fields["renamed"]),
        finish_with=mask_command(fields["finish_with"]),
        finishes=fields["hp"],
        aside="stashed" if fields["stashed"] else "",
    )


def _suite_from(body: dict[str, Any], latest: Seen, secrets: set[str]) -> Suite:
    commands = [fields["command"] for _, fields in body["attempts"]]
    masked, paid = name_masker([*secrets, *secret_values(os.environ, "; ".join(commands))]), set(body.get("paid", ()))

    def selection(fields: list[Any]) -> Selection:
        return masked_selection(decode_selection(fields), commands)

    groups = [frozenset(map(selection, group)) for group in body["groups"]]
    tests = [
        FailingTest(Failure(masked(name), *place[:3]), groups[group], since, Seen(since), paid=name in paid)
        for (name, *place), group, since, *_ in body["failing"]
    ]
    attempts = {
        selection(asked): Attempt(
            mask_command(one["command"]), one["finished"], frozenset(one["finished_units"]), one["ran"], one["unnamed"]
        )
        for asked, one in body["attempts"]
    }
    flaky = {masked(name): Flaky(flips=2, last_at=latest.at) for name in body["flaky"]}
    return Suite({test.name: test for test in tests}, attempts, flaky=flaky, latest=latest)


def _widest(suite: Suite) -> frozenset[Selection]:
    red = {selection for test in suite.failing.values() for selection in test.selections}
    return frozenset(one for one in red if not any(other != one and covers(other, one) for other in red))
