"""Tells whether a test that is still in its file has been kept from running, or from failing."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from clawd_wrap.testcode import conftest_hooks, selection, vocabulary
from clawd_wrap.testcode.cases import Test
from clawd_wrap.testcode.edits import Edits, Line
from clawd_wrap.testcode.paths import Role, stem
from clawd_wrap.testcode.terms import Term, called
from clawd_wrap.testcode.versions import Span

_READ = r"\.(?:ini|toml|cfg|rspec)$|package\.json$|(?:jest|vite|vitest)\.config\."
_OTHER_RUNNERS = ("playwright", "cypress", "karma")


class Finding(NamedTuple):
    reason: str
    lines: tuple[Line, ...] = ()


def new_skips(old: Test, new: Test, subtest: str) -> list[bool]:
    """For each skip that the test has gained, whether it is certain to happen."""
    known = {step.guards for step in old.steps(subtest, "skip")}
    skips = [step for step in new.steps(subtest, "skip") if step.guards not in known]
    return [all(guard.kind != "condition" for guard in step.guards) for step in skips]


class Exclusions:
    def __init__(self, edits: Edits, boss: str | None) -> None:
        self._other_runners = tuple(runner for runner in _OTHER_RUNNERS if runner != (boss or "").lower())
        self._singled_out = functools.cache(self._newly_singled_out)
        self._edits = edits
        self._focused = functools.cache(self._focused_in)

    def leaving_out(self, old: Test, new: Test) -> Finding | None:
        if (focused := self._focused(new.path)) and new not in focused:
            return Finding("only other tests of its file now run", self._edits.lines_of(new.path))
        was, place = (self._place(test.path, test.titles, test.marks) for test in (old, new))
        return self._by_settings(new.path, was, place)

    def leaving_out_by_title(self, path: str, title: str) -> Finding | None:
        place = self._place(path, [title], ())
        return self._by_settings(path, place, place)

    def _place(self, path: str, titles: Sequence[str], marks: Sequence[Term]) -> selection.Place:
        return selection.Place(path.removeprefix(f"{self._edits.after.root}/"), titles, list(map(called, marks)))

    def _by_settings(self, path: str, was: selection.Place, place: selection.Place) -> Finding | None:
        """A test that was moved or marked may be left out by settings that were there all along."""
        is_elsewhere = (was.path, was.marks) != (place.path, place.marks)
        for file in filter(lambda file: _governs(file, path), self._all_settings if is_elsewhere else self._settings):
            before, after = (parts.tests for parts in self._edits.parts(file))
            if stem(file) == "conftest":
                before, after = ({"": selection.ignored_by_conftest(side[""])} for side in (before, after))
            if selection.newly_leaves_out(before, after, was, place) or self._hook_drops(file, place):
                return Finding(f"{file} now leaves it out", self._edits.lines_of(file))
        for file, modules in self._dropped_modules.items():
            if path.startswith(file.rpartition("/")[0]) and not modules.isdisjoint(
                [stem(path), *path.split("/")[-2:-1]]
            ):
                return Finding(f"{file} no longer declares its module", self._edits.lines_of(file))
        return None

    def override(self, path: str) -> Finding | None:
        """New code that decides the outcome of the tests in this file."""
        for span in self._overrides:
            is_for_all = span.path.endswith(".go") or not self._edits.after.tests(span.path)
            if span.path == path or (is_for_all and (_governs(span.path, path) or span.path.endswith(("js", "ts")))):
                return Finding(f"{span.path} now decides the outcome of tests", self._edits.lines([], [span]))
        return None

    @functools.cached_property
    def _settings(self) -> list[str]:
        """The files of settings that changed."""
        return list(filter(self._has_settings, self._edits.paths))

    @functools.cached_property
    def _all_settings(self) -> list[str]:
        """With those in the suite's own folder that the runner reads by itself."""
        after = self._edits.after
        near = (path for path in after.files.paths if path.rpartition("/")[0] == after.root)
        return sorted(
            {*self._settings, *(path for path in near if self._has_settings(path) and re.search(_READ, path))}
        )

    def _has_settings(self, path: str) -> bool:
        if self._edits.before.role(path) not in (Role.CONFIGURATION, Role.MANIFEST):
            return path.rpartition("/")[2] == "conftest.py"
        return not stem(path).startswith(("noxfile", *self._other_runners))

    def _hook_drops(self, file: str, place: selection.Place) -> bool:
        identity = "::".join([place.path, *place.titles])
        return stem(file) == "conftest" and any(
            conftest_hooks.names_test(text, identity) for text in self._singled_out(file)
        )

    def _newly_singled_out(self, conftest: str) -> set[str]:
        sources = (suite.source(conftest) for suite in (self._edits.before, self._edits.after))
        before, after = (conftest_hooks.singled_out(source.tests) if source else set() for source in sources)
        return after - before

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
        for path in sorted({*self._edits.with_role(Role.TEST, Role.CONFIGURATION), *self._edits.test_files}):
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
