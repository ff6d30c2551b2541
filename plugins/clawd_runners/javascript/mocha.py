"""Mocha."""

import re
from collections.abc import Sequence

from clawd_runners.javascript.tree import Tree
from clawd_wrap.api import Command, Failure, Reader, excerpt, hookimpl, json_string, on, on_all, untwinned

MOCHA = Command(
    "MOCHA",
    "mocha _mocha mocha.js",
    example="npx mocha",
    locations="node_modules/.bin/mocha",
    manifests="package.json",
    forwards="options",
    options="""
        -R|--reporter= -O|--reporter-options|--reporter-option= -r|--require= -t|--timeouts|--timeout= -s|--slow=
        -u|--ui= -j|--jobs= -n|--node-option= --retries= --global|--globals= --watch-files= --watch-ignore= --loader=
        --import=
    """,
    filters="-g|--grep= -f|--fgrep= -i|--invert --exclude|--ignore=",
    variants="--config= --package= --recursive --extension= --file=",
    widening="--recursive --file",
    paths="--spec=",
    idle="-V --list-reporters --list-interfaces --dry-run",
    idle_verbs="init",
    fail_fast="-b|--bail",
)


_TIME = re.compile(r"(?: \(\d++ms\)|: \d++ms)$")
_HOOK = re.compile(r'"(?:before|after) (?:each|all)" hook')
_TITLE_LINES = 30


class MochaReports(Reader):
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
            self.follow(self._title_line)

    def _title_line(self, line: str) -> bool:
        if line.startswith(" " * (5 + 2 * len(self.titles))) and len(self.titles) < _TITLE_LINES:
            self.titles.append(line.strip())
            if not line.endswith(":"):
                return True
        name = " ".join(self.titles).strip().removesuffix(":")
        self.run.stopped |= bool(_HOOK.search(name))
        self.run.fail(f"{self.spec} › {name}" if self.spec else name)
        return False

    @on(r" {6}at (?:(?P<test>Context\.)[^(\n]*+\((?:file://)?(?P<file>[^:\n]++):(?P<line>\d{1,9}):)?")
    def frame(self, match: re.Match[str]) -> None:
        self.in_message = False
        if match["test"]:
            self.run.locate(match["file"], int(match["line"]))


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
    crash = r" Exception during run: "

    def begin(self) -> None:
        super().begin()
        self.tree = Tree(" ")
        self.stats: dict[str, int] = {}
        self.json_list = ""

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
        r'      "fullTitle": (?P<title>"(?>(?:[^"\\\n]++|\\.)*)")',
        r'\["(?P<event>pass|fail)",\{.*?"fullTitle":(?P<title>"(?>(?:[^"\\\n]++|\\.)*)")',
    )
    def json_test(self, match: re.Match[str]) -> None:
        kind = match.groupdict().get("event") or self.json_list
        if kind in ("fail", "failures"):
            self.run.fail(json_string(match["title"]))
        elif kind in ("pass", "passes"):
            self.run.passes([json_string(match["title"])])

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
def clawd_commands() -> list[Command]:
    return [MOCHA]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Mocha]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    return report_of(failure.name, lines) if boss == MOCHA.boss else None
