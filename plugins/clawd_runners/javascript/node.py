"""Node's own test runner."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.tree import Tree
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Launcher,
    Reader,
    Selection,
    excerpt,
    hookimpl,
    on,
    on_all,
    untwinned,
)

_OPTIONS = """
    -r|--require= --import= --experimental-loader|--loader= -C|--conditions= --env-file= --tsconfig= --test-reporter=
    --test-reporter-destination= --test-concurrency= --test-timeout= --test-isolation= --test-coverage-include=
    --test-coverage-exclude= --test-global-setup= --disable-warning= --watch-path= --test-random-seed=
    --test-coverage-branches= --test-coverage-functions= --test-coverage-lines=
"""


def _select(arguments: Arguments) -> Selection | None:
    before_script, _ = arguments.split_at_operand()
    return arguments.selection() if before_script.has("--test") else None


NODE = Command(
    "NODE",
    "node tsx",
    example="node --test",
    manifests="package.json",
    hints="--test",
    options=_OPTIONS,
    filters="""
        --test-name-pattern= --test-skip-pattern= --test-only --test-shard= --test-rerun-failures=
        --experimental-test-tag-filter=
    """,
    idle="-v",
    runs_here=True,
    select=_select,
)
INTERPRETER = Launcher("node", options=_OPTIONS, idle="-e|--eval= -p|--print= -c|--check -v")


_INDENT = r"(?P<indent> *+)"
_TIME = re.compile(r" \([\d.]++ms\)(?:(?P<note> # )|$)")
_TAP_NOTE = re.compile(r" # (?:SKIP|TODO|EXPECTED FAILURE)")
_FILE = re.compile(r"(?:/.*|\S*)\.[cm]?[jt]sx?")
_RED_LIMIT = 100_000


class _Red(NamedTuple):
    """A failed test or suite, none of whose children failed."""

    groups: tuple[str, ...]
    title: str
    has_children: bool = False


class Node(Reader):
    """The spec, TAP and dot reporters. Node's count takes in the tests around a failed subtest; ours does not."""

    boss = "NODE"
    outranks = ("PROVE", "BATS")
    wake = (r"▶ ", r"✔ .*\.\d+ms\)", r"✖ ", r"ℹ tests \d", r"# Subtest: ", r"# tests \d", r"Failed tests:$")
    crash = r"Could not find '/"

    def begin(self) -> None:
        self.tree = Tree(" > ")
        self.counts: dict[str, int] = {}
        self.red: list[_Red] = []
        self.red_parents = 0
        self.previous_depth = -1
        self.place: tuple[str, int] | None = None
        self.places: dict[str, list[tuple[str, int] | None]] = {}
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
                self._listed(title)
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

    def _result(self, depth: int, title: str, result: str) -> None:
        groups = tuple(self.tree.groups[:depth])
        has_children, self.previous_depth = self.previous_depth > depth, depth
        self.tree.close(depth)
        if result != "failed":
            take = self.run.passes if result == "passed" else self.run.skips
            take([] if has_children else [_name(groups, title)])
        elif has_children and self.red and self.red[-1].groups[: depth + 1] == (*groups, title):
            self.red_parents += 1
        elif len(self.red) < _RED_LIMIT:
            self.red.append(_Red(groups, title[:1000], has_children))
            self.run.failed_so_far += 1

    @on(r"test at (?P<file>.+):(?P<line>\d{1,9}):\d+$", r" ++location: '(?P<file>.+):(?P<line>\d{1,9}):\d+'$")
    def location(self, match: re.Match[str]) -> None:
        self.place = match["file"], int(match["line"])
        if not self.listing and self.red and len(self.red[-1].groups) == self.previous_depth:
            self.places.setdefault(self.red[-1].title, []).append(self.place)

    @on(r"✖ (?P<heading>failing tests):$", r"(?P<heading>Failed tests):$")
    def list_start(self, match: re.Match[str]) -> None:
        self.listing, self.place = match["heading"], None
        self.places.clear()

    def _listed(self, title: str) -> None:
        if len(self.places) < _RED_LIMIT:
            self.places.setdefault(title[:1000], []).append(self.place)
        if self.listing == "Failed tests":
            self.red.append(_Red((), title[:1000]))
            self.run.finished = True

    @on(r"  '(?P<count>\d{1,9}) subtests? failed'$")
    def dot_parent(self, match: re.Match[str]) -> None:
        """The dot reporter lists a parent after its failed children, and says how many they are."""
        if self.listing != "Failed tests" or not self.red:
            return
        parent, start = self.red.pop().title, len(self.red)
        for _ in range(min(int(match["count"]), start)):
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

    @on(r"[ℹ#] (?P<word>pass|fail|cancelled|skipped|todo) (?P<count>\d{1,12})$")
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
        reds = [red for red in self.red if red.title in self.places or not self.listing]
        leaves = [red for red in reds if not red.has_children]
        counted = len(reds) if self.run.failed is None else self.run.failed
        tests = [
            red for red in (reds if counted > len(leaves) else leaves) if red.groups or not _FILE.fullmatch(red.title)
        ]
        self.run.forget_failures()
        if counted and (self.run.finished or self.argv):
            for red in tests:
                self._fail(red)
        if self.run.finished and len(leaves) <= counted <= len(reds) + self.red_parents:
            self.run.failed, self.run.crashed = len(tests), len(tests) < len(reds)

    def _fail(self, red: _Red) -> None:
        places = self.places.get(red.title)
        place = places.pop(0) if places else None
        self.run.fail(_name(red.groups, red.title), *place or (None, None))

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
def clawd_commands() -> list[Command | Launcher]:
    return [NODE, INTERPRETER]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Node]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != NODE.boss:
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
