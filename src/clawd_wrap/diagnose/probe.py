"""Asks what one test does on a tree, and runs it only if the answer is not remembered."""

import hashlib
import os
import re
import time
from collections import Counter
from contextlib import suppress

from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.diagnose.trial_results import Finding
from clawd_wrap.diagnose.trials import Trials
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import StoreError, documents, reading, writing
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.testcode.languages import language_of
from clawd_wrap.testcode.paths import Role, role_of
from clawd_wrap.testcode.suite import existing
from clawd_wrap.worktree.scratch.tree import PLAIN, File, Tree

_KIND = "trials"
_LAPSES_AFTER = 7 * DAY
_TREES_KEPT = 500
_IMPORT = re.compile(r"\b(?:import|from|require|require_relative|use|using)\b")
_NO_CODE = File(PLAIN, b")(\n")


class FlakyError(Exception):
    """The test gave both results on the same files."""


class Probe:
    def __init__(self, trials: Trials, run: RunRecord, test: FailingTest, today: Tree) -> None:
        self._trials, self._test, self._boss = trials, test, run.boss
        self.root = os.path.relpath(run.root, run.project).removesuffix(".")
        self.whole = False
        """It fails only among the other tests of its command."""
        self.has_passed = False
        self.last = Finding("is absent")
        self._asked = Counter[str]()
        self._can_be_found = self._is_in(today) is True
        subject = ascii([test.name, run.boss, run.command, run.cwd, run.variables])
        self._key = f"{hashlib.sha256(subject.encode()).hexdigest()[:24]} {run.project}"
        with reading() as db:
            failed_at, known = documents.get(db, _KIND, self._key, (None, {}))
        self._known = {key: [Finding(*each) for each in found] for key, found in known.items()}
        self._has_run_since = failed_at != test.failed.at

    @property
    def tries(self) -> int:
        """Remembered ones count too, so that asking again takes the same path. Skipped trees do not."""
        return sum(count for key, count in self._asked.items() if self._known[key][0].state != "does not run")

    def ask(self, tree: Tree, label: str) -> Finding:
        if self._can_be_found and self._is_in(tree) is False:
            return Finding("is absent")
        return self._result(tree, label, 0)

    def control(self, tree: Tree, label: str) -> Finding:
        """After a new run the surroundings may be others. If this shows that they are, the rest is forgotten."""
        key = self._key_of(tree)
        earlier = self._known.pop(key, None) if self._has_run_since and key not in self._asked else None
        found = self.ask(tree, label)
        if earlier and not earlier[0].is_like(found):
            self._known = {key: self._known[key] for key in self._asked}
        return found

    def repeat(self, tree: Tree, label: str) -> None:
        """Raises FlakyError if the result is not what it was."""
        if times := self._asked[key := self._key_of(tree)]:
            states = {self._result(tree, f"{label}, again", times).state, self._known[key][0].state}
            if states == {"passes", "fails"}:
                raise FlakyError

    def runs_the_copy(self, tree: Tree) -> bool:
        """A control for when the test never passes: it must notice if the project's code is made unreadable."""
        code = [path for path in tree.files if role_of(path, self.root) is Role.SUBJECT and language_of(path)]
        if self.has_passed or not self._imports_any(tree, code):
            return True
        spoilt = tree.replacing(dict.fromkeys(code, _NO_CODE))
        return not self.ask(spoilt, "control, without the code").is_like(self.ask(tree, ""))

    def remember(self) -> None:
        kept = dict(list(self._known.items())[-_TREES_KEPT:])
        with suppress(StoreError), writing(patience=3) as db:
            documents.put(db, _KIND, self._key, (self._test.failed.at, kept), lapses_at=time.time() + _LAPSES_AFTER)

    def forget(self) -> None:
        self._known = {}

    def _key_of(self, tree: Tree) -> str:
        return tree.digest + "+" * self.whole

    def _result(self, tree: Tree, label: str, number: int) -> Finding:
        key, failure = self._key_of(tree), self._test.failure
        if len(self._known.get(key, ())) <= number:
            found = self._trials.run(tree, [failure], label, whole=self.whole)[failure.name]
            self._known.setdefault(key, []).append(found)
        if self._asked[key] <= number:
            self._asked[key], self.last = number + 1, self._known[key][number]
        self.has_passed |= self._known[key][number].state == "passes"
        return self._known[key][number]

    def _is_in(self, tree: Tree) -> bool | None:
        return existing(tree, [self._test.failure], self._boss, self.root).get(self._test.name)

    def _imports_any(self, tree: Tree, code: list[str]) -> bool:
        path = os.path.normpath(os.path.join(self.root, self._test.failure.file or ""))
        if path not in tree.files:
            return bool(code)
        lines = tree.read([path])[path].decode(errors="replace").splitlines()
        imported = {word for line in lines if _IMPORT.search(line) for word in re.findall(r"\w+", line)}
        return any(not imported.isdisjoint(os.path.splitext(each)[0].split("/")) for each in code)
