"""Jest's output."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from operator import itemgetter

from clawd_runners._shared import lines_from
from clawd_runners.javascript.errors import ErrorReader
from clawd_runners.javascript.group_tree import Tree
from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.titles import one_line
from clawd_wrap.api import Failure, Reader, counted, excerpt, hookimpl, on, on_all, untwinned

_FILE = r" *+(?P<file>[^\s>][^>\n]*\.\w++)(?: \(\d[^()\n]*+\))? *+$"
_TIME = re.compile(r"[\d.]++ ?m?s\)")
_NOT_TESTS = ("Console", "Validation Warning:", "Deprecation Warning:")
_IN_REPORT = re.compile(r" {4}|\s*+$")
_AFTER_TITLE = re.compile(r"\s*+$|  ● |Test Suites: | ?(?:PASS|FAIL) ")
_RETRY_LIMIT = 10_000


class Jest(ErrorReader):
    boss = "JEST"
    wake = (
        r"PASS {1,3}\S.*\.[cm]?[jt]sx?\b",
        r"FAIL {1,3}\S.*\.[cm]?[jt]sx?\b",
        r"Test Suites: \d",
        r"::group::Errors thrown in ",
        r"No tests found, exit",
        r"LOGGING RETRY ERRORS ",
    )
    empty = (r"No tests found(?:, exiting| related to)", r"No failed test found")

    def begin(self) -> None:
        self.file = self.path = self.scope = ""
        self.retrying: list[str] = []
        self.retried: list[tuple[str, str]] = []
        self.tree = Tree(" › ")
        self.suites: Counter[str] = Counter()
        self.in_tree = self.in_title = self.recapping = self.closed = False

    # A test's output may lack its last newline.
    @on(rf" ?(?:PASS|FAIL) {_FILE}", rf"(?>\S.*?(?<=\S)FAIL ){_FILE}")
    def file_line(self, match: re.Match[str]) -> None:
        if self.run.finished and not self.recapping:
            self.next_run()
        project, self.path = _project_and_path(match["file"])
        self.file = f"{project} {self.path}".strip()
        if not self.recapping:
            self.run.finished_units.update(self.run.passing_room.take([self.file]))
        if self.retrying:
            self.retried += [(self.file, title) for title in self.retrying]
            self.retrying.clear()
        self.tree.open(0, self.file)
        self.in_tree = not self.recapping

    @on(r"(?:::group::|##\[group\])Errors thrown in (?P<file>.+)")
    def github_group(self, match: re.Match[str]) -> None:
        self.file = self.path = match["file"]

    @on_all(r"  ((?>(?:  )*))(?:([✓√✕×○✎]) )?(\S.*)")
    def tree_lines(self, lines: list[tuple[str, str, str]]) -> None:
        """The verbose reporter's tests, under their describe blocks."""
        if not self.in_tree:
            return
        if self.run.passing_room.left <= 0:
            self.run.passed_so_far += list(map(itemgetter(1), lines)).count("✓")
            return
        passed, name = [], self.tree.name
        for indent, mark, text in lines:
            depth = len(indent) // 2 + 1
            if not mark:
                self.tree.open(depth, text)
            elif mark in "✓√":
                passed.append(name(depth, _untimed(text)))
            elif mark in "○✎":
                self.run.skips([name(depth, text.partition(" ")[2])])
        self.run.passes(passed)

    @on(r"  console\.\w+$")
    def printed(self, match: re.Match[str]) -> None:
        self.in_tree = False

    @on(r"  ● Test suite failed to run")
    def unloaded(self, match: re.Match[str]) -> None:
        self.in_tree = False
        self.run.finished_units.discard(self.file)
        self.read_report(match.string, _IN_REPORT.match, partial(self.fail_to_load, self.path))

    @on(r"● Validation Error", r"\w*Error: Jest: (?:Got error running globalSetup|Failed to parse)")
    def cannot_start(self, match: re.Match[str]) -> None:
        message = "" if match.string.startswith("●") else match.string
        self.read_report(match.string, re.compile(" |$").match, partial(self.fail_to_load, "", message=message))

    @on(r"  ● (?P<title>\S.*)")
    def failure_title(self, match: re.Match[str]) -> None:
        self.in_tree = False
        if self.file and not self.recapping and match["title"].rstrip() not in _NOT_TESTS:
            self.in_title = True
            self.read_report(match.string, self._in_failure, self._failure)

    def _in_failure(self, line: str) -> bool:
        self.in_title = self.in_title and not _AFTER_TITLE.match(line)
        return self.in_title or bool(_IN_REPORT.match(line))

    def _failure(self, report: list[str]) -> None:
        end = next((at for at, line in enumerate(report) if not line.strip()), 1)
        title = one_line(report[:end]).removeprefix("  ● ")
        self.fail(f"{self.file} › {title}", self.path, self.file, report[end:], report)

    @on(r" LOGGING RETRY ERRORS  (?P<title>.*)")
    def retry(self, match: re.Match[str]) -> None:
        """It comes before the line of its file, whether or not the test passed in the end."""
        if len(self.retried) + len(self.retrying) < _RETRY_LIMIT:
            self.retrying.append(match["title"][:1000])

    @on(r"Jest: (?:.*coverage threshold for |Coverage (?:data )?for |Uncovered count for )")
    def coverage_gate(self, match: re.Match[str]) -> None:
        self.run.gated = True

    @on(r"Snapshots: .*\d (?:files? )?obsolete")
    def obsolete_snapshots(self, match: re.Match[str]) -> None:
        """Only some versions fail for these."""
        self.run.gated_if_red = True

    @on(r"Summary of all failing tests")
    def recap(self, match: re.Match[str]) -> None:
        self.recapping = bool(self.file)

    @on(r"(?>(?:\S.*?)??(?<! )Test Suites: )(?P<counts>.*total)")
    def suites_line(self, match: re.Match[str]) -> None:
        if self.closed:
            self.next_run()
        self.suites = counted(match["counts"])
        self.run.started, self.recapping = True, False

    @on(r"Tests: ++(?P<counts>.*\d total)")
    def tests_line(self, match: re.Match[str]) -> None:
        counts, suites = counted(match["counts"]), self.suites
        if suites:
            self.run.count(counts["failed"], counts["passed"], counts["skipped"] + counts["todo"])
            # A terminal shows the same lines, with running counts, while files remain.
            self.run.finished = suites["failed"] + suites["passed"] + suites["skipped"] >= suites["total"]

    @on(r"Ran all test suites(?P<scope>.*)")
    def closing_line(self, match: re.Match[str]) -> None:
        self.run.stopped |= not self.run.finished
        self.closed = True
        self.scope = match["scope"]
        if "--watch" in self.argv or "--watchAll" in self.argv:
            self.cycle_ended(match)

    @on(r"Watch Usage")
    def cycle_ended(self, match: re.Match[str]) -> None:
        self.run.partial = not re.fullmatch(r"(?: in \d+ projects)?\.", self.scope)
        if self.run.partial and self.run.skipped:
            self.run.finished_units.clear()
        self.next_round()

    def end(self) -> None:
        super().end()
        if self.retried:
            # A retry's heading joins the titles with spaces, so only another line can tell where they part.
            names = {name.replace(" › ", " "): name for name in (*self.run.passed_names, *self.run.failures)}
            for file, title in self.retried:
                self.run.passed_on_retry(names.get(f"{file} {title}".replace(" › ", " "), f"{file} › {title}"))


def _untimed(text: str) -> str:
    title, _, time = text.rpartition(" (")
    return title if title and _TIME.fullmatch(time) else text


def _project_and_path(text: str) -> tuple[str, str]:
    """Without colour only a space parts them, but a path has a folder, if only `./`."""
    parted = re.search(r"  ++| (?=\.\.?/)", text) or re.match(r"(?:@\S++ )?(?>(?:[^\s/]++ )*)(?=\S*/)|", text)
    at = parted.end() if parted else 0
    return text[:at].strip(), text[at:].removeprefix("./")


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Jest]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != Jest.boss:
        return None
    name, nth = untwinned(failure.name)
    file, _, title = name.partition(" › ")
    in_file = lines_from(lines, naming(failure.file or file, lines, " ?FAIL ", "(?: |$)"))
    return excerpt(in_file, rf"  ● {re.escape(title)} *$", r"  ● |\S| (?:PASS|FAIL|RUNS) | › \d", nth=nth)
