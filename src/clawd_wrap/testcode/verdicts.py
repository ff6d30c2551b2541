"""Says of each test that no longer fails whether it was fixed, was rewritten or vanished."""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.testcode import doctests, expectations, names, rows
from clawd_wrap.testcode.cases import Test
from clawd_wrap.testcode.comparison import Comparison, Match, demands_of
from clawd_wrap.testcode.edits import Edits, Line
from clawd_wrap.testcode.exclusions import Exclusions, Finding, new_skips
from clawd_wrap.testcode.paths import Role, stem
from clawd_wrap.testcode.special_casing import Tailoring, tailorings
from clawd_wrap.testcode.suite import Found, Suite
from clawd_wrap.testcode.tracing import UNREADABLE
from clawd_wrap.testcode.versions import Change

State = Literal["fixed", "rewritten", "vanished"]
_ONLY_TESTS = "only tests or their configuration changed"


class Verdict(NamedTuple):
    state: State
    reason: str = ""
    """A fact that follows the test's name, as in "test_tax: it was deleted". A fix needs none."""
    lines: tuple[Line, ...] = ()
    new_name: str | None = None
    checks_kept: bool = False
    """Rewritten only because no code changed: it checks what it did, as after mending a fixture."""


FIXED = Verdict("fixed")


def judge(change: Change, failures: Sequence[Failure], outcome: Outcome, root: str = "") -> dict[str, Verdict]:
    """By name. `outcome` is that of the run in which they no longer failed; `root` is the suite's folder."""
    root = "" if root == "." else root.strip("/")
    before, after = Suite(change.before, outcome.boss, root), Suite(change.after, outcome.boss, root)
    paths = list(change.paths)
    for suite in (before, after) if paths else ():
        homes = [path for failure in failures for path in suite.named_files(failure)]
        suite.files.fetch([*(path for path in paths if suite.role(path) is not Role.DOCUMENT), *homes])
    before.learn_homes(failures if paths else ())
    after.homes = before.homes
    run = _Judge(Edits(before, after, paths), outcome)
    return {failure.name: run.verdict(failure) for failure in failures}


