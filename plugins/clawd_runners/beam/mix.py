"""ExUnit."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from clawd_runners._explaining import ExplainingReader, first_paragraph, places
from clawd_runners._line_filters import at_lines, line_filters
from clawd_runners._selecting import Answer, all_of, decided, in_paths, passed_to, searches, values
from clawd_runners._shared import shield_run
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Launcher,
    Reader,
    Selection,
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
    shifting="--failed --stale --partitions",
    variants="--include=",
    widening="--include",
    idle="--dry-run",
    fail_fast="--max-failures=",
)
IEX = Launcher("iex elixir", options="--erl= --sname= --name=")


_NOT_KINDS = ("failure", "failures", "excluded", "invalid", "skipped")
_PLACE = re.compile(r" {5}(?P<file>[^\s:]++)(?<=\.exs):(?P<line>\d{1,9})$")
_FRAME = re.compile(
    r" ++(?:└─ |(?!\((?:elixir|ex_unit|mix|stdlib|kernel|erts) )\([^()\n]++\) )?"
    r"(?P<file>[^\s:(]++):(?P<line>\d{1,9})(?::\d++)?(?:: |$)"
)
_ERROR_PLACE = re.compile(r"\*\* \(\S++ (?:[a-z ]+ on )?(?P<file>[^\s:]++):(?P<line>\d{1,9})")
_ENDS_REPORT = re.compile(r" {0,2}\S").match
_ENDS_DIAGNOSTIC = re.compile(r"\S| *+(?:error|warning): ").match


class ExUnit(ExplainingReader):
    boss = "EXUNIT"
    wake = (
        r"Running ExUnit with seed",
        r"1\) (?:test|doctest|property|feature) ",
        r"Finished in [\d.]+ seconds \([\d.]+s ",
        r"== Compilation error in file ",
        r"There are no tests to run",
    )
    start = r"Running ExUnit with seed"
    empty = r"There are no tests to run"
    stop = r"\.*+--max-failures reached"

    def begin(self) -> None:
        self.module = ""
        self.timed = False
        self.diagnostic: list[str] = []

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

    @on(r" {0,2}\d++\) (?P<name>[a-z]++ .+ \([A-Z][\w.]*+\))$")
    def test_failed(self, match: re.Match[str]) -> None:
        self.gather(match.string, _ENDS_REPORT, partial(self.reported, match["name"]))

    def reported(self, name: str, report: list[str]) -> None:
        place = places(_PLACE.match, report[1:2])
        self.run.fail(name, *place[0] if place else (None, None))
        body = report[1 + len(place) :]
        self.explain(name, _message(body), places(_FRAME.match, body) + place, report)

    @on(r" {0,2}\d++\) [A-Z][\w.]*+: failure on setup_all callback")
    def set_up_failed(self, match: re.Match[str]) -> None:
        self.gather(match.string, _ENDS_REPORT, self.module_lost)

    def module_lost(self, report: list[str]) -> None:
        """A name ends with its module, so only the file tells which tests did not run."""
        frames = places(_FRAME.match, report)
        if file := next((file for file, _ in reversed(frames) if file.endswith("_test.exs")), ""):
            self.run.fail_to_load(file, _message(report[1:]), frames, report)

    @on(r" {0,4}error: \S")
    def compiler_diagnostic(self, match: re.Match[str]) -> None:
        if not self.diagnostic and not self.run.failures:
            self.gather(match.string, _ENDS_DIAGNOSTIC, self.diagnostic.extend)

    @on(r"== Compilation error in file (?P<file>.+) ==")
    def not_compiled(self, match: re.Match[str]) -> None:
        self.gather(match.string, re.compile(r"(?!\*\* | )").match, partial(self.compilation_failed, match["file"]))

    def compilation_failed(self, file: str, report: list[str]) -> None:
        """Since Elixir 1.15 the error itself is printed first."""
        logged = self.diagnostic if "have been logged" in "".join(report[1:2]) else []
        frames = [
            *places(_FRAME.match, logged),
            *places(_ERROR_PLACE.match, report),
            *places(_FRAME.match, report),
            (file, None),
        ]
        message = logged[0].strip() if logged else _message(report[1:3])
        self.run.fail_to_load(file if file.endswith("_test.exs") else "", message, frames, logged + report)
        self.run.not_reached("")

    @on(r"Coverage test failed, threshold not met", r"ERROR! Test suite aborted after successful execution")
    def gate_failed(self, match: re.Match[str]) -> None:
        self.run.gated = True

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


def _message(body: list[str]) -> str:
    """An exception's first line, or an assertion's with the values that it compared."""
    said = list(takewhile(lambda text: text != "stacktrace:", map(str.strip, body)))
    compared = [text for text in said if text.startswith(("left:", "right:"))]
    message = " ".join([first_paragraph(said, 1), *compared[:2]])
    return re.sub(r"^\*\* \(([\w.]++)\)", r"\1:", message)


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [EXUNIT, IEX]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [ExUnit]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != EXUNIT.boss:
        return None
    own = passed_to(EXUNIT, selection, folder)
    return decided(failures, partial(_picks, own, folder)) if own else {}


def _picks(selection: Selection, folder: str, failure: Failure) -> Answer:
    """Filters of different kinds add tests to one another's or take them away, so only one kind is judged."""
    title, in_file = _title(failure), in_paths(selection, failure.file)
    kinds = {word.partition("=")[0] if word.startswith("-") else "line" for word in selection.filters}
    answer: Answer = None
    if kinds <= {"--failed"}:
        answer = True
    elif kinds == {"--only"}:
        tags = values(selection, "--only")
        answer = True if f"test:{title}" in tags else False if all(tag.startswith("test:") for tag in tags) else None
    elif kinds == {"--name-pattern"} and len(selection.filters) == 1:
        answer = searches(values(selection, "--name-pattern")[0], title)
    elif kinds == {"line"}:
        answer = at_lines(line_filters(selection, folder).get(failure.file or "", set()), failure)
    return all_of([in_file, answer])


def _title(failure: Failure) -> str:
    return failure.name.rpartition(" (")[0]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == EXUNIT.boss:
        return None
    files = dict.fromkeys(failure.file or failure.name for failure in failures)
    if "" in files:
        return [list(invocation.argv)]
    if not all(file.endswith(".exs") for file in files):
        return None
    kept = Arguments.of(EXUNIT, invocation).without_selection("--max-failures", "--include", "--trace")
    whole_files = not all(failure.file for failure in failures)
    titles = {} if whole_files else dict.fromkeys(f"--only=test:{_title(failure)}" for failure in failures)
    return [[*invocation.argv[: invocation.arguments_at], *kept, "--trace", *titles, *files]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != EXUNIT.boss:
        return None
    name, nth = untwinned(failure.name)
    return excerpt(lines, rf" *\d+\) {re.escape(name)}$", r" {0,2}\S", nth=nth)
