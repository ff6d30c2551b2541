"""Jasmine."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from clawd_runners._selecting import Answer, agreed, all_of, in_paths, values
from clawd_runners.javascript.errors import ErrorReader, error_line, first_line, frame_of, frames_in
from clawd_runners.javascript.rerun import runner_call
from clawd_runners.javascript.selected import answers, file_of, is_whole_file, only_known, operands
from clawd_runners.javascript.titles import name_pattern, picks
from clawd_wrap.api import Command, Failure, Invocation, Reader, Selection, counted, excerpt, hookimpl, on, untwinned

JASMINE = Command(
    "JASMINE",
    "jasmine jasmine.js",
    example="npx jasmine",
    locations="node_modules/.bin/jasmine",
    manifests="package.json",
    idle_verbs="init examples help version enumerate",
    options="--reporter= --require= --helper= --seed= --parallel=",
    filters="--filter= --filter-path=",
    variants="--config=",
    idle="-v",
    fail_fast="--fail-fast",
)

_IN_REPORT = re.compile(r"  |$")
_BEFORE_RUN = re.compile(r"(?!Started$|Failures:$|\d++ specs?, )")


class Jasmine(ErrorReader):
    boss = "JASMINE"
    wake = (r"Started$", r"Failures:$", r"\d+ specs?, \d+ failures?", r"No specs found$")
    empty = r"Incomplete: No specs found"
    stop = r"Incomplete: "

    def begin(self) -> None:
        self.load_error: list[str] = []
        self.is_running = False
        self.counts: Counter[str] = Counter()
        self.suite_errors = 0

    @on(r"Started$")
    def opening_line(self, match: re.Match[str]) -> None:
        if self.run.finished and not self.argv:
            self.next_run()
        self.is_running = True

    @on(r"\w*Error(?: \[\w++\])?: ", r"(?:file://)?/\S+:\d++$")
    def early_error(self, match: re.Match[str]) -> None:
        if self.argv and not (self.is_running or self.load_error):
            self.read_report(match.string, _BEFORE_RUN.match, self.load_error.extend)

    def end(self) -> None:
        super().end()
        if self.load_error and not (self.is_running or self.run.recognised):
            self.fail_to_load("", self.load_error, error_line(self.load_error))

    @on(r"Failures:$")
    def failures_section(self, match: re.Match[str]) -> None:
        self.opening_line(match)
        self.run.forget_failures()
        self.suite_errors = 0

    @on(r"\d+\) (?P<name>.+)")
    def numbered(self, match: re.Match[str]) -> None:
        self.read_report(match.string, _IN_REPORT.match, partial(self._failure, match["name"]))

    def _failure(self, name: str, report: list[str]) -> None:
        """Pending specs are numbered too, but have no message."""
        if report[1:2] == ["  Message:"]:
            self.run.fail(name, *frame_of("UserContext", report) or (None, None))
            self.explain(name, first_line(report[2:]), list(frames_in(report)), report)

    @on(r"Suite error: ")
    def suite_error(self, match: re.Match[str]) -> None:
        self.suite_errors += 1

    @on(r"\d+ specs?, \d+ failures?(?:, \d+ pending specs?)?$")
    def counts_line(self, match: re.Match[str]) -> None:
        self.counts = counted(match[0].replace("specs", "spec").replace("failures", "failure"))

    @on(r"Finished in [\d.]+ seconds?$")
    def closing_line(self, match: re.Match[str]) -> None:
        if counts := self.counts:
            failed, pending = max(counts["failure"] - self.suite_errors, 0), counts["pending spec"]
            self.run.count(failed, max(counts["spec"] - failed - pending, 0), pending)
            self.run.crashed = bool(self.suite_errors and counts["failure"])


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    patterns = values(selection, "--filter") if failure.name else []
    understood = None if operands(selection) else only_known(selection, "--filter")
    named = agreed(picks(pattern, failure.name) for pattern in patterns)
    return all_of([understood, in_paths(selection, file_of(failure)), named])


@hookimpl
def clawd_commands() -> list[Command]:
    return [JASMINE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Jasmine]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(JASMINE, selection, folder, failures, _picked) if boss == JASMINE.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(JASMINE, invocation)
    if boss != JASMINE.boss or not call:
        return None
    lead, arguments = call
    lead += arguments.without("--filter", "--filter-path", "--fail-fast")
    if any(map(is_whole_file, failures)):
        return [lead]
    return [[*lead, f"--filter={name_pattern(failure.name for failure in failures)}"]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    name, nth = untwinned(failure.name)
    return excerpt(lines, rf"\d+\) {re.escape(name)}$", r"\S", nth=nth) if boss == JASMINE.boss else None
