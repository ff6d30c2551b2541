"""Mocha's output."""

import re
from collections.abc import Sequence

from clawd_runners.javascript.errors import ErrorReader, error_line, first_line, frame_of, frames_in
from clawd_runners.javascript.group_tree import Tree
from clawd_wrap.api import Failure, Reader, excerpt, hookimpl, json_string, on, on_all, untwinned

_TIME = re.compile(r"(?: \(\d++ms\)|: \d++ms)$")
HOOK = re.compile(r'"(?:before|after) (?:each|all)" hook')
_TITLE_LINES = 30
_MESSAGE_END = re.compile(r" {6}at | {5}Error: [Tt]imeout of \d")
_AFTER_REPORTS = re.compile(r"  \(Results\)|npm (?:error|ERR!) ")
_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"'


class MochaReports(ErrorReader):
    """The numbered reports that follow Mocha's counts. Their messages may quote another run."""

    def begin(self) -> None:
        self.spec = ""
        self.expect_reports(0)

    def expect_reports(self, count: int) -> None:
        self.expected, self.reported, self.in_message = count, 0, False
        self.titles: list[str] = []

    @property
    def is_reporting(self) -> bool:
        return self.in_message or 0 < self.reported < self.expected

    @on(r"  (?P<number>\d{1,9})\) (?P<title>.*)")
    def report(self, match: re.Match[str]) -> None:
        if self.reported + 1 == int(match["number"]) <= self.expected:
            self.reported, self.in_message, self.titles = self.reported + 1, True, [match["title"]]
            self.in_title, self.previous = True, match.string
            self.read_report(match.string, self._in_report, self._failure)

    def _in_report(self, line: str) -> bool:
        if self.in_title:
            self.in_title = line.startswith(" " * (5 + 2 * len(self.titles))) and len(self.titles) < _TITLE_LINES
            self.titles += [line.strip()] if self.in_title else []
            self.in_title &= not line.endswith(":")
        previous, self.previous = self.previous, line
        if not line:
            return bool(previous) and not previous.startswith("      at ")
        return not line.startswith(f"  {self.reported + 1}) ") and not _AFTER_REPORTS.match(line)

    def _failure(self, report: list[str]) -> None:
        title, error = " ".join(self.titles).strip().removesuffix(":"), report[len(self.titles) :]
        name = f"{self.spec} › {title}" if self.spec else title
        self.run.fail(name, *frame_of("Context", error) or (None, None))
        self.explain(name, first_line(error), list(frames_in(error)), report)
        if hook := HOOK.search(name):
            self.run.not_reached(name[: hook.start()])
        self.in_message = not any(map(_MESSAGE_END.match, error))

    @on(r" {6}at ")
    def late_frame(self, match: re.Match[str]) -> None:
        """The message had blank lines in it, which looked like the report's end."""
        if self.in_message and (frame := frame_of("Context", [match.string])):
            self.run.locate(frame.file, frame.line or 0)
        self.in_message = False


