"""Vitest's output."""

import contextlib
import json
import re
from functools import partial
from operator import itemgetter
from typing import Any

from clawd_runners._shared import shield_run
from clawd_runners.javascript.errors import ErrorReader, first_line
from clawd_runners.javascript.titles import one_line
from clawd_wrap.api import Reader, counted, hookimpl, on, on_all

# A project's label is "|name| " without colour and " name  " with it.
_PROJECT = r"(?:\|([^|\n]++)\| | (\S++(?>(?: \S++)*))  )?"
_HEADING = re.compile(rf" FAIL  (?!Tests failed\. ){_PROJECT}(\S.*)")
_ERROR = re.compile(r"[A-Za-z_$][\w$.]*+(?: Error| \[\w++\])?:(?: |$)")
_IN_REPORT = re.compile(r"(?!⎯| Test Files  \d)")
# Reports go to stderr, so these lines of stdout can turn up in the middle of one.
_FROM_STDOUT = re.compile(r" ++(?:[✓×❯↓·] |RUN  v\d|Tests  \d|Start at  \d|Duration  \d)")
_HEADING_LIMIT = 200_000
_TITLE_LINES = 30
_JSON = r'\{"numTotalTestSuites":'


class Vitest(ErrorReader):
    boss = "VITEST"
    wake = (
        r"RUN  v\d",
        r"DEV  v\d",
        r"Test Files  \d",
        r"⎯⎯*+ Failed (?:Tests|Suites) \d",
        r"No test files found, ex",
        _JSON,
    )
    empty = r"No test files found"
    crash = r"⎯+ Unhandled Errors? ⎯"
    stop = r" *+Cancelling test run"

    name_filter = False

    def begin(self) -> None:
        self.section = self.tests = ""
        self.file = ("", "", "")
        self.headings: list[tuple[str, str, list[str]]] = []
        self.files_left = False
        self.red_files: dict[str, tuple[int, int]] = {}

    @on(r" (?P<mode>RUN|DEV)  v\d", r" (?P<mode>RERUN) ")
    def header(self, match: re.Match[str]) -> None:
        if self.run.finished or self.run.empty:
            self.next_run()
        if not self.run.started:
            self.run.started = True
            self.run.partial = match["mode"] == "RERUN"

    @on(r" ++Test name pattern: ")
    def filtered(self, match: re.Match[str]) -> None:
        self.name_filter = True

    @on(rf" [✓❯↓] {_PROJECT}(\S++(?>(?: [^\s(>]++)*)) \((\d+ tests?[^)\n]*+)\)")
    def file_line(self, match: re.Match[str]) -> None:
        counts, self.file = counted(match[4]), (match[1], match[2], match[3])
        tests = counts["test"] + counts["tests"]
        failed, passed = counts["failed"], tests - counts["failed"] - counts["skipped"] - counts["todo"]
        for unit in self.run.passing_room.take([_labelled(*match.group(1, 2, 3))] if tests else []):
            self.run.finished_units.add(unit)
            if failed:
                self.red_files[unit] = failed, passed
        self.run.failed_so_far += failed
        self.run.passed_so_far += passed

    @on_all(rf" ✓ {_PROJECT}([^>\n]++> .*) \d++ms( \(retry)?")
    def verbose_passes(self, tests: list[tuple[str, str, str, str]]) -> None:
        self.run.passes([_labelled(*test[:3]) if test[0] or test[1] else test[2] for test in tests])
        for test in filter(itemgetter(3), tests):
            self.run.passed_on_retry(_labelled(*test[:3]))

    @on(r"   ✓ (?P<title>.*) \d++ms \(retry x")
    def retried(self, match: re.Match[str]) -> None:
        """Under its file's line. One that is indented further lacks the titles of its suites."""
        if self.file[2]:
            self.run.passed_on_retry(_labelled(*self.file[:2], f"{self.file[2]} > {match['title']}"))

    @on(rf" ↓ {_PROJECT}([^>\n]++> .*)")
    def verbose_skip(self, match: re.Match[str]) -> None:
        self.run.skips([_labelled(*match.groups())])

    @on(r" × .* > ")
    def verbose_failure(self, match: re.Match[str]) -> None:
        self.run.failed_so_far += 1

    @on(r"⎯+ Failed (?P<section>Tests|Suites) \d+ ⎯")
    def report_section(self, match: re.Match[str]) -> None:
        self.section = match["section"]
        self.run.forget_failures()

    @on(_HEADING.pattern)
    def failure_title(self, match: re.Match[str]) -> None:
        self.headings = [(match[1], match[2], [match[3]])]
        if self.section:
            self.follow(self._heading_line)
        else:
            self._failures([])

    def _heading_line(self, line: str) -> bool:
        """Tests with the same error share one report, under all their headings. A title may span lines."""
        title = self.headings[-1][2]
        if match := _HEADING.match(line):
            self.headings += [(match[1], match[2], [match[3]])] if len(self.headings) < _HEADING_LIMIT else []
        elif _ERROR.match(line):
            self.read_report(line, _IN_REPORT.match, self._failures)
        elif _IN_REPORT.match(line) and not _FROM_STDOUT.match(line) and len(title) < _TITLE_LINES:
            title += [line] if line or title[1:] else []
        else:  # what was thrown is no error
            thrown, title[1:] = title[1:], []
            self._failures(thrown)
            return False
        return True

    def _failures(self, error: list[str]) -> None:
        headings, self.headings = self.headings, []
        for plain, coloured, lines in headings:
            title = one_line(lines)
            file = title.partition(" > ")[0].partition(" [ ")[0]
            unit, report = _labelled(plain, coloured, file), [f" FAIL  {title}", *error]
            if self.section == "Suites":
                self._broken_suite(title, file, unit, report)
            elif " > " in title:
                self.fail(_labelled(plain, coloured, title), file, unit, error, report)

    def _broken_suite(self, title: str, file: str, unit: str, report: list[str]) -> None:
        message = first_line(report[1:])
        if message.startswith("Error: Obsolete snapshots found"):
            self.run.gated = True
            return
        self.run.finished_units.discard(unit)
        if " > " in title:
            self.run.crashed = True
            self.run.not_reached(f"{title} > ")
        else:
            self.fail_to_load(file, report, message)

    @on(r"⎯+ Startup Error ⎯")
    def cannot_start(self, match: re.Match[str]) -> None:
        self.read_report(match.string, re.compile(r" |$|\w*Error\b").match, partial(self.fail_to_load, ""))

    @on(r" Test Files  (?P<counts>.*)\((?P<files>\d{1,12})\)")
    def files_line(self, match: re.Match[str]) -> None:
        self.files_left = counted(match["counts"]).total() < int(match["files"])

    @on(r" {6}Tests  (?P<counts>\d.*|no tests)")
    def tests_line(self, match: re.Match[str]) -> None:
        self.tests = match["counts"]

    @on(r" {6}Tests (?P<counts>\d.*)")
    def running_counts(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        self.run.failed, self.run.passed = counts["failed"] or None, counts["passed"] or None

    @on(r"   (?:Start at|Duration)  \d")
    def closing_line(self, match: re.Match[str]) -> None:
        if self.tests:
            collected = re.search(r"\((\d{1,12})\)", self.tests)
            counts, self.tests = counted(self.tests), ""
            if collected and counts.total() < int(collected[1]):  # --bail stopped inside a file
                self.run.stopped = True
                self.run.finished_units -= self.red_files.keys()
            self.run.count(counts["failed"], counts["passed"], counts["skipped"] + counts["todo"])
            self.run.stopped |= self.files_left
            shield_run(self)

    @on(r" (?:PASS|FAIL) +(?:Waiting|Tests failed\. Watching) for file changes")
    def cycle_ended(self, match: re.Match[str]) -> None:
        if self.name_filter or self.run.stopped:
            self.run.finished_units.clear()
        if self.run.partial:
            self._leave_out_replayed_files()
        self.name_filter = False
        self.next_round()

    @on(rf"{_JSON}.*")
    def json_report(self, match: re.Match[str]) -> None:
        """The counts come first, so they survive when the line is too long to keep."""
        counts = {kind: int(count) for kind, count in re.findall(r'"num([A-Za-z]+)Tests":(\d{1,12})', match[0][:400])}
        if self.run.finished or "Failed" not in counts:
            return
        self.run.count(counts["Failed"], counts.get("Passed"), counts.get("Pending", 0) + counts.get("Todo", 0))
        with contextlib.suppress(ValueError, LookupError, TypeError):
            for file in json.loads(match[0])["testResults"]:
                self._json_file(file["name"], file)

    def _json_file(self, path: str, file: dict[str, Any]) -> None:
        if file["status"] == "failed" and not file["assertionResults"]:
            self.fail_to_load(path, [path, *file.get("message", "").splitlines()])
        for test in (test for test in file["assertionResults"] if test["status"] == "failed"):
            name = " > ".join(filter(None, [path, *test["ancestorTitles"], test["title"]]))
            error = "\n".join(test.get("failureMessages") or ()).splitlines()
            self.fail(one_line(name.split("\n")), path, None, error, error)

    def end(self) -> None:
        super().end()
        self._failures([])

    def _leave_out_replayed_files(self) -> None:
        """A rerun's summary also counts the files of earlier cycles; only a red file that ran has its errors listed."""
        ran = {failure.unit for failure in self.run.failures.values()}
        replayed = self.red_files.keys() - ran
        failed = sum(failed for unit, (failed, _) in self.red_files.items() if unit in ran)
        self.run.finished_units -= replayed
        self.run.failed = max(failed, len(self.run.failures))
        if self.run.passed:
            self.run.passed = self.run.passed_so_far - sum(self.red_files[unit][1] for unit in replayed) or None


def _labelled(plain_project: str | None, coloured_project: str | None, name: str) -> str:
    project = plain_project or coloured_project
    return f"{name} [{project}]" if project else name


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Vitest]
