"""ExUnit."""

import re
from collections import Counter
from collections.abc import Sequence

from clawd_runners._shared import shield_run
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
    untwinned,
)

EXUNIT = Command(
    "EXUNIT",
    "mix",
    example="mix test",
    manifests="mix.exs",
    verbs=("test", "do * test", "do * + test", "do * + * + test", "coveralls", "coveralls.*"),
    hints="test coveralls*",
    options="""
        --seed= --max-cases= --timeout= --formatter= --slowest= --slowest-modules= --export-coverage=
        --exit-status= --repeat-until-failure= --max-requires=
    """,
    filters="--only= --exclude= --failed --stale --partitions= -n|--name-pattern=",
    variants="--include=",
    widening="--include",
    idle="--dry-run",
    fail_fast="--max-failures=",
)
IEX = Launcher("iex elixir", options="--erl= --sname= --name=")


_NOT_KINDS = ("failure", "failures", "excluded", "invalid", "skipped")


class ExUnit(Reader):
    boss = "EXUNIT"
    wake = (
        r"Running ExUnit with seed",
        r"1\) (?:test|doctest|property|feature) ",
        r"Finished in [\d.]+ seconds \([\d.]+s ",
        r"== Compilation error in file ",
        r"There are no tests to run",
    )
    start = r"Running ExUnit with seed"
    failure = r" {0,2}\d++\) (?P<name>[a-z]++ .+ \([A-Z][\w.]*+\))$"
    empty = r"There are no tests to run"
    crash = r"== Compilation error in file "
    stop = r"\.*+--max-failures reached"

    def begin(self) -> None:
        self.module = ""
        self.timed = False

    @on(r"==> \w++$", r"Randomized with seed \d")
    def boundary(self, match: re.Match[str]) -> None:
        """An umbrella project prints a summary for each application, and no total."""
        if self.run.finished:
            self.next_run()

    @on(r"(?P<module>[A-Z][\w.]*+) \[[^\]\n]++\]$")
    def traced_module(self, match: re.Match[str]) -> None:
        self.module = match["module"]

    @on_all(r"  \* (.+) \([\d.]++ms\) \[L#\d++\]")
    def traced_tests(self, titles: list[str]) -> None:
        """Failing tests look the same, and are named again below."""
        self.run.passes([f"{title} ({self.module})" for title in titles])

    @on(r" {5}(?P<file>[^\s:]++)(?<=\.exs):(?P<line>\d{1,9})$")
    def place(self, match: re.Match[str]) -> None:
        self.run.locate(match["file"], int(match["line"]))

    @on(r"Finished in [\d.]++ seconds(?P<parts> \([\d.]++s )?")
    def timing(self, match: re.Match[str]) -> None:
        self.timed = bool(match["parts"] or self.argv)

    @on(r"(?P<counts>(?:\d++ (?!failures?,)[a-z]++, )*\d++ failures?(?>(?:, \d++ [a-z]++)*))(?: \(\d++ excluded\))?$")
    def totals(self, match: re.Match[str]) -> None:
        """Excluded tests are part of the total, unless they are in brackets."""
        counts = counted(match["counts"])
        others = sum(counts[word] for word in _NOT_KINDS)
        self.take(counts["failure"] + counts["failures"], counts.total() - 2 * others, counts)

    @on(r"Result: (?P<passed>\d{1,12})(?:/(?P<total>\d{1,12}))? (?:passed|tests)(?P<rest>.*)")
    def result(self, match: re.Match[str]) -> None:
        passed, counts = int(match["passed"]), counted(match["rest"])
        self.take(int(match["total"] or 0) - passed - counts["invalid"], passed, counts)
        self.follow(self.failed_kinds)

    def failed_kinds(self, line: str) -> bool:
        if self.run.finished and line.startswith("Failed: "):
            self.run.failed = counted(line).total()
        return False

    def take(self, failed: int, passed: int, counts: Counter[str]) -> None:
        if not self.timed:
            return
        self.timed = False
        shield_run(self)
        self.run.count(max(failed, 0), max(passed, 0), counts["skipped"])
        self.run.crashed = bool(counts["invalid"])
        if self.run.crashed:
            self.run.passed_names.clear()


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [EXUNIT, IEX]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [ExUnit]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == EXUNIT.boss or not all(failure.file for failure in failures):
        return None
    kept = Arguments.of(EXUNIT, invocation).without_selection("--max-failures", "--include", "--trace")
    titles = dict.fromkeys(f"--only=test:{failure.name.rpartition(' (')[0]}" for failure in failures)
    files = dict.fromkeys(failure.file or "" for failure in failures)
    return [[*invocation.argv[: invocation.arguments_at], *kept, "--trace", *titles, *files]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != EXUNIT.boss:
        return None
    name, nth = untwinned(failure.name)
    return excerpt(lines, rf" *\d+\) {re.escape(name)}$", r" {0,2}\S", nth=nth)
