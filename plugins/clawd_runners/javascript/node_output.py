"""The output of Node's own test runner."""

import re
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from clawd_runners.javascript.errors import ErrorReader, error_line, first_line, frames_in, tap_error
from clawd_runners.javascript.group_tree import Tree
from clawd_runners.javascript.paths import naming
from clawd_wrap.api import Failure, Reader, excerpt, hookimpl, on, on_all, untwinned

_INDENT = r"(?P<indent> *+)"
_TIME = re.compile(r" \([\d.]++ms\)(?:(?P<note> # )|$)")
_TAP_NOTE = re.compile(r" # (?:SKIP|TODO|EXPECTED FAILURE)")
_FILE = re.compile(r"(?:/.*|\S*)\.[cm]?[jt]sx?")
_RED_LIMIT = 100_000
_REPORT_CHARACTERS = 8_000_000
_LOCATION = re.compile(r"(?:test at | ++location: ')(?P<file>.+):(?P<line>\d{1,9}):\d+'?$")
_IN_CRASH = re.compile(r"(?! *+(?:[▶✔✖﹣⚠ℹ] |# Subtest: |(?:not )?ok \d)|# tests \d|1\.\.\d)")
_IN_LISTED = re.compile(r"  |$")


class _Red(NamedTuple):
    """A failed test or suite, none of whose children failed."""

    groups: tuple[str, ...]
    title: str
    has_children: bool = False


class _Report(NamedTuple):
    place: tuple[str, int] | None = None
    error: Sequence[str] = ()
    lines: Sequence[str] = ()


