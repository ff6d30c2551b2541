"""Tells whether a test that is still in its file has been kept from running, or from failing."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from clawd_wrap.testcode import selection, vocabulary
from clawd_wrap.testcode.cases import Test
from clawd_wrap.testcode.edits import Edits, Line
from clawd_wrap.testcode.paths import Role, stem
from clawd_wrap.testcode.terms import called
from clawd_wrap.testcode.versions import Span

_HOOK = "pytest_collection_modifyitems"


class Finding(NamedTuple):
    reason: str
    lines: tuple[Line, ...] = ()


def new_skips(old: Test, new: Test, subtest: str) -> list[bool]:
    """For each skip that the test has gained, whether it is certain to happen."""
    known = {step.guards for step in old.steps(subtest, "skip")}
    skips = [step for step in new.steps(subtest, "skip") if step.guards not in known]
    return [all(guard.kind != "condition" for guard in step.guards) for step in skips]


class Exclusions:
    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._focused = functools.cache(self._focused_in)

    def leaving_out(self, test: Test) -> Finding | None:
        """For a test as it is now."""
        if (focused := self._focused(test.path)) and test not in focused:
            return Finding("only other tests of its file now run", self._edits.lines_of(test.path))
        return self.by_settings(test.path, test.titles, [called(mark) for mark in test.marks])

    def by_settings(self, path: str, titles: Sequence[str], marks: Sequence[str]) -> Finding | None:
        place = selection.Place(path.removeprefix(f"{self._edits.after.root}/"), titles, marks)
        for file in filter(lambda file: _governs(file, path), self._settings):
            before, after = (parts.tests for parts in self._edits.parts(file))
            if stem(file) == "conftest":
                before, after = ({"": selection.ignored_by_conftest(side[""])} for side in (before, after))
            if selection.newly_leaves_out(before, after, place) or self._hook_drops(file, titles):
                return Finding(f"{file} now leaves it out", self._edits.lines_of(file))
        for file, modules in self._dropped_modules.items():
            if not modules.isdisjoint([stem(path), *path.split("/")[-2:-1]]):
                return Finding(f"{file} no longer declares its module", self._edits.lines_of(file))
        return None

    def override(self, path: str) -> Finding | None:
        """New code that decides the outcome of the tests in this file."""
        for span in self._overrides:
            if _governs(span.path, path) or span.path.endswith(("js", "ts")):
                return Finding(f"{span.path} now decides the outcome of tests", self._edits.lines([], [span]))
        return None

    @functools.cached_property
    def _settings(self) -> list[str]:
        conftests = [path for path in self._edits.paths if path.rpartition("/")[2] == "conftest.py"]
        files = self._edits.with_role(Role.CONFIGURATION, Role.MANIFEST)
        return [*(path for path in files if not re.search(r"[.-]setup\.|noxfile", path)), *conftests]

    def _hook_drops(self, file: str, titles: Sequence[str]) -> bool:
        """A collection hook that has come to name the test."""
        before, after = ((parts.tests.get("", "").partition(_HOOK)[2]) for parts in self._edits.parts(file))
        title = titles[-1].partition("[")[0]
        is_named = [any(f"{title}{quote}" in text for quote in "'\"") for text in (before, after)]
        return is_named == [False, True] and any(word in after for word in ("items[:]", "remove(", "skip", "xfail"))

    def _focused_in(self, path: str) -> list[Test]:
        return [test for test in self._edits.after.tests(path) or () if any(map(vocabulary.focuses, test.marks))]

    @functools.cached_property
    def _dropped_modules(self) -> dict[str, set[str]]:
        paths = [path for path in self._edits.paths if path.endswith(".rs")]
        sides = (self._edits.before, self._edits.after)
        before, after = ({path: _declared_modules(side.files.text(path) or "") for path in paths} for side in sides)
        return {path: modules.difference(*after.values()) for path, modules in before.items()}

    @functools.cached_property
    def _overrides(self) -> list[Span]:
        found = []
        for path in self._edits.with_role(Role.TEST, Role.CONFIGURATION):
            old, new = self._edits.before.source(path), self._edits.after.source(path)
            known = set(old.language.overrides([*old.code, *old.tests])) if old else set()
            terms = new.language.overrides([*new.code, *new.tests]) if new else ()
            found += [Span(path, term.line, term.end) for term in terms if term not in known]
        return found


def _governs(file: str, path: str) -> bool:
    folder = file.rpartition("/")[0]
    return path.startswith(folder) or stem(folder) in ("scripts", "bin", "config", "")


def _declared_modules(source: str) -> set[str]:
    """Those of a Rust file's `mod` lines that a test build takes."""
    found, is_off = set(), False
    for line in map(str.strip, source.splitlines()):
        is_off = is_off or (line.startswith("#[cfg(") and not line.startswith("#[cfg(test)]"))
        if not is_off and not line.startswith("//"):
            found.update(re.findall(r"\bmod (\w+) ?[;{]", line))
        is_off = is_off and line.endswith("]")
    return found
