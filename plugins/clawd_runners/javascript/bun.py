"""Bun's test runner."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from clawd_runners._selecting import Answer, agreed, all_of, values
from clawd_runners._shared import lines_from, shield_run
from clawd_runners.javascript.errors import ErrorReader
from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.rerun import batches, exact_paths, runner_call
from clawd_runners.javascript.selected import answers, by_substring, file_of, is_whole_file, only_known
from clawd_runners.javascript.titles import name_pattern, picks, title_of
from clawd_wrap.api import Command, Failure, Invocation, Reader, Selection, hookimpl, on, on_all, untwinned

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
    shifting="--shard --changed --files-from",
    variants="--todo",
    widening="--todo",
    fail_fast="--bail",
    chdir="--cwd=",
    runs_here=True,
)


_EXTRAS = re.compile(r"(?: \(attempt \d++\))?(?: \[[\d.]++m?s\])?$")
_FILE = r"(?:::group::|##\[group\])?(?P<file>[^\s:][^:\n]*\.[cm]?[jt]sx?):$"
_NO_MATCH = r"error: (?:regex .* matched 0|0 test files)"
_RESULT = r"(?:\((?:pass|fail|skip|todo)\)|[✓✗»✎]) "
_IN_ERROR = re.compile(rf"(?!{_RESULT}|{_FILE}| *+\d++ (?:pass|tests? \w++:)$|Ran \d|Bailed out|# Unhandled|::)")
_MESSAGE = re.compile(r"(?:error|\w*Error): ")
_HOOKS = (" > (unnamed)", " > beforeAll", " > beforeEach")
_ERROR_LINES = 1000


class Bun(ErrorReader):
    boss = "BUN"
    wake = r"bun test v\d"
    empty = (
        r"No tests found!",
        r"The following filters did not match any test files",
        _NO_MATCH,
    )
    stop = r"Bailed out after \d"

    def begin(self) -> None:
        self.file, self.is_parallel = "", False
        self.error: list[str] = []
        self.unexplained = ""
        self.counts: Counter[str] = Counter()

    @on(r"bun test v\d")
    def banner(self, match: re.Match[str]) -> None:
        self.read_start(match)
        self.is_parallel = "PARALLEL" in match.string

    @on(_FILE)
    def file_line(self, match: re.Match[str]) -> None:
        self.file, self.error = match["file"] if self.run.started else "", []

    @on(r"\d+ tests? (?:failed|skipped|todo):$")
    def recap(self, match: re.Match[str]) -> None:
        self.file = ""

    @on_all(r"(?:\(pass\)|✓) (.*)")
    def passed_tests(self, titles: list[str]) -> None:
        if self.file:
            self.run.passes([self._name(title) for title in titles])
            for title in (title for title in titles if " (attempt " in title):
                self.run.passed_on_retry(self._name(title))
        self.error = []

    @on(r"(?:\((?:skip|todo)\)|[»✎]) (?P<title>.*)")
    def skipped_test(self, match: re.Match[str]) -> None:
        self.run.skips([self._name(match["title"])])

    @on(r"# Unhandled error between tests")
    def unhandled(self, match: re.Match[str]) -> None:
        self.read_report(match.string, _IN_ERROR.match, partial(self.fail_to_load, self.file))

    @on(r"error: preload not found")
    def cannot_start(self, match: re.Match[str]) -> None:
        self.fail_to_load("", [match.string], match.string)

    @on(r" *+\d++ \| ", rf"(?!{_NO_MATCH})(?:error|\w*Error): ", r" ++at ")
    def error_part(self, match: re.Match[str]) -> None:
        """An error comes before its test's name. In parallel, a file's errors all come before its results."""
        if self.file and not self.is_parallel and len(self.error) < _ERROR_LINES:
            self.read_report(match.string, _IN_ERROR.match, self.error.extend)

    @on(r"(?:\(fail\)|✗) (?P<title>.*)")
    def failed_test(self, match: re.Match[str]) -> None:
        error, self.error = self.error, []
        self.counts.clear()
        if not self.file:
            return
        name = self.unexplained = self._name(match["title"])
        said = next((at for at, line in enumerate(error) if _MESSAGE.match(line)), 0)
        self.fail(name, self.file, None, error[said:], [*error, match.string])
        if name.endswith(_HOOKS):
            self.run.not_reached(f"{name.rpartition(' > ')[0]} > ")

    @on(r"  \^ (?P<message>.+)")
    def note(self, match: re.Match[str]) -> None:
        """Why a test failed that threw nothing, as when it timed out."""
        self.run.explain(self.unexplained, match["message"], report=[match.string])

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
        self.run.crashed |= bool(counts["error"])
        shield_run(self)

    def _name(self, title: str) -> str:
        return f"{self.file} > {_bare(title)}"


def _bare(title: str) -> str:
    """Without its time and attempt."""
    extras = _EXTRAS.search(title, max(len(title) - 40, 0))
    return title[: extras.start()] if extras else title


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    patterns = [] if is_whole_file(failure) else values(selection, "--test-name-pattern")
    title = title_of(failure, " > ")
    named = agreed(None if failure.name.endswith(_HOOKS) else picks(pattern, title, " > ") for pattern in patterns)
    return all_of(
        [only_known(selection, "--test-name-pattern"), by_substring(selection, folder, file_of(failure)), named]
    )


def _picking(paths: list[str], tests: list[Failure]) -> list[str]:
    """An operand that does not start like a path is any part of one."""
    pattern = name_pattern((title_of(test, " > ") for test in tests), " > ")
    names = [f"--test-name-pattern={pattern}"] if tests else []
    return [*names, *(posixpath.join(".", path) for path in paths)]


@hookimpl
def clawd_commands() -> list[Command]:
    return [BUN]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Bun]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(BUN, selection, folder, failures, _picked) if boss == BUN.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(BUN, invocation)
    if boss != BUN.boss or not call:
        return None
    lead, arguments = call
    lead += arguments.without_selection("--bail", "--watch")
    # No name picks a hook.
    failures = [Failure(file_of(one)) if one.name.endswith(_HOOKS) else one for one in failures]
    return [[*lead, *_picking(exact_paths(files, invocation), tests)] for files, tests in batches(failures)]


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
    boundary, start = re.compile(rf"{_RESULT}(?P<title>.*)|{_FILE}"), 0
    for at, line in enumerate(lines):
        if match := boundary.match(line):
            if line.startswith(("(fail)", "✗")) and _bare(match["title"]) == title:
                yield lines[start : at + 1]
            start = at + 1