class Node(ErrorReader):
    """The spec, TAP and dot reporters. Node's count takes in the tests around a failed subtest; ours does not."""

    boss = "NODE"
    outranks = ("PROVE", "BATS", "TAP")
    wake = (r"▶ ", r"✔ .*\.\d+ms\)", r"✖ ", r"ℹ tests \d", r"# Subtest: ", r"# tests \d", r"Failed tests:$")
    crash = r"Could not find '/"

    def begin(self) -> None:
        self.tree = Tree(" > ")
        self.counts: dict[str, int] = {}
        self.red: list[_Red] = []
        self.parents = self.red_parents = 0
        self.previous_depth = -1
        self.place: tuple[str, int] | None = None
        self.reports: dict[str, deque[_Report]] = {}
        self.report_room = _REPORT_CHARACTERS
        self.last_crash: list[str] = []
        self.crashes: dict[str, list[str]] = {}
        self.listing = ""

    @on_all(r"( *+)✔ (.*) \([\d.]++ms\)$")
    def spec_passes(self, lines: list[tuple[str, str]]) -> None:
        for indent, title in lines:
            if self.listing and indent:
                continue
            if self.listing or self.run.finished:
                self._open_run()
            depth, tree = len(indent) // 2, self.tree
            if depth == len(tree.groups) >= self.previous_depth:
                self.previous_depth = depth
                self.run.passes([tree.leads[depth] + title])
            elif depth <= len(tree.groups):
                self._result(depth, title, "passed")

    @on(rf"{_INDENT}(?P<mark>[▶✖﹣⚠]|✔(?=.*ms\) # )) (?!failing tests:$)(?P<title>.*)")
    def spec_line(self, match: re.Match[str]) -> None:
        depth, mark, title = len(match["indent"]) // 2, match["mark"], match["title"]
        time = _TIME.search(title)
        title, is_excused = (title[: time.start()], bool(time["note"])) if time else (title, mark in "﹣⚠")
        if self.listing and (depth or mark in "✖⚠"):
            if not depth and not is_excused:
                self.read_report(match.string, _IN_LISTED.match, partial(self._listed, title))
            return
        self._open_run()
        if mark == "▶" and not time:
            self.tree.open(depth, title)
        elif mark == "▶":
            self.tree.close(depth)
            self.red_parents += 1
        elif depth <= len(self.tree.groups) and (time or depth):
            self._result(depth, title, "skipped" if is_excused else "failed")

    @on(rf"{_INDENT}# Subtest: (?P<title>.*)")
    def tap_start(self, match: re.Match[str]) -> None:
        self._open_run()
        self.tree.open(len(match["indent"]) // 4, _unescaped(match["title"]))

    @on(rf"{_INDENT}(?P<result>ok|not ok) \d+ - (?P<title>.*)")
    def tap_result(self, match: re.Match[str]) -> None:
        depth, (title, *note) = len(match["indent"]) // 4, _TAP_NOTE.split(match["title"], 1)
        title = _unescaped(title)
        if self.tree.groups[depth : depth + 1] == [title]:
            self._result(depth, title, "skipped" if note else "passed" if match["result"] == "ok" else "failed")
            if self.red and self.red[-1][:2] == (tuple(self.tree.groups), title[:1000]) and match["result"] != "ok":
                self.read_report(match.string, re.compile(f"{match['indent']}  |$").match, self._tap_block)

    def _tap_block(self, block: list[str]) -> None:
        place = next(filter(None, map(_LOCATION.match, block)), None)
        self._keep(self.red[-1].title, _Report(place and (place["file"], int(place["line"])), tap_error(block), block))

    def _keep(self, title: str, report: _Report) -> None:
        self.report_room -= sum(map(len, report.lines))
        if len(self.reports) < _RED_LIMIT:
            brief = _Report(report.place, [line[:300] for line in report.error[:1]])
            self.reports.setdefault(title[:1000], deque()).append(report if self.report_room > 0 else brief)

    @on(r"(?:# )?(?:node:internal/|file:///|/)\S+:\d++$")
    def uncaught(self, match: re.Match[str]) -> None:
        """What Node prints as it dies, before the result of the file."""
        self.last_crash = []
        self.read_report(match.string, _IN_CRASH.match, self.last_crash.extend)

    @on(r"[ℹ#] Error: [\d.]++% \w++ coverage does not meet threshold")
    def coverage_gate(self, match: re.Match[str]) -> None:
        self.run.gated = True

    def _result(self, depth: int, title: str, result: str) -> None:
        groups = tuple(self.tree.groups[:depth])
        has_children, self.previous_depth = self.previous_depth > depth, depth
        self.tree.close(depth)
        self.parents += has_children
        if self.last_crash and result == "failed" and _FILE.fullmatch(title) and len(self.crashes) < 100:
            self.crashes[title[:1000]], self.last_crash = [line.removeprefix("# ") for line in self.last_crash], []
        if result != "failed":
            take = self.run.passes if result == "passed" else self.run.skips
            take([] if has_children else [_name(groups, title)])
        elif has_children and self.red and self.red[-1].groups[: depth + 1] == (*groups, title):
            self.red_parents += 1
        elif len(self.red) < _RED_LIMIT:
            self.red.append(_Red(groups, title[:1000], has_children))
            self.run.failed_so_far += 1

    @on(r"test at (?P<file>.+):(?P<line>\d{1,9}):\d+$")
    def location(self, match: re.Match[str]) -> None:
        self.place = match["file"], int(match["line"])

    @on(r"✖ (?P<heading>failing tests):$", r"(?P<heading>Failed tests):$")
    def list_start(self, match: re.Match[str]) -> None:
        self.listing, self.place = match["heading"], None
        self.reports.clear()

    def _listed(self, title: str, report: list[str]) -> None:
        self._keep(title, _Report(self.place, report[1:], report))
        if self.listing == "Failed tests":
            self.red.append(_Red((), title[:1000]))
            self.run.finished = True
            if children := re.fullmatch(r"'(\d{1,9}) subtests? failed'", first_line(report[1:])):
                self._adopt(int(children[1]))

    def _adopt(self, children: int) -> None:
        """The dot reporter lists a parent after its failed children, and says how many they are."""
        parent, start = self.red.pop().title, len(self.red)
        for _ in range(min(children, start)):
            start = self._sibling_start(start)
        self.red[start:] = [red._replace(groups=(parent, *red.groups)) for red in self.red[start:]]

    def _sibling_start(self, end: int) -> int:
        """Where the failures of the test or suite that ends at `end` begin."""
        start = max(end - 1, 0)
        suite = self.red[start].groups[:1]
        while suite and start and self.red[start - 1].groups[:1] == suite:
            start -= 1
        return start

    @on(r"\.++$")
    def green_dots(self, match: re.Match[str]) -> None:
        if any(word.endswith("dot") for word in self.argv):
            self.run.started = self.run.trusts_exit = True

    @on(r"[ℹ#] (?P<word>suites|pass|fail|cancelled|skipped|todo) (?P<count>\d{1,12})$")
    def count_line(self, match: re.Match[str]) -> None:
        self.counts[match["word"]] = int(match["count"])

    @on(r"[ℹ#] duration_ms \d")
    def closing_line(self, match: re.Match[str]) -> None:
        count = self.counts.get
        if "cancelled" in self.counts:
            self.run.count(
                count("fail", 0) + count("cancelled", 0), count("pass"), count("skipped", 0) + count("todo", 0)
            )

    def end(self) -> None:
        super().end()
        reds = [red for red in self.red if red.title in self.reports or not self.listing]
        leaves = [red for red in reds if not red.has_children]
        counted = len(reds) if self.run.failed is None else self.run.failed
        tests = [
            red for red in (reds if counted > len(leaves) else leaves) if red.groups or not _FILE.fullmatch(red.title)
        ]
        self.run.forget_failures()
        if counted and (self.run.finished or self.argv):
            for red in tests:
                self._fail(red)
            for red in (red for red in leaves if not red.groups and _FILE.fullmatch(red.title)):
                self._fail_file(red.title)
        if self.run.finished and len(leaves) <= counted <= len(reds) + self.red_parents:
            self.run.failed, self.run.crashed = len(tests), len(tests) < len(reds)

    def _fail(self, red: _Red) -> None:
        name, (place, error, lines) = _name(red.groups, red.title), self._report(red.title)
        # With more parents than suites, some are tests, each of which runs its subtests as one unit.
        in_test = " > " in name and self.parents > self.counts.get("suites", -1)
        file, line = place or (None, None)
        self.run.fail(name, file, line, name.partition(" > ")[0] if in_test else None)
        if error:
            self.explain(name, first_line(error).replace(" [Error]:", ":", 1), list(frames_in(error)), lines)

    def _fail_file(self, path: str) -> None:
        place, error, _ = self._report(path)
        report = self.crashes.get(path) or list(error)
        self.fail_to_load(place[0] if place else path, report, error_line(report))

    def _report(self, title: str) -> _Report:
        reports = self.reports.get(title)
        return reports.popleft() if reports else _Report()

    def _open_run(self) -> None:
        if self.run.finished and not self.argv:
            self.next_run()
        self.listing = ""


def _unescaped(title: str) -> str:
    return re.sub(r"\\([#\\])", r"\1", title) if "\\" in title else title


def _name(groups: tuple[str, ...], title: str) -> str:
    """Node 18 puts each file's tests under its absolute path."""
    in_file = groups and groups[0].startswith("/") and _FILE.fullmatch(groups[0])
    return " > ".join([*(groups[1:] if in_file else groups), title])


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Node]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != Node.boss:
        return None
    title = untwinned(failure.name)[0].rpartition(" > ")[2]
    listing = next((at for at, line in enumerate(lines) if line in ("✖ failing tests:", "Failed tests:")), len(lines))
    in_tap = re.escape(re.sub(r"[#\\]", r"\\\g<0>", title))
    listed = _own_report(failure, lines[listing:], rf"✖ {re.escape(title)}(?: \([\d.]+ms\))?$", r"\S")
    return listed or _own_report(failure, lines, rf" *not ok \d+ - {in_tap}$", r" *\.\.\.$")


def _own_report(failure: Failure, lines: Sequence[str], start: str, end: str) -> list[str] | None:
    """Reports have only the last title of a name; the place before or inside each tells namesakes apart."""
    place = re.compile(naming(failure.file, lines, "(?:test at | ++location: ')", f":{failure.line}:"))
    for at in (at for at, line in enumerate(lines) if re.match(start, line)):
        report = excerpt(lines[at:], start, end) or []
        if any(map(place.match, [lines[at - 1], *report])):
            return report
    return excerpt(lines, start, end)