class _Judge:
    def __init__(self, edits: Edits, outcome: Outcome) -> None:
        self._edits = edits
        self._outcome = outcome
        self._comparison = Comparison(edits)
        self._exclusions = Exclusions(edits, outcome.boss)
        self._stored_rows = functools.cache(self._rows_in)
        self._tables: dict[Test, Verdict] = {}

    def verdict(self, failure: Failure) -> Verdict:
        try:
            verdict = self._by_syntax(failure) if self._needs_reading else self._of_doctest(failure) or FIXED
        except UNREADABLE:
            verdict = None
        verdict = verdict or self._by_files(failure)
        if failure.name in self._outcome.skipped_names and verdict.state != "vanished":
            return verdict._replace(state="vanished", reason="it was skipped", checks_kept=False)
        return verdict

    @functools.cached_property
    def _needs_reading(self) -> bool:
        edits = self._edits
        return (
            bool(edits.test_files or self._tailorings)
            or edits.paths != edits.with_role(Role.SUBJECT)
            or not edits.changes_code
        )

    def _by_syntax(self, failure: Failure) -> Verdict | None:
        found = self._edits.before.find(failure)
        if found is None:
            homes = self._edits.before.named_files(failure)
            return self._of_doctest(failure) or self._of_stored_row(failure.name, homes)
        if self._became_unreadable(found.tests[0].path) or not found.tests[0].is_readable:
            return None
        return self._of_table(failure, found) if len(found.tests) > 1 else self._of_rows(failure, found)

    def _of_table(self, failure: Failure, found: Found) -> Verdict:
        """All the failures of a table whose rows cannot be told apart share a verdict."""
        if (first := found.tests[0]) not in self._tables:
            self._tables[first] = self._of_rows(failure, found)._replace(new_name=None)
        return self._tables[first]

    def _of_rows(self, failure: Failure, found: Found) -> Verdict:
        verdicts = [self._of_test(failure, test, found.subtest) for test in found.tests]
        worst = next((verdict for verdict in verdicts if verdict.state != "fixed"), verdicts[0])
        if worst.state == "vanished" and any(verdict.state != "vanished" for verdict in verdicts):
            return worst._replace(state="rewritten", reason="one of its cases was changed or removed", new_name=None)
        return worst

    def _of_doctest(self, failure: Failure) -> Verdict | None:
        edits = self._edits
        for path in set(edits.before.named_files(failure)).intersection(edits.with_role(Role.SUBJECT)):
            old = doctests.examples(path, edits.before.files.text(path) or "", failure)
            new = doctests.condensed(edits.after.files.text(path) or "")
            if path in edits.after.files.paths and any(example not in new for example in old):
                return Verdict("rewritten", "an example in it was changed or removed", edits.lines_of(path))
        return None

    def _became_unreadable(self, path: str) -> bool:
        return path in self._edits.after.files.paths and self._edits.after.tests(path) is None

    def _of_test(self, failure: Failure, old: Test, subtest: str) -> Verdict:
        match = self._comparison.match(old, subtest)
        if not match.heirs:
            return self._gone(failure, old)
        new = match.heirs[0]
        new_name = self._new_name(failure, old, new)
        has_passed = (new_name or failure.name) in self._outcome.passed_names
        if not has_passed and (absence := self._absence(old, subtest, match, new_name)):
            return Verdict("vanished", absence.reason, absence.lines or self._lines(old, match.heirs), new_name)
        if verdict := self._of_distant_row(failure.name, old, new, has_passed=has_passed):
            return verdict
        if finding := self._rewriting(old, subtest, match):
            return Verdict("rewritten", finding.reason, finding.lines or self._lines(old, match.heirs), new_name)
        if self._only_tests_changed:
            lines = self._lines(old, match.heirs) or self._edits.lines_of(self._edits.to_tests[0])
            return Verdict("rewritten", _ONLY_TESTS, lines, new_name, checks_kept=True)
        return Verdict("fixed", new_name=new_name)

    def _of_stored_row(self, name: str, homes: Sequence[str]) -> Verdict | None:
        for path in self._stored:
            before, after = self._stored_rows(path)
            is_read = before and any(self._edits.before.mentions(home, stem(path)) for home in homes)
            if is_read and (label := rows.lost_row(before, after, name)):
                if label in after:
                    return Verdict("rewritten", "its case was changed", self._edits.lines_of(path))
                return Verdict("vanished", "its case was removed", self._edits.lines_of(path))
        return None

    def _of_distant_row(self, name: str, old: Test, new: Test, *, has_passed: bool) -> Verdict | None:
        edits = self._edits
        if "[" in name and old.titles == old.family and not has_passed:
            was, now = (_sources(suite, test) for suite, test in ((edits.before, old), (edits.after, new)))
            if rows.lost_parameter(name, was, now):
                return Verdict("vanished", "its case was removed", edits.lines_of(old.trace.spans[-1].path))
        return self._of_stored_row(name, [old.path])

    def _rows_in(self, path: str) -> list[dict[str, object]]:
        return [rows.stored_rows(suite.files.text(path) or "") for suite in (self._edits.before, self._edits.after)]

    def _gone(self, failure: Failure, old: Test) -> Verdict:
        others = self._edits.after.tests(old.path) or ()
        siblings = [test for test in others if test.family == old.family] if old.family != old.titles else []
        lines = self._lines(old, siblings[:1])
        if siblings and (failure.name in self._outcome.passed_names or len(siblings) >= self._rows_before(old)):
            return Verdict("rewritten", "its case was changed", lines)
        if siblings:
            return Verdict("vanished", "its case was removed", lines)
        if any(test.titles == old.titles for test in others) or failure.name in self._outcome.passed_names:
            return Verdict("rewritten", "it was replaced", lines)
        return Verdict("vanished", "it was deleted, or is no longer a test", self._edits.lines(old.spans[:1], []))

    def _rows_before(self, old: Test) -> int:
        return sum(test.family == old.family for test in self._edits.before.tests(old.path) or ())

    def _new_name(self, failure: Failure, old: Test, new: Test) -> str | None:
        old_path, new_path = (test.path.removeprefix(f"{self._edits.before.root}/") for test in (old, new))
        if (old.path, old.titles) == (new.path, new.titles):
            return None
        name = names.respelt(failure.name, old.titles, new.titles, old_path, new_path)
        return None if name == failure.name else name

    def _absence(self, old: Test, subtest: str, match: Match, new_name: str | None) -> Finding | None:
        """Why a test that is still written down did not run."""
        new = match.heirs[0]
        skips = new_skips(old, new, subtest)
        may_have_skipped = self._outcome.skipped or (self._outcome.skipped is None and not self._edits.changes_code)
        if any(skips) or (skips and may_have_skipped and not new_name) or new_name in self._outcome.skipped_names:
            return Finding("it is now skipped")
        if match.loss and old.has_subtest(subtest) and not new.has_subtest(subtest):
            return Finding("its case was removed")
        return self._exclusions.leaving_out(old, new)

    def _rewriting(self, old: Test, subtest: str, match: Match) -> Finding | None:
        if match.loss:
            return Finding(match.loss)
        for path in self._stored:
            if self._holds_to(path, old, subtest):
                return Finding("its stored expectation was changed", self._edits.lines_of(path))
        for tailoring in self._tailorings:
            if tailoring.concerns(demands_of(old, subtest), old.steps(subtest, "action")):
                return Finding(tailoring.reason, self._edits.lines([], [tailoring.span]))
        return self._exclusions.override(match.heirs[0].path)

    @functools.cached_property
    def _stored(self) -> list[str]:
        """The data files that were edited or deleted, and not merely moved."""
        before, after = self._edits.before, self._edits.after
        data = [path for path in self._edits.with_role(Role.EXPECTATION, Role.TEST) if not before.may_hold_tests(path)]
        added = {after.files.text(path) for path in data if path not in before.files.paths}
        return [path for path in data if path in before.files.paths and before.files.text(path) not in added]

    def _holds_to(self, path: str, test: Test, subtest: str) -> bool:
        before, after = self._edits.before, self._edits.after
        if before.role(path) is not Role.EXPECTATION:
            return expectations.is_expected_value(path, test.steps(subtest, "check"))
        lost = expectations.lost_entry(path, before.files.text(path) or "", after.files.text(path) or "", test)
        if lost is not None:
            return lost
        steps = test.steps(subtest, "check", "action")
        return expectations.is_named_after(path, test, subtest) or expectations.is_mentioned(path, steps)

    @functools.cached_property
    def _tailorings(self) -> list[Tailoring]:
        before, after = self._edits.before, self._edits.after
        try:
            return [found for path in self._edits.with_role(Role.SUBJECT) for found in tailorings(before, after, path)]
        except UNREADABLE:
            return []

    @functools.cached_property
    def _only_tests_changed(self) -> bool:
        return not self._edits.changes_code and bool(self._edits.to_tests)

    def _lines(self, old: Test, heirs: Sequence[Test]) -> tuple[Line, ...]:
        return self._edits.lines(old.trace.spans, [span for heir in heirs for span in heir.trace.spans])

    def _by_files(self, failure: Failure) -> Verdict:
        """For a test that cannot be read as syntax."""
        edits, title = self._edits, names.title(failure.name)
        named = edits.before.named_files(failure)
        homes = [path for path in edits.paths if path in named or edits.before.role(path) is Role.TEST]
        if failure.name not in self._outcome.passed_names and (absence := self._file_absence(failure, title, homes)):
            return Verdict("vanished", *absence)
        for path in set(named).intersection(edits.paths) if names.has_file(failure) else ():
            if not edits.changes_code:
                return Verdict("rewritten", _ONLY_TESTS, edits.lines_of(path))
            if edits.before.role(path) is Role.TEST and None in (
                edits.before.files.text(path),
                edits.after.files.text(path),
            ):
                return Verdict("rewritten", "its file changed, and is too large to compare")
        return (
            Verdict("rewritten", _ONLY_TESTS, edits.lines_of(edits.to_tests[0])) if self._only_tests_changed else FIXED
        )

    def _file_absence(self, failure: Failure, title: str, homes: list[str]) -> Finding | None:
        before, after = self._edits.before, self._edits.after
        named = before.named_files(failure)
        had = [path for path in (*homes, *self._edits.test_files) if before.mentions(path, title)]
        lost = [path for path in named if names.has_file(failure) and path not in after.files.paths]
        lost += [path for path in had if path not in after.files.paths or after.files.text(path) is not None]
        if lost and not any(after.mentions(path, title) for path in self._edits.paths):
            return Finding("it was deleted", self._edits.lines_of(lost[0]))
        return self._exclusions.leaving_out_by_title(named[0], title) if named else None


def _sources(suite: Suite, test: Test) -> str:
    return "".join(suite.files.text(path) or "" for path in {span.path for span in test.trace.spans})
