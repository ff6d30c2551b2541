"""Puts together what pytest's progress, reports, short summary and closing line say of one session."""

import re
from collections import Counter, defaultdict, deque
from itertools import islice
from typing import NamedTuple

from clawd_runners._volatile_names import SteadyNames
from clawd_runners.python.pytest_reports import Report, Reports, name_of, title_of, without_subtest

_LIMIT = 200_000


class Result(NamedTuple):
    """A failure or an error. One test has several if its subtests or its teardown fail."""

    name: str
    message: str = ""
    report: Report | None = None


class Results:
    def __init__(self) -> None:
        self.reports = Reports()
        self.steady = SteadyNames()
        self.listed: list[Result] = []
        self.listed_files: dict[str, str] = {}
        """The files that did not load, with their messages."""
        self.announced: list[str] = []
        """The failures and errors of verbose lines."""
        self.marked: dict[str, list[str]] = {"F": [], "E": [], "u": []}
        """The file of each such mark in the progress."""
        self.retried: set[str] = set()
        self.counts: Counter[str] = Counter()

    def mark(self, file: str, marks: str) -> None:
        for mark, files in self.marked.items():
            if file and len(files) < _LIMIT:
                files += [file] * marks.count(mark)

    def announce(self, name: str) -> None:
        if len(self.announced) < _LIMIT:
            self.announced.append(name[:1000])

    def retry(self, name: str) -> None:
        if len(self.retried) < _LIMIT:
            self.retried.add(name[:1000])

    def add_listed(self, rest: str, *, is_error: bool) -> None:
        """`rest` follows FAILED or ERROR in the short summary."""
        name = self.node_id(rest)
        message = rest[len(name) :].strip().removeprefix("- ")[:500]
        if len(self.listed) + len(self.listed_files) >= _LIMIT:
            return
        if "::" not in name and (is_error or name in self.reports.of_files):
            self.listed_files[name[:1000]] = message
        else:
            self.listed.append(Result(name[:1000], message, self.reports.take(name, message, is_error=is_error)))

    def forget_list(self) -> None:
        self.listed, self.listed_files = [], {}
        self.reports.rewind()

    def node_id(self, rest: str) -> str:
        """What comes before " - message". Parameters may hold that separator too."""
        name = rest.partition(" - ")[0].rstrip()
        if "[" not in name.partition("::")[2]:
            return name
        candidates = [rest[: match.start() + 1] for match in islice(re.finditer(r"\](?: - | *$)", rest), 10)]
        return next(filter(self.reports.has_title, candidates), candidates[0] if candidates else name)

    @property
    def errors(self) -> int:
        return self.counts["error"] + self.counts["errors"]

    @property
    def counted(self) -> int:
        """How many results the closing line has, of any kind."""
        return sum(number for word, number in self.counts.items() if not word.startswith(("warning", "deselected")))

    def unloaded(self) -> list[Result]:
        files = self.reports.of_files
        # Without the short summary, only the count of errors shows that a title was not printed by a test.
        titled = list(files)[: self.errors] if self.counts else files
        names = self.listed_files or dict.fromkeys(titled, "")
        return [Result(name, message, files.get(name)) for name, message in names.items()]

    def failures(self) -> list[Result]:
        """A result that cannot be placed in a file has no name."""
        reported = self.counts["failed"] + max(self.errors - len(self.unloaded()), 0)
        if self.listed and (len(self.listed) >= reported or not self.reports.of_tests):
            return self.listed
        # -r can leave the failures, the errors or both out of the short summary.
        taken = {id(result.report) for result in self.listed}
        rest = [result for result in self._unlisted() if not result.report or id(result.report) not in taken]
        names = {result.name for result in self.listed}
        return self.listed + [result for result in rest if result.report or result.name not in names]

    def _unlisted(self) -> list[Result]:
        announced: defaultdict[str, deque[str]] = defaultdict(deque)
        for name in self.announced:
            announced[without_subtest(title_of(name))].append(name)
        results = []
        for report, file in self._placed_reports():
            title = without_subtest(report.title)
            name = announced[title].popleft() if announced[title] else name_of(file, title) if file else ""
            results.append(Result(name, report=report))
        return results + [Result(name) for names in announced.values() for name in names]

    def _placed_reports(self) -> list[tuple[Report, str | None]]:
        placed: list[tuple[Report, str | None]] = []
        for mark in "FE":
            reports = [report for report in self.reports.of_tests if (report.phase == "call") == (mark == "F")]
            if len(reports) == len(self.marked[mark]):
                placed += zip(reports, self.marked[mark], strict=True)
                continue
            candidates = {*self.marked[mark], *self.marked["u"]}
            files = [report.test_file(candidates) for report in reports]
            # The report of a test with failed subtests has no traceback, and follows theirs.
            known = {without_subtest(one.title): file for one, file in zip(reports, files, strict=True) if file}
            placed += [
                (one, file or (None if one.traceback.entries else known.get(one.title)))
                for one, file in zip(reports, files, strict=True)
            ]
        return placed
