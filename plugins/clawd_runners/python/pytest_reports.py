"""The reports under pytest's FAILURES and ERRORS, whose titles give a test's name but not its file."""

import posixpath
import re
from collections import Counter, defaultdict

from clawd_runners._shared import ReportLines
from clawd_runners.python.tracebacks import Entry, Traceback, of_pytest

_REPORT_LIMIT = 50_000
_TEXT_CHARACTERS = 4_000_000
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?(?:_[^/]*+)?|[^/]*_tests?)\.py$")


class Report:
    def __init__(self, title: str, phase: str = "call") -> None:
        self.title = title
        self.phase = phase
        """"call" for a failure; for an error "setup", "teardown" or "collecting"."""
        self.lines = ReportLines()
        self.text = ""
        self.traceback = Traceback()

    def line_in(self, file: str) -> int | None:
        entries = self.traceback.entries
        return next((one.line for one in entries if one.file == file or one.file.endswith(f"/{file}")), None)

    def test_file(self, candidates: set[str]) -> str | None:
        """As far as the traceback tells. `candidates` are the files in which the progress shows a failure."""
        files = [entry.file for entry in self.traceback.entries]
        if candidates:
            only = min(candidates) if len(candidates) == 1 else None
            return next((file for file in files if file in candidates), only)
        outermost = files[0] if files and not posixpath.isabs(files[0]) else None
        return outermost if self.phase == "call" or _TEST_FILE.search(outermost or "") else None


class Reports:
    """The short summary lists tests in the order of their reports, which tells apart those with one title."""

    def __init__(self) -> None:
        self.of_tests: list[Report] = []
        self.of_files: dict[str, Report] = {}
        self._by_title: defaultdict[tuple[bool, str], list[Report]] = defaultdict(list)
        self._taken: Counter[tuple[bool, str]] = Counter()
        self._open: Report | None = None
        self._room = _TEXT_CHARACTERS

    def open(self, title: str, phase: str) -> Report | None:
        """None if there is no room for it."""
        self.close()
        if len(self.of_tests) + len(self.of_files) >= _REPORT_LIMIT:
            return None
        report = self._open = Report(title[:1000], phase)
        if phase == "collecting":
            self.of_files.setdefault(report.title, report)
        else:
            self.of_tests.append(report)
            self._by_title[phase != "call", without_subtest(report.title)].append(report)
        return report

    def close(self) -> None:
        if report := self._open:
            text = "\n".join(report.lines.drain())
            traceback = of_pytest(text)
            entries = traceback.entries
            report.traceback = Traceback(traceback.message[:500], entries[:30] + entries[30:][-10:])
            report.text = text if self._room > 0 else ""
            self._room -= len(text)
        self._open = None

    def add_one_line(self, file: str, line: int, message: str) -> None:
        """With --tb=line a failure has neither title nor traceback."""
        if len(lines := self._by_title[False, ""]) < _REPORT_LIMIT:
            lines.append(Report(""))
            lines[-1].traceback = Traceback(message[:500], (Entry(file, line, ""),))

    def take(self, name: str, message: str, *, is_error: bool) -> Report | None:
        """The report of the next line of the short summary."""
        key = is_error, without_subtest(title_of(name))
        if key in self._by_title:
            self._taken[key] += 1
            return self._by_title[key][min(self._taken[key], len(self._by_title[key])) - 1]
        key = is_error, ""
        start = self._taken[key]
        # What a test printed may look like such a line, and the summary cuts its messages short.
        for at, report in enumerate(self._by_title.get(key, [])[start : start + 20], start):
            if report.traceback.message.startswith(message.removesuffix("...")[:500]):
                self._taken[key] = at + 1
                return report
        return None

    def has_title(self, name: str) -> bool:
        title = without_subtest(title_of(name))
        return (False, title) in self._by_title or (True, title) in self._by_title

    def rewind(self) -> None:
        self._taken.clear()


def title_of(name: str) -> str:
    path, bracket, parameters = name.partition("::")[2].partition("[")
    return path.replace("::", ".") + bracket + parameters


def name_of(file: str, title: str) -> str:
    path, bracket, parameters = title.partition("[")
    return f"{file}::{path.replace('.', '::')}{bracket}{parameters}"


def without_subtest(title: str) -> str:
    """A subtest's title ends in ` [message]`, ` (values)` or both."""
    if " " not in title:
        return title
    function = title.partition(" ")[0]
    if "[" not in function:
        return function if title[len(function) + 1 :].startswith(("(", "[")) else title
    if title.endswith(")") and "] (" in title:
        title = title.partition("] (")[0] + "]"
    return title.partition("] [")[0] + "]" if "] [" in title else title
