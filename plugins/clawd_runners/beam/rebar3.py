"""rebar3."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader
from clawd_runners._selecting import Answer, decided, values
from clawd_runners._shared import shield_run
from clawd_runners.beam.erlang_errors import compiler_error, explained
from clawd_wrap.api import Arguments, Command, Failure, Reader, Selection, counted, hookimpl, on


def _select(arguments: Arguments) -> Selection:
    """EUnit and Common Test are two suites, and only both together are everything."""
    tasks = {task.rstrip(",").rpartition(",")[2] for task in arguments.tasks}
    return arguments.selection(filters=tasks if len(tasks) == 1 else ())


REBAR3 = Command(
    "REBAR3",
    "rebar3",
    example="rebar3 eunit",
    locations="./rebar3",
    manifests="rebar.config",
    idle_verbs="help",
    tasks="eunit eunit, ct ct, *,eunit *,ct",
    operands="ignored",
    options="--name= --sname= --config= --logdir= --readable= --sys_config= --cover_export_name=",
    filters="""
        -m|--module= -s|--suite= -t|--test= -d|--dir= -f|--file= -g|--generator= --app|--application= --group=
        --case= --spec= --retry
    """,
    shifting="--retry",
    variants="eunit ct",
    idle="--compile_only",
    fail_fast="--fail_fast",
    select=_select,
)


# A generator's tests are closures, whose numbers change with every edit.
_FUNCTION = r"-?(?P<function>\w++)(?:/\d++-fun-\d++-)?"
_SET_UPS = ("init_per_suite", "end_per_suite", "init_per_group", "end_per_group")
_ENDS_REPORT = re.compile(r" {1,2}\d++\) \w++:|Finished in |(?:Pending|Failures):$|Top \d++ slowest |===> ").match
_ENDS_VERBOSE_REPORT = re.compile(r" *+(?:\w++:(?:\d++:)? \S.*\.\.\.|module '|\[done in )|={20}|===> ").match
_ENDS_REASON = re.compile(
    r"%%% \w++(?::| ==> .+: (?:FAILED|SKIPPED))|\.++$|Testing |EXPERIMENTAL: |(?:Failed|Skipped|Passed) \d|===> "
).match


class Rebar3(ExplainingReader):
    boss = "REBAR3"
    start = r"===> (?:Performing EUnit tests|Running Common Test suites)"
    wake = (start, r"===> Compiling \S++ failed")

    def begin(self) -> None:
        self.pending = False

    @on(r"===> Compiling (?P<file>\S++) failed")
    def not_compiled(self, match: re.Match[str]) -> None:
        self.gather(
            match.string,
            lambda line: line.startswith("===> "),
            lambda report: self.run.fail_to_load("", *compiler_error(match["file"], report)),
        )

    @on(r"(?P<heading>Pending|Failures):$")
    def section(self, match: re.Match[str]) -> None:
        self.pending = match["heading"] == "Pending"

    @on(rf" ++\d++\) (?P<module>\w++):{_FUNCTION}(?:/0)?(?::(?P<line>\d{{1,9}}))?(?:: (?P<title>.+))?")
    def eunit_failure(self, match: re.Match[str]) -> None:
        if self.run.started and not self.pending:
            title = f": {match['title']}" if match["title"] and not match["title"].startswith("module '") else ""
            line = int(match["line"]) if match["line"] else None
            name = f"{match['module']}:{match['function']}/0{title}"
            self.run.fail(name, line=line)
            ends = _ENDS_VERBOSE_REPORT if match.string.endswith("*failed*") else _ENDS_REPORT
            self.gather(match.string, ends, partial(self.reported, name))

    def reported(self, name: str, report: list[str]) -> None:
        self.explain(name, *explained(report))

    @on(rf" *+(?P<module>\w++):(?:(?P<line>\d{{1,9}}):)? {_FUNCTION}(?: \((?P<title>.*)\))?\.\.\.\*failed\*$")
    def verbose_failure(self, match: re.Match[str]) -> None:
        self.eunit_failure(match)

    @on(r"(?P<counts>\d++ tests?(?>(?:, \d++ [a-z]++)*))$")
    def eunit_totals(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        failed, skipped = counts["failures"] + counts["failure"], counts["skips"] + counts["skipped"]
        passed = counts["tests"] + counts["test"] - failed - skipped - counts["cancelled"]
        self.take(failed, passed, skipped, lost=counts["cancelled"])

    @on(r"  Failed: (?P<failed>\d{1,12})\.  Skipped: (?P<skipped>\d{1,12})\.  Passed: (?P<passed>\d{1,12})\.")
    def verbose_totals(self, match: re.Match[str]) -> None:
        self.take(int(match["failed"]), int(match["passed"]), int(match["skipped"]))

    @on(r"(?:  )?(?:All )?(?P<passed>\d{1,12}) tests passed\.", r"  (?P<passed>)Test passed\.")
    def all_passed(self, match: re.Match[str]) -> None:
        self.take(0, int(match["passed"] or 1), 0)

    @on(r"  There were no tests to run\.")
    def no_tests(self, match: re.Match[str]) -> None:
        self.take(0, 0, 0)

    @on(r"One or more tests were cancelled\.")
    def cancelled(self, match: re.Match[str]) -> None:
        self.run.crashed |= self.run.started

    @on(r"%%% (?P<suite>\w++) ==> (?P<case>.+): FAILED")
    def common_test_failure(self, match: re.Match[str]) -> None:
        if match["case"].endswith(_SET_UPS):
            self.run.crashed = True
            self.run.not_reached(f"{match['suite']}:")
        else:
            self.run.fail(name := f"{match['suite']}:{match['case']}")
            self.gather(match.string, _ENDS_REASON, partial(self.reported, name))

    @on(r"Testing \S++ TEST COMPLETE, (?P<counts>.*) of \d")
    def verbose_suite_totals(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        self.run.add(counts["failed"], counts["ok"], counts["skipped"])

    @on(
        r"(?:Failed (?P<failed>\d{1,12}) tests\. )?"
        r"(?:Skipped (?P<skipped>\d{1,12}) \(\d++, (?P<lost>\d{1,12})\) tests\. )?"
        r"Passed (?P<passed>\d{1,12}) tests\."
    )
    def common_test_totals(self, match: re.Match[str]) -> None:
        failed, passed, skipped, lost = (int(match[group] or 0) for group in ("failed", "passed", "skipped", "lost"))
        self.take(failed, passed, skipped, lost=lost)

    def take(self, failed: int, passed: int, skipped: int, *, lost: int = 0) -> None:
        """`lost` tests did not run because their set-up failed or timed out."""
        if self.run.started:
            shield_run(self)
            self.run.count(failed, max(passed, 0), skipped)
            self.run.crashed = bool(lost)


@hookimpl
def clawd_commands() -> list[Command]:
    return [REBAR3]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Rebar3]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return decided(failures, partial(_picks, selection)) if boss == REBAR3.boss else None


def _picks(selection: Selection, failure: Failure) -> Answer:
    """Only a test's own module is judged: under EUnit, any module may hand on the tests of others."""
    module, _, test = failure.name.partition(":")
    kinds = {word.partition("=")[0] for word in selection.filters}
    modules = [word.rpartition("/")[2] for word in _listed(selection, "--module", "--suite")]
    if kinds in ({"--module"}, {"--suite"}):
        return module in modules or module.removesuffix("_tests") in modules or None
    if kinds == {"--suite", "--case"} and "." not in test:
        return module in modules and test in _listed(selection, "--case")
    return kinds == {"--retry"} or None


def _listed(selection: Selection, *options: str) -> list[str]:
    return ",".join(values(selection, *options)).split(",")
