"""The failing sets."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from clawd_wrap.compare.suite import Attempt, FailingTest, Sighting, Suite
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store.connection import Db
from clawd_wrap.store.documents import storable
from clawd_wrap.store.masking import masked_suite


class SuiteKey(NamedTuple):
    project: str
    boss: str
    root: str


class StoredSuite(NamedTuple):
    suite: Suite = Suite()
    has_manifest: bool = False
    session: str | None = None
    """The Claude Code session that last fought the boss."""
    branch: str | None = None
    head: str | None = None
    stash: str | None = None


def load(db: Db, key: SuiteKey) -> StoredSuite:
    query = """SELECT body, peak, fought_at, has_manifest, session, branch, head, stash FROM suites
        WHERE project = ? AND boss = ? AND root = ?"""
    row = db.execute(query, tuple(map(storable, key))).fetchone()
    return decode_stored([json.loads(row[0]), *row[1:]]) if row else StoredSuite()


def keys_in(db: Db, project: str) -> list[SuiteKey]:
    """The project's suites, the latest fought first."""
    query = "SELECT boss, root FROM suites WHERE project = ? ORDER BY fought_at DESC"
    return [SuiteKey(project, *row) for row in db.execute(query, (storable(project),))]


def failing_under(db: Db, boss: str) -> list[SuiteKey]:
    """This runner's suites that have failing tests, in any project."""
    query = "SELECT project, boss, root FROM suites WHERE boss = ? AND hp > 0"
    return [SuiteKey(*row) for row in db.execute(query, (storable(boss),))]


def save(db: Db, key: SuiteKey, stored: StoredSuite) -> None:
    suite = stored.suite
    boss = (suite.hp, suite.peak, suite.fought_at)
    texts = [name and storable(name) for name in (stored.session, stored.branch, stored.head, stored.stash)]
    row = (*map(storable, key), stored.has_manifest, *boss, *texts, json.dumps(_encode(suite)))
    db.execute("REPLACE INTO suites VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def encode_stored(stored: StoredSuite) -> list[Any]:
    """For an export, which leaves the session behind."""
    suite = stored.suite
    return [_encode(suite), suite.peak, suite.fought_at, *stored._replace(session=None)[1:]]


def decode_stored(fields: Sequence[Any]) -> StoredSuite:
    body, peak, fought_at, has_manifest, *rest = fields
    return StoredSuite(_decode(body)._replace(peak=int(peak), fought_at=float(fought_at)), bool(has_manifest), *rest)


def decode_selection(fields: list[Any]) -> Selection:
    paths, filters, target, variants = fields
    return Selection(tuple(paths), tuple(filters), target, tuple(variants))


def _encode(suite: Suite) -> dict[str, Any]:
    # Thousands of tests share a few groups of selections, so each test holds its group's number.
    groups = {group: number for number, group in enumerate({test.selections for test in suite.failing.values()})}
    return {
        "groups": [sorted(group) for group in groups],
        "failing": [[test.failure, groups[test.selections], *test[2:]] for test in suite.failing.values()],
        "attempts": [
            [selection, attempt._asdict() | {"finished_units": sorted(attempt.finished_units)}]
            for selection, attempt in suite.attempts.items()
        ],
        "unpaid": suite.unpaid,
        "flips": dict(suite.flips),
        "flaky": sorted(suite.flaky),
        "paid": sorted(suite.paid),
        "masked": True,
    }


def _decode(body: dict[str, Any]) -> Suite:
    groups = [frozenset(map(decode_selection, group)) for group in body["groups"]]
    tests = [
        FailingTest(Failure(*failure), groups[group], since, tree, sighting and Sighting(*sighting))
        for failure, group, since, tree, sighting in body["failing"]
    ]
    attempts = {
        decode_selection(selection): Attempt(**fields | {"finished_units": frozenset(fields["finished_units"])})
        for selection, fields in body["attempts"]
    }
    failing = {test.failure.name: test for test in tests}
    flaky, paid = frozenset(body["flaky"]), frozenset(body.get("paid", ()))  # older stores have no "paid"
    suite = Suite(failing, attempts, unpaid=body["unpaid"], flips=body["flips"], flaky=flaky, paid=paid)
    return suite if body.get("masked") else masked_suite(suite)
