"""gotestsum."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from clawd_runners._shared import ReportLines
from clawd_runners._volatile_names import SteadyNames
from clawd_runners.go.go_causes import PANIC, died_starting, logged, panicked, uncompiled
from clawd_runners.go.go_package import Package, parents_of
from clawd_runners.go.gotest import GO, run_options, split_at_args
from clawd_runners.go.modules import folder_of, in_folder
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Launcher,
    Reader,
    counted,
    excerpt,
    hookimpl,
    on,
    on_all,
)

_LISTED_LIMIT = 100_000
_REPORT_CHARACTERS = 8_000_000
_OPTIONS = """
    -f|--format= --format-icons= --junitfile= --jsonfile= --jsonfile-timing-events= --packages= --hide-summary=
    --post-run-command= --rerun-fails-max-failures= --rerun-fails-report= --junitfile-project-name=
    --junitfile-testcase-classname= --junitfile-testsuite-name=
"""

GOTESTSUM = GO._replace(
    boss="GOTESTSUM",
    programs="gotestsum",
    example="gotestsum",
    verbs=("",),
    idle_verbs="tool help",
    options=f"{GO.options} {_OPTIONS}",
    fail_fast=f"{GO.fail_fast} --max-fails=",
)
GO_RUN = Launcher("go", verbs=("run", "tool"))


class _Listed(NamedTuple):
    attempt: int
    package: str
    test: str
    """Empty if it is the package that failed."""
    lines: ReportLines

    @property
    def name(self) -> str:
        return _name(self.package, self.test)


class Gotestsum(Reader):
    """DONE counts parents and reruns, so the failures are counted from the list above it."""

    boss = "GOTESTSUM"
    outranks = ("GO",)
    wake = (r"=== (?:Failed|Skipped|Errors)$", r"=== FAIL: ", r"DONE \d+ (?:runs, \d+ )?tests")
    stop = r"ERROR ending test run"

    def begin(self) -> None:
        self.listed: list[_Listed] = []
        self.error_lines = ReportLines()
        self.report_room = _REPORT_CHARACTERS
        self.steady = SteadyNames()
        self.folder_of = functools.cache(package_folder)
        self.unfinished: set[str] = set()
        self.green: set[str] = set()
        self.first_counts: Counter[str] | None = None
        self.attempts = 1
        self.unlisted = 0

    @on(r"Running tests in ")
    def watch_cycle(self, match: re.Match[str]) -> None:
        self.next_round()
        self.run.partial = True

    @on_all(r" {0,2}PASS (\S{1,1000}+) (?:\(re-run \d+\) )?\(\d")
    def passed(self, names: list[str]) -> None:
        self.run.passes(self.steady.of_all(names))

    @on_all(r"(?:✓  |PASS )(\S{1,1000}+)(?: \((?:cached|[\dhm.]++[µm]?s)\))?(?: \(coverage.*)?$")
    def package_passed(self, packages: list[str]) -> None:
        self.green.update(self.run.passing_room.take(packages))

    @on(r"=== SKIP: (?P<package>\S++) (?P<test>\S++) \(")
    def skipped(self, match: re.Match[str]) -> None:
        self.run.skips([self.steady.of(_name(match["package"], match["test"]))])

    @on(r"=== FAIL: (?P<package>\S{1,500}+) (?P<test>\S{0,1000}+) (?:\(re-run (?P<rerun>\d{1,6})\) )?\(")
    def failed(self, match: re.Match[str]) -> None:
        if not match["test"]:
            self.run.crashed, self.unlisted = True, self.unlisted + 1
            self.unfinished.add(match["package"])
        if len(self.listed) < _LISTED_LIMIT:
            self.listed.append(_Listed(int(match["rerun"] or 0) + 1, match["package"], match["test"], ReportLines()))
            self.follow(self._detail)

    def _detail(self, line: str) -> bool:
        if line.startswith(("=== FAIL: ", "=== Errors", "DONE ")):
            return False
        if line.startswith(("panic: ", "fatal error: ")):
            self.unfinished.add(self.listed[-1].package)
        if self.report_room > 0:
            self.report_room -= len(line)
            self.listed[-1].lines.add(line)
        return True

    @on(r"=== Errors$")
    def errors(self, match: re.Match[str]) -> None:
        self.follow(self._error)

    def _error(self, line: str) -> bool:
        if is_part := not line.startswith("DONE "):
            self.error_lines.add(line)
        return is_part

    @on(r"DONE (?P<counts>\d+ (?:runs, \d+ )?tests\b.*)")
    def done(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"].partition(" in ")[0])
        if counts["runs"] and self.first_counts is not None:
            self.attempts = counts["runs"]
        else:
            self.attempts = counts["runs"] or 1
            self.first_counts = counts + (self.first_counts or Counter())
        # Errors are whatever go printed on stderr, which may be a mere warning.
        broken = counts["error"] + counts["errors"] and (_failures(counts) or not counts["tests"])
        self.run.crashed |= bool(broken)

    def end(self) -> None:
        run = self.run
        last_attempt = [one for one in self.listed if one.attempt == self.attempts and one.test]
        latest, reports = _leaves(last_attempt), {one.name: one.lines.drain() for one in last_attempt}
        for one in latest:
            self._fail(one, reports)
        for name in reports.keys() - {one.name for one in latest}:
            if any(reports[name]):  # A parent that logged something may have ended before its other subtests.
                run.not_reached(f"{name}/")
        for one in _leaves([one for one in self.listed if one.attempt < self.attempts and one.test]):
            run.passed_on_retry(self.steady.of(one.name))
        errors = [line for line in self.error_lines.drain() if line]
        for one in self.listed:
            if not one.test:
                self._fail_to_load(one, errors)
        if run.crashed and errors and not self.unlisted:
            run.fail_to_load("", *uncompiled(errors))
        run.stopped |= bool(self.unfinished)
        if self.first_counts is not None:
            self._count(self.first_counts)
        if run.finished and not any(word.startswith(("--max-fails", "-failfast")) for word in self.argv):
            run.finished_units = (self.green | {one.package for one in latest}) - self.unfinished

    def _fail(self, listed: _Listed, reports: dict[str, list[str]]) -> None:
        name, lines = self.steady.of(listed.name), reports[listed.name]
        if not any(lines):  # A subtest's panic is printed under its test.
            lines = _panic_in(reports.get(_name(listed.package, listed.test.partition("/")[0]), []))
        panic = _panic_in(lines)
        reason = panicked(panic) if panic else logged(lines)
        frames, place = in_folder(self.folder_of(listed.package), reason)
        self.run.fail(name, *place, listed.package)
        self.run.not_reached(f"{name}/")
        self.run.explain(name, reason.message, frames, lines)

    def _fail_to_load(self, listed: _Listed, errors: list[str]) -> None:
        lines = listed.lines.drain()
        if died_starting(panic := _panic_in(lines)):
            self.run.fail_to_load(listed.package, *panicked(panic))
        elif any(line.endswith(" failed]") for line in lines):
            own = [line for line in errors if line.removeprefix("./").startswith(f"{listed.package}/")]
            self.run.fail_to_load(listed.package, *uncompiled(own or errors))

    def _count(self, counts: Counter[str]) -> None:
        run, reported = self.run, _failures(counts)
        hidden = 0 if len(self.listed) > self.unlisted or self.attempts > 1 else reported - self.unlisted
        passing_parents = run.passed_names & parents_of(run.passed_names | run.skipped_names)
        passed = counts["tests"] - counts["skipped"] - (reported - self.unlisted) - len(passing_parents)
        run.count(run.failed_so_far + hidden, max(passed, 0) if self.attempts == 1 else None, counts["skipped"])


def _failures(counts: Counter[str]) -> int:
    return counts["failure"] + counts["failures"]


def _name(package: str, test: str) -> str:
    return test if package == "." else f"{package}.{test}"


def _leaves(listed: list[_Listed]) -> list[_Listed]:
    """Subtests are listed before their parents."""
    packages: defaultdict[str, Package] = defaultdict(Package)
    for one in listed:
        packages[one.package].fail(one.test)
    return list({one.name: one for one in listed if one.test not in packages[one.package].parents}.values())


def _panic_in(lines: list[str]) -> list[str]:
    return list(dropwhile(lambda line: not re.match(PANIC, line), lines))


def _is_import_path(package: str) -> bool:
    """Only from the module's root does gotestsum name a package by its folder."""
    return package != "." and "." in package.partition("/")[0]


def package_folder(package: str) -> str | None:
    return folder_of(package) if _is_import_path(package) else package


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [GOTESTSUM, GO_RUN]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Gotestsum]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == GOTESTSUM.boss:
        return None
    arguments, for_binary = split_at_args(Arguments.of(GOTESTSUM, invocation))
    if arguments.has("--raw-command"):
        return None
    words = arguments.without_selection("--format", "--packages", "--max-fails", "--watch", "-failfast", "-bench")
    start = [*invocation.argv[: invocation.arguments_at], "--format=testname"]
    words += [] if "--" in words else ["--"]
    return [
        [*start, f"--packages={package if _is_import_path(package) else f'./{package}'}", *words, *run, *for_binary]
        for package, run in run_options(failures).items()
    ]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != GOTESTSUM.boss:
        return None
    heading = f"=== FAIL: {failure.unit} {failure.name.removeprefix(f'{failure.unit}.')} ("
    return excerpt(lines, re.escape(heading), r"=== (?:FAIL: |Errors)|DONE \d")