class Mocha(MochaReports):
    boss = "MOCHA"
    wake = (
        r"[>$] .*\bmocha\b",
        r"\d+ passing \(\d",
        r"Exception during run: ",
        r"Error: No test files found",
        r'"stats": \{$',
        r'\["start",\{',
    )
    empty = r"Error: No test files found"

    def begin(self) -> None:
        super().begin()
        self.tree = Tree(" ")
        self.stats: dict[str, int] = {}
        self.json_list = self.json_failure = ""

    @on(r" Exception during run: (?P<error>.*)")
    def cannot_load(self, match: re.Match[str]) -> None:
        self.read_report(match["error"], re.compile(r"(?!npm |> \S++ \S)").match, self._load_error)

    def _load_error(self, error: list[str]) -> None:
        self.fail_to_load("", error, error_line(error))

    @on(r"  (?P<passed>\d{1,12}) passing \(\d++\w++\)$")
    def passing_line(self, match: re.Match[str]) -> None:
        if not self.is_reporting:
            self._after_counts(ticked=False)
            self.run.count(0, int(match["passed"]), 0)
            self.expect_reports(0)
            self.follow(self._other_count)

    def _other_count(self, line: str) -> bool:
        match = re.fullmatch(r"  (\d{1,12}) (pending|failing)", line)
        if match and match[2] == "pending":
            self.run.skipped = int(match[1])
        elif match:
            self.run.failed = self.expected = int(match[1])
        return bool(match)

    @on_all(r"  ((?>(?:  )*))(?:([✔✓√-]) )?(\S.*)")
    def tree_lines(self, lines: list[tuple[str, str, str]]) -> None:
        if self.is_reporting:
            return
        for indent, mark, text in lines:
            depth = len(indent) // 2
            if not mark:
                self.tree.open(depth, text)
            elif mark != "-":
                self._tick(depth, _TIME.sub("", text) if text.endswith(("ms", "ms)")) else text)
            elif depth <= len(self.tree.groups):
                self.run.skips([self.tree.name(depth, text)])

    def _tick(self, depth: int, title: str) -> None:
        if self.run.finished:
            self._after_counts(ticked=True)
        if depth <= len(self.tree.groups):
            self.run.passes([self.tree.name(depth, title)])
        else:
            self.run.passed_so_far += 1

    def _after_counts(self, *, ticked: bool) -> None:
        """More output after counts: they closed a run if they agree with what came before, or a test printed them."""
        if not self.run.finished:
            return
        ticks = self.run.passed_so_far
        ticks_agree = ticks == self.run.passed or (not ticks and (self.reported or not ticked))
        if ticks_agree and self.reported == self.expected and not self.argv:
            tree = self.tree
            self.next_run()
            self.tree = tree
        else:
            self.run.finished = self.run.stopped = False
            self.run.failed = self.run.passed = None
            self.run.forget_failures()
            self.expect_reports(0)

    @on(r"\S+ \[mocha\] waiting for changes")
    def cycle_ended(self, match: re.Match[str]) -> None:
        self.next_round()

    @on(r'    "(?P<key>passes|pending|failures)": (?P<count>\d{1,12}),$')
    def json_count(self, match: re.Match[str]) -> None:
        self.stats[match["key"]] = int(match["count"])

    @on(r'  "(?P<key>tests|pending|failures|passes)": \[')
    def json_list_start(self, match: re.Match[str]) -> None:
        if len(self.stats) == 3:
            self.json_list = match["key"]
            self.run.count(self.stats["failures"], self.stats["passes"], self.stats["pending"])

    @on(
        rf'      "fullTitle": (?P<title>{_STRING})',
        rf'\["(?P<event>pass|fail)",\{{.*?"fullTitle":(?P<title>{_STRING})',
    )
    def json_test(self, match: re.Match[str]) -> None:
        kind = match.groupdict().get("event") or self.json_list
        if kind in ("fail", "failures"):
            self.json_failure = json_string(match["title"])
            self.run.fail(self.json_failure)
            if stack := re.search(rf'"stack":(?P<stack>{_STRING})', match.string):
                self.json_stack(stack)
        elif kind in ("pass", "passes"):
            self.run.passes([json_string(match["title"])])
            if re.search(r'"currentRetry":[1-9]', match.string):
                self.run.passed_on_retry(json_string(match["title"]))

    @on(rf'        "stack": (?P<stack>{_STRING})')
    def json_stack(self, match: re.Match[str]) -> None:
        if self.json_failure:
            error = json_string(match["stack"]).splitlines()
            self.explain(self.json_failure, first_line(error), list(frames_in(error)), error)
        self.json_failure = ""

    @on(r'\["end",\{.*?"passes":(\d{1,12}),"pending":(\d{1,12}),"failures":(\d{1,12})')
    def json_end(self, match: re.Match[str]) -> None:
        self.run.count(int(match[3]), int(match[1]), int(match[2]))


def report_of(name: str, lines: Sequence[str]) -> list[str] | None:
    """The numbered report whose title, spread over several lines, is `name`."""
    title, nth = untwinned(name)
    words = f"{title}:".split()
    numbered = (at for at, line in enumerate(lines) if re.match(r"  \d+\) ", line))
    starts = [at for at in numbered if " ".join(lines[at : at + _TITLE_LINES]).split()[1 : len(words) + 1] == words]
    end = r"  \d+\) |  \(Results\)|npm (?:error|ERR!) |> \S++ \S|Failed$| NX "
    return excerpt(lines[starts[:nth][-1] :], "", end) if starts else None


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Mocha]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    return report_of(failure.name, lines) if boss == Mocha.boss else None
