"""Bun's test runner."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from clawd_runners._shared import lines_from, shield_run
from clawd_runners.javascript.paths import naming
from clawd_wrap.api import Command, Failure, Reader, hookimpl, on, on_all, untwinned

BUN = Command(
    "BUN",
    "bun",
    example="bun test",
    manifests="package.json bunfig.toml",
    verbs=("test",),
    operands="patterns",
    options="""
        --timeout= -r|--preload= --rerun-each= --reporter= --reporter-outfile= --coverage-reporter= --coverage-dir=
        --env-file= --seed= --max-concurrency= --retry= --parallel-delay= --timings= --environment=
    """,
    filters="-t|--test-name-pattern= --only --shard= --changed --path-ignore-patterns= --files-from=",
    variants="--todo",
    widening="--todo",
    fail_fast="--bail",
    chdir="--cwd=",
    runs_here=True,
)


_EXTRAS = re.compile(r"(?: \(attempt \d++\))?(?: \[[\d.]++m?s\])?$")
_FILE = r"(?:::group::|##\[group\])?(?P<file>[^\s:][^:\n]*\.[cm]?[jt]sx?):$"


class Bun(Reader):
    boss = "BUN"
    wake = r"bun test v\d"
    empty = (
        r"No tests found!",
        r"The following filters did not match any test files",
        r"error: (?:regex .* matched 0|0 test files)",
    )
    stop = r"Bailed out after \d"

    def begin(self) -> None:
        self.file, self.is_parallel = "", False
        self.line: int | None = None
        self.counts: Counter[str] = Counter()

    @on(r"bun test v\d")
    def banner(self, match: re.Match[str]) -> None:
        self.read_start(match)
        self.is_parallel = "PARALLEL" in match.string

    @on(_FILE)
    def file_line(self, match: re.Match[str]) -> None:
        self.file = match["file"] if self.run.started else ""

    @on(r"\d+ tests? (?:failed|skipped|todo):$")
    def recap(self, match: re.Match[str]) -> None:
        self.file = ""

    @on_all(r"(?:\(pass\)|✓) (.*)")
    def passed_tests(self, titles: list[str]) -> None:
        if self.file:
            self.run.passes([self._name(title) for title in titles])

    @on(r"(?:\((?:skip|todo)\)|[»✎]) (?P<title>.*)")
    def skipped_test(self, match: re.Match[str]) -> None:
        self.run.skips([self._name(match["title"])])

    @on(r" ++at [^(\n]*+\((?P<file>[^:\n]++):(?P<line>\d{1,9}):")
    def frame(self, match: re.Match[str]) -> None:
        """In parallel, a file's errors all come before its results."""
        if self.file and match["file"].endswith(self.file) and not self.is_parallel:
            self.line = int(match["line"])

    @on(r"(?:\(fail\)|✗) (?P<title>.*)")
    def failed_test(self, match: re.Match[str]) -> None:
        if self.file:
            self.run.fail(self._name(match["title"]), self.file, self.line)
        self.line = None
        self.counts.clear()

    @on(r" *+(?P<count>\d{1,12}) (?P<word>pass|fail|skip|todo|errors?)$")
    def count_line(self, match: re.Match[str]) -> None:
        if match["word"] == "pass":
            self.counts.clear()
        self.counts[match["word"].replace("errors", "error")] += int(match["count"])

    @on(r"Ran \d+ tests? across \d+ files?\.")
    def closing_line(self, match: re.Match[str]) -> None:
        counts, self.counts = self.counts, Counter()
        # A file that does not load is also counted as a failed test, and a run that bails out prints no counts.
        failed = counts["fail"] if counts and not counts["error"] else self.run.failed_so_far
        self.run.count(failed, counts["pass"] if counts else None, counts["skip"] + counts["todo"])
        self.run.crashed = bool(counts["error"])
        shield_run(self)

    def _name(self, title: str) -> str:
        return f"{self.file} > {_bare(title)}"


def _bare(title: str) -> str:
    """Without its time and attempt."""
    extras = _EXTRAS.search(title, max(len(title) - 40, 0))
    return title[: extras.start()] if extras else title


@hookimpl
def clawd_commands() -> list[Command]:
    return [BUN]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Bun]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != BUN.boss:
        return None
    name, nth = untwinned(failure.name)
    file, _, title = name.partition(" > ")
    reports = list(_reports(lines_from(lines, naming(file, lines, "", ":$")), title))[:nth]
    return list(reports[-1]) if reports else None


def _reports(lines: Sequence[str], title: str) -> Iterator[Sequence[str]]:
    """Bun prints the error before the test's name."""
    boundary, start = re.compile(rf"(?:\((?:pass|fail|skip|todo)\)|[✓✗»✎]) (?P<title>.*)|{_FILE}"), 0
    for at, line in enumerate(lines):
        if match := boundary.match(line):
            if line.startswith(("(fail)", "✗")) and _bare(match["title"]) == title:
                yield lines[start : at + 1]
            start = at + 1
