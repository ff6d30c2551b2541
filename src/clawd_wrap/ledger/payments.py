"""One fix is paid once, however many branches and suites it reaches."""

import os
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clawd_wrap.compare.nesting import are_nested, twins
from clawd_wrap.compare.suite import FailingTest, Seen
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import Db, documents, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.worktree.changes import Hunk, changed_paths, hunks, uncommitted_paths
from clawd_wrap.worktree.position import Location

_KIND = "paid fixes"
_KEPT = 50
_TESTS_KEPT = 20_000
_LAPSES_AFTER = 90 * DAY
_FILES_COMPARED = 200
_TIPS_TRIED = 5


class Payment(NamedTuple):
    branch: str
    tests: list[int]
    """Checksums of their names."""
    since: list[float]
    """When they began to fail, which a branch that took its set from another knows too."""
    red: str | None
    green: str | None


def payments_for(db: Db, key: SuiteKey) -> list[Payment]:
    return [Payment(*fields) for fields in documents.get(db, _KIND, _document_key(key), ())]


def note_payment(db: Db, key: SuiteKey, project: str, fixed: Sequence[FailingTest], passed: Seen) -> None:
    red = max((test.failed for test in fixed), key=lambda seen: seen.at).snapshot
    tests, since = [_checksum(test) for test in fixed[:_TESTS_KEPT]], sorted({test.since for test in fixed})
    kept = [*payments_for(db, key), Payment(key.branch, tests, since, red, passed.snapshot)][-_KEPT:]
    while sum(len(payment.tests) for payment in kept) > _TESTS_KEPT:
        del kept[0]
    documents.put(db, _KIND, _document_key(key), kept, lapses_at=passed.at + _LAPSES_AFTER)
    _tell_nested_suites(db, key, project, fixed)


def paid_on_other_branches(
    payments: Sequence[Payment], key: SuiteKey, location: Location, fixed: Sequence[FailingTest], green: str | None
) -> set[str]:
    paid: set[str] = set()
    for payment in (each for each in payments if each.branch != key.branch):
        checksums = set(payment.tests)
        same_tests = [test for test in fixed if test.name not in paid and _checksum(test) in checksums]
        paid |= {test.name for test in same_tests if test.since in payment.since}
        for red in {test.failed.snapshot for test in same_tests if test.name not in paid}:
            if _is_same_edit(location, (payment.red, payment.green), (red, green)):
                paid |= {test.name for test in same_tests if test.failed.snapshot == red}
    return paid


def left_with_another_branch(
    location: Location, fixed: Sequence[FailingTest], passed: Seen, new_tips: Mapping[str, str]
) -> set[str]:
    """The tests that pass only because the edits under which they failed were committed somewhere else."""
    left: set[str] = set()
    elsewhere = [tip for tip in new_tips.values() if tip != passed.commit][:_TIPS_TRIED]
    for red in {test.failed for test in fixed if test.failed.commit == passed.commit} if elsewhere else ():
        if not (red.snapshot and red.commit and passed.snapshot):
            continue
        undone = set(changed_paths(location, red.snapshot, passed.snapshot) or ())
        is_bare = undone and _lacks_edits(location, red.commit, passed.snapshot, undone)
        if is_bare and any(_lacks_edits(location, tip, red.snapshot, undone) for tip in elsewhere):
            left |= {test.name for test in fixed if test.failed == red}
    return left


def _lacks_edits(location: Location, commit: str, snapshot: str, paths: set[str]) -> bool:
    edited = uncommitted_paths(location, commit, snapshot)
    return edited is not None and paths.isdisjoint(edited)


def _is_same_edit(location: Location, *edits: tuple[str | None, str | None]) -> bool:
    """A merge brings more than the fix, and a cherry-pick may bring less than the edit that it was part of."""
    spans = [(red, green) for red, green in edits if red and green]
    paths = [set(changed_paths(location, *span) or ()) for span in spans]
    if len(spans) < 2 or not (shared := sorted(paths[0] & paths[1])[:_FILES_COMPARED]):
        return False
    ours, theirs = ({_changed_lines(hunk) for hunk in hunks(location, *span, shared) or ()} for span in spans)
    one, other = ({line for lines in edit for line in lines} for edit in (ours, theirs))
    return bool(one and other) and (one <= other or other <= one or not ours.isdisjoint(theirs))


def _changed_lines(hunk: Hunk) -> frozenset[tuple[str, bool, bytes]]:
    sides = ((False, hunk.old_lines), (True, hunk.new_lines))
    return frozenset((hunk.path, is_new, line.strip()) for is_new, lines in sides for line in lines)


def _tell_nested_suites(db: Db, key: SuiteKey, project: str, fixed: Sequence[FailingTest]) -> None:
    """The bosses of the suites above and below this one may hold the same tests."""
    root = key.folder(project)
    for other, its_project in suites.failing_under(db, key.boss):
        same_repository = other.repository == key.repository
        other_root = other.folder(project if same_repository else its_project)
        if are_nested(root, other_root) and (other.branch == key.branch or not same_repository):
            stored = suites.load(db, other)
            failing = stored.suite.failing
            if same := twins(root, fixed, other_root, failing.values(), os.path.isfile):
                marked = {name: test._replace(paid=True) if name in same else test for name, test in failing.items()}
                suites.save(db, other, stored._replace(suite=stored.suite._replace(failing=marked)))


def _document_key(key: SuiteKey) -> str:
    return f"{key.boss} {key.root} {key.repository}"


def _checksum(test: FailingTest) -> int:
    return zlib.crc32(test.name.encode(errors="replace"))
