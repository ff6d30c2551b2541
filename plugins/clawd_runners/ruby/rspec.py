"""RSpec."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Reader,
    counted,
    excerpt,
    hookimpl,
    json_string,
    on,
    untwinned,
)

RSPEC = Command(
    "RSPEC",
    "rspec",
    example="bundle exec rspec",
    locations="bin/rspec",
    manifests="Gemfile .rspec",
    options="""
        -f|--format= -o|--out= -r|--require= -I= --order= --seed= -p|--profile=#
        --failure-exit-code= --error-exit-code= --deprecation-out= --drb-port=
    """,
    filters="""
        -e|--example= -E|--example-matches= -t|--tag= -P|--pattern= --exclude-pattern= --only-failures
        -n|--next-failure --default-path=
    """,
    variants="-O|--options=",
    idle="-v --init --dry-run --bisect",
    fail_fast="--fail-fast",
    options_variable="SPEC_OPTS",
)


_GENERATED = re.compile(r" (?:is expected (?:not )?to|should) ")
_PLACEHOLDER = re.compile(r"example at [^ :]++:\d++$")
_DOCUMENTATION = frozenset({"-fd", "documentation", "--format=documentation"})
_TREE_END = re.compile(r"Failures:$|Pending: \(|Finished in \d|An error occurred ")
_NOT_PASSED = re.compile(r" \((?:FAILED - \d|PENDING: )")
_STRING = r'"(?>(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-f]{4})*)"'
_JSON_FAILURE = re.compile(
    rf'"id":"([^"\[]++)[^"]*+","description":{_STRING},"full_description":({_STRING}),"status":"failed",'
    rf'"file_path":{_STRING},"line_number":(\d{{1,9}})'
)


class RSpec(Reader):
    boss = "RSPEC"
    wake = (
        r"Failures:$",
        r"Finished in \d.* \(files took ",
        r"No examples found\.",
        r"An error occurred (?:while loading|in an? `)",
        r'\{"version":"3\.[\w.]++","(?:examples|messages|seed)"',
    )
    crash = r"An error occurred while loading "

    def begin(self) -> None:
        self.detailed = self.detailed_before_summary = self.listed = 0
        self.groups: list[str] = []
        self.after_blank = True
        # The documentation format prints no file, so it names passed tests only if the command lists whole files.
        self.files = [posixpath.normpath(word) for word in self.argv if word.endswith("_spec.rb")]
        if self.files and _DOCUMENTATION.intersection(self.argv):
            self.follow(self.tree_line)

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        if self.run.finished or unfinished_line.strip(".F*"):
            return super().so_far(unfinished_line)
        return unfinished_line.count("F"), unfinished_line.count(".")

    def tree_line(self, line: str) -> bool:
        if _TREE_END.match(line):
            return False
        depth = (len(line) - len(line.lstrip())) // 2
        if line and (depth or self.after_blank):
            self.groups[depth:] = [line.strip()]
            if not _NOT_PASSED.search(line):
                self.run.passes([f"{file} › {title}" for file in self.files for title in _titles(self.groups)])
        self.after_blank = not line
        return True

    @on(r"Failures:$")
    def details_heading(self, match: re.Match[str]) -> None:
        self.detailed = 0

    @on(r"  \d++\) ")
    def detail(self, match: re.Match[str]) -> None:
        self.detailed += 1

    @on(r"Finished in \d.* \(files took ")
    def timing(self, match: re.Match[str]) -> None:
        self.follow(self.totals)

    def totals(self, line: str) -> bool:
        if re.match(r"\d++ examples?, \d++ failures?", line):
            detailed = self.detailed
            self.leave_summary()
            self.take(counted(line))
            self.detailed, self.detailed_before_summary, self.listed = 0, detailed, 0
        return False

    def leave_summary(self) -> None:
        """An earlier summary is another process's if it adds up; otherwise a test printed it."""
        if not self.run.finished:
            return
        if not self.argv and self.detailed_before_summary >= self.listed == self.run.failed:
            self.next_run()
        self.run.forget_failures()

    def take(self, counts: Counter[str]) -> None:
        failed, pending = counts["failure"] + counts["failures"], counts["pending"]
        self.run.count(failed, max(counts["example"] + counts["examples"] - failed - pending, 0), pending)
        self.run.crashed = any(words.endswith("outside of examples") for words in counts)

    @on(r"rspec '?(?P<file>[^:\[\n]++)(?::(?P<line>\d{1,9})|\[[\d:]++\]'?) # (?P<title>.*)")
    def rerun_line(self, match: re.Match[str]) -> None:
        if self.run.finished:
            self.listed += 1
            self.fail(match["file"], match["title"], int(match["line"]) if match["line"] else None)

    @on(r'\{"version":"3\.[\w.]++","(?:examples|messages|seed)".*')
    def json_report(self, match: re.Match[str]) -> None:
        """One line, which is cut if it is long: then it shows only the first failures."""
        self.discard_run()
        for path, title, line in _JSON_FAILURE.findall(match[0]):
            self.fail(path, json_string(title), int(line))
        if summary := re.search(r'"summary_line":"([^"]*+)"', match[0]):
            self.take(counted(summary[1]))
        else:
            self.run.started = self.run.stopped = True

    def fail(self, path: str, title: str, line: int | None) -> None:
        file = posixpath.normpath(path)
        self.run.fail(f"{file} › {_PLACEHOLDER.sub('', title).strip()}", file, line)


def _titles(groups: list[str]) -> set[str]:
    """RSpec puts no space between a class and `#method`, but does if the class was given as a string."""
    spaced = " ".join(groups)
    return {spaced, re.sub(r" (?=[#.]|::)", "", spaced, count=1)}


def _title(failure: Failure) -> str:
    return untwinned(failure.name)[0].partition(" › ")[2]


def _description_patterns(failure: Failure) -> list[str]:
    """An example without a description gets one only by running: until then it has just its group's."""
    title = _title(failure)
    spellings = [title, failure.name.partition(" › ")[2], *(title[: cut.start()] for cut in _GENERATED.finditer(title))]
    return [re.escape(spelling) for spelling in spellings]


@hookimpl
def clawd_commands() -> list[Command]:
    return [RSPEC]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [RSpec]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == RSPEC.boss or not all(failure.file for failure in failures):
        return None
    arguments = Arguments.of(RSPEC, invocation)
    kept = arguments.without_selection("--fail-fast", "--format", "--out")
    titles = dict.fromkeys(pattern for failure in failures for pattern in _description_patterns(failure))
    files = dict.fromkeys(posixpath.join(".", failure.file or "") for failure in failures)
    chosen = rf"--example-matches=\A\s*(?:{'|'.join(titles)})\s*\z"
    return [[*invocation.argv[: invocation.arguments_at], *kept, "--format=documentation", chosen, *files]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != RSPEC.boss or "Failures:" not in lines:
        return None
    start = rf"  \d+\) {re.escape(_title(failure))} *$"
    return excerpt(lines[lines.index("Failures:") :], start, r"  \d+\) |\S", nth=untwinned(failure.name)[1])
