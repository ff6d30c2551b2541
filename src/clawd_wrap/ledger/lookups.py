"""Answers a comparison's questions from snapshots, from the tests' code and from the runner's plugin.

Most runs ask none, so what answers them is imported on demand.
"""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from clawd_wrap.base import faults
from clawd_wrap.base.files import decode
from clawd_wrap.compare.evidence import Lookups
from clawd_wrap.compare.result import ChangedLine, Judgement
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.ledger.places import Place
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.snapshots import snapshot_now
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.masking import masked_lines
from clawd_wrap.testcode.paths import Role, role_of
from clawd_wrap.worktree.changes import changed_paths
from clawd_wrap.worktree.contents import Reader
from clawd_wrap.worktree.position import location_of

_FILE_LIMIT = 1 << 20
_WITH_LINES = 200
_STORES_EXPECTATIONS = re.compile(r" -u\b|update|regen|bless|snapshot|golden|approv", re.IGNORECASE)
_NO_TESTS = (Role.SUBJECT, Role.DOCUMENT)


class CodeLookups(Lookups):
    def __init__(self, run: Run, place: Place) -> None:
        self._run, self._place, self._location = run, place, place.location
        self._root = os.path.relpath(place.root, place.project).removesuffix(".")
        self._changed = functools.cache(self._changed_since)
        self._text = functools.cache(self._read)
        self._is_file = functools.cache(lambda file: os.path.isfile(os.path.join(place.root, file)))
        self._judged: dict[tuple[str, str], Judgement] = {}

    def picked(self, failures: Sequence[Failure]) -> Mapping[str, bool]:
        return self.picked_under(self._run.selection, failures)

    def picked_under(self, selection: Selection, failures: Sequence[Failure]) -> Mapping[str, bool]:
        from clawd_wrap.registry.catalog import plugins_for

        boss, folder = self._run.outcome.boss or "", os.path.relpath(self._place.folder, self._place.root)
        return plugins_for(boss).selected(boss, selection, folder, failures) or {}

    def judge(self, tests: Sequence[FailingTest]) -> Mapping[str, Judgement]:
        keys = {test.name: (test.name, test.failed.snapshot or "") for test in tests}
        by_snapshot = defaultdict(list)
        for test in tests:
            if test.failed.snapshot and keys[test.name] not in self._judged:
                by_snapshot[test.failed.snapshot].append(test.failure)
        for red, failures in by_snapshot.items():
            self._judged |= {(name, red): each for name, each in self._judge_since(red, failures).items()}
        return {name: self._judged[key] for name, key in keys.items() if key in self._judged}

    def existed(self, failures: Sequence[Failure], snapshot: str | None) -> Mapping[str, bool]:
        if snapshot is None or (changed := self._changed(snapshot)) is None:
            return {}
        homes = {self._from_top(failure.file) for failure in failures if failure.file}
        if not self.tests_changed(snapshot) and homes.isdisjoint(changed):
            return {failure.name: True for failure in failures}
        return self.existing(failures, snapshot)

    def existing(self, failures: Sequence[Failure], snapshot: str) -> dict[str, bool]:
        from clawd_wrap.testcode.suite import existing

        try:
            return existing(Reader(self._location, snapshot), failures, self._run.outcome.boss, self._root)
        except Exception as error:
            return _unknown(error)

    def tests_changed(self, snapshot: str | None) -> bool | None:
        if snapshot is None or (changed := self._changed(snapshot)) is None:
            return None
        return any(path.endswith(".rs") or role_of(path, self._root) not in _NO_TESTS for path in changed)

    def is_written(self, text: str, file: str | None) -> bool | None:
        source = self._text(file) if file else None
        return text in source if source else None

    def is_gone(self, file: str | None) -> bool:
        return file is not None and not self._is_file(file)

    def _changed_since(self, snapshot: str) -> list[str] | None:
        return changed_paths(self._location, snapshot, self._run.snapshot) if self._run.snapshot else None

    def _judge_since(self, red: str, failures: list[Failure]) -> dict[str, Judgement]:
        run = self._run
        passed_on, changed = self._with_expectations_stored(red, failures) or (run.snapshot, self._changed(red))
        if passed_on is None or changed is None:
            return {}
        if not changed:
            skipped, fixed = Judgement("vanished", "it was skipped"), Judgement("fixed")
            return {each.name: skipped if each.name in run.outcome.skipped_names else fixed for each in failures}
        from clawd_wrap.testcode.verdicts import judge
        from clawd_wrap.testcode.versions import Change

        try:
            change = Change(Reader(self._location, red), Reader(self._location, passed_on), changed)
            verdicts = judge(change, failures, run.outcome, self._root)
        except Exception as error:
            return _unknown(error)
        shown = [name for name, verdict in verdicts.items() if verdict.lines][:_WITH_LINES]
        texts = iter(masked_lines([line.text for name in shown for line in verdicts[name].lines], run.command))
        lines = {name: tuple(ChangedLine(*line[:3], next(texts)) for line in verdicts[name].lines) for name in shown}
        return {
            name: Judgement(each.state, each.reason, lines.get(name, ()), each.new_name, each.checks_kept)
            for name, each in verdicts.items()
        }

    def _with_expectations_stored(self, red: str, failures: list[Failure]) -> tuple[str, list[str]] | None:
        """A run such as `jest -u` rewrites them itself, so it passed on the files as it left them."""
        hints = [self._run.command, *(each.cause.message for each in failures if each.cause)]
        if self._run.source not in ("wrapper", "hook") or not any(map(_STORES_EXPECTATIONS.search, hints)):
            return None
        if not (now := snapshot_now(self._location)):
            return None
        changed = changed_paths(self._location, red, now) or []
        by_the_run = set(changed).difference(self._changed(red) or ())
        return (now, changed) if any(role_of(path, self._root) is Role.EXPECTATION for path in by_the_run) else None

    def _from_top(self, file: str) -> str:
        return os.path.normpath(os.path.join(self._root, file))

    def _read(self, file: str) -> str | None:
        path = os.path.join(self._place.root, file)
        try:
            if not os.path.isfile(path):
                return None
            with open(path, "rb") as source:
                data = source.read(_FILE_LIMIT + 1)
        except OSError:
            return None
        return decode(data) if len(data) <= _FILE_LIMIT else None


def _unknown(error: Exception) -> dict[str, Any]:
    """A snapshot may have been pruned. A fault in reading the code must not cost the run."""
    if not isinstance(error, OSError):
        faults.log(f"the tests' code could not be read: {faults.describe(error)}", error)
    return {}


def gone_from_code(project: str, key: SuiteKey, tests: Sequence[FailingTest]) -> set[str]:
    """The tests that were in the code when they failed, and are not now."""
    location, root = location_of(project), key.folder(project)
    today = Run(Outcome(key.boss), "wrapper", root, 0, snapshot=snapshot_now(location))
    lookups, gone = CodeLookups(today, Place(project, root, root, False)), set()
    for red in {test.failed.snapshot for test in tests}:
        failures = [test.failure for test in tests if test.failed.snapshot == red and test.failure.file != test.name]
        if red and today.snapshot and lookups.tests_changed(red):
            before, now = (lookups.existing(failures, snapshot) for snapshot in (red, today.snapshot))
            gone |= {name for name, is_there in now.items() if not is_there and before.get(name) is not False}
    return gone
