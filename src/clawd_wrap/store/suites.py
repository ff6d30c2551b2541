"""The failing sets, each with its fight."""

import json
import os
from collections.abc import Callable, Hashable
from itertools import starmap
from typing import Any, NamedTuple

from clawd_wrap.compare.suite import THIS_RUN, Attempt, Cleared, FailingTest, Flaky, Seen, Suite
from clawd_wrap.game.fight import Fight, Held, Rewrite
from clawd_wrap.store import keys
from clawd_wrap.store.documents import Db, storable
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.packing import decode_failure, decode_judgement, decode_selection, pack, unpack

_WHERE = "WHERE (repository, branch, boss, root) = (?, ?, ?, ?)"


class StoredSuite(NamedTuple):
    suite: Suite = Suite()
    fight: Fight = Fight()
    project: str = ""
    """The work tree of its last run."""
    has_manifest: bool = False
    session: str | None = None
    """The agent's session that last fought the boss."""
    head: str | None = None
    """The commit that was checked out at its last run."""
    tips: dict[str, str] | None = None
    """The branches that there were then, if anything failed: a fork is told by them."""
    from_log: bool = False
    """Its last run was read from a saved log."""


def load(db: Db, key: SuiteKey) -> StoredSuite:
    row = db.execute(f"SELECT packed, peak, fought_at, session FROM suites {_WHERE}", _row(key)).fetchone()
    if row is None:
        return StoredSuite()
    stored = decode(unpack(row[0]))
    return stored._replace(fight=stored.fight._replace(peak=row[1], fought_at=row[2]), session=row[3])


def stamp(db: Db, key: SuiteKey) -> Hashable:
    """Changes whenever the suite does. None if there is no such suite."""
    row: Hashable = db.execute(f"SELECT revision, fought_at, session FROM suites {_WHERE}", _row(key)).fetchone()
    return row


def keys_in(db: Db, project: str) -> list[SuiteKey]:
    """The suites of the project's current branch, the latest first."""
    return [summary.key for summary in keys.current(db, project)]


def every_key(db: Db) -> list[SuiteKey]:
    return [SuiteKey(*row) for row in db.execute("SELECT repository, branch, boss, root FROM suites")]


def failing_under(db: Db, boss: str) -> list[tuple[SuiteKey, str]]:
    """This runner's suites that have failing tests, each with the work tree of its last run."""
    query = "SELECT repository, branch, boss, root, project FROM suites WHERE boss = ? AND hp > 0"
    return [(SuiteKey(*row[:4]), row[4]) for row in db.execute(query, (storable(boss),))]


def save(db: Db, key: SuiteKey, stored: StoredSuite, run_id: int | None = None) -> None:
    """`run_id` takes the place of THIS_RUN."""
    suite, fight = stored.suite, stored.fight
    boss = (suite.hp, int(fight.peak), len(suite.unloaded), float(fight.fought_at), float(suite.latest.at))
    texts = (stored.head and storable(stored.head), stored.session and storable(stored.session))
    rest = (int.from_bytes(os.urandom(7)), json.dumps(stored.tips), pack(encode(stored, run_id)))
    row = (*_row(key), storable(stored.project), bool(stored.has_manifest), *boss, *texts, *rest)
    db.execute(f"REPLACE INTO suites VALUES ({', '.join('?' * len(row))})", row)


def encode(stored: StoredSuite, run_id: int | None = None) -> dict[str, Any]:
    # Thousands of tests share a few groups of selections and a few runs, so each holds their numbers.
    groups: dict[Any, int] = {}
    runs: dict[Any, int] = {}

    def run(seen: Seen | None) -> int | None:
        return None if seen is None else runs.setdefault(seen, len(runs))

    def test(each: FailingTest) -> list[Any]:
        group = groups.setdefault(each.selections, len(groups))
        return [each.failure, group, each.since, run(each.failed), run(each.passed), each.origin, each.paid]

    suite, fight = stored.suite, stored.fight
    held = [
        [[[test(one.test), one.judgement] for one in each.rewrites], run(each.passed), *each[2:]] for each in fight.held
    ]
    fields = {
        "failing": list(map(test, suite.failing.values())),
        "unloaded": list(map(test, suite.unloaded.values())),
        "attempts": [
            [selection, each._asdict() | {"finished_units": sorted(each.finished_units), "seen": run(each.seen)}]
            for selection, each in suite.attempts.items()
        ],
        "cleared": [[name, run(each.seen), each.passed] for name, each in suite.cleared.items()],
        "flips": dict(suite.flips),
        "flaky": dict(suite.flaky),
        "latest": run(suite.latest),
        "fight": fight._asdict() | {"wanted": sorted(fight.wanted), "held": held},
        "where": stored[2:],
    }
    known = [seen._replace(run=run_id) if seen.run == THIS_RUN else seen for seen in runs]
    return fields | {"groups": [sorted(group) for group in groups], "runs": known}


def decode(fields: dict[str, Any]) -> StoredSuite:
    groups = [frozenset(map(decode_selection, group)) for group in fields["groups"]]
    runs = [Seen(float(at), *rest) for at, *rest in fields["runs"]]

    def test(row: list[Any]) -> FailingTest:
        failure, group, since, failed, passed, *rest = row
        seen = runs[failed], None if passed is None else runs[passed]
        return FailingTest(decode_failure(failure), groups[group], since, *seen, *rest)

    suite = Suite(
        failing={each.name: each for each in map(test, fields["failing"])},
        attempts={decode_selection(selection): _attempt(each, runs) for selection, each in fields["attempts"]},
        unloaded={each.name: each for each in map(test, fields["unloaded"])},
        cleared={name: Cleared(runs[run], passed) for name, run, passed in fields["cleared"]},
        flips=dict(fields["flips"]),
        flaky={name: Flaky(*each) for name, each in fields["flaky"].items()},
        latest=runs[fields["latest"]],
    )
    return StoredSuite(suite, _fight(fields["fight"], test, runs), *fields["where"])


def _attempt(fields: dict[str, Any], runs: list[Seen]) -> Attempt:
    return Attempt(**fields)._replace(
        finished_units=frozenset(fields["finished_units"]),
        seen=runs[fields["seen"]],
        roots=tuple(fields["roots"]),
        unreached=tuple(fields["unreached"]),
    )


def _fight(fields: dict[str, Any], test: Callable[[list[Any]], FailingTest], runs: list[Seen]) -> Fight:
    def rewrite(row: list[Any], judgement: list[Any]) -> Rewrite:
        return Rewrite(test(row), decode_judgement(judgement))

    held = tuple(
        Held(tuple(starmap(rewrite, rewrites)), runs[run], xp, ko, fight and tuple(fight))
        for rewrites, run, xp, ko, fight in fields["held"]
    )
    return Fight(**fields)._replace(wanted=frozenset(map(decode_selection, fields["wanted"])), held=held)


def _row(key: SuiteKey) -> tuple[str, ...]:
    return tuple(map(storable, key))
