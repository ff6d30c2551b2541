"""sbt."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader, first_text
from clawd_runners._selecting import Answer, decided
from clawd_runners.jvm import traces
from clawd_runners.jvm.surefire_names import owner_of
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Reader, Selection, hookimpl, on

_LEVEL = re.compile(r"^\[(?:info|error)\]")
_ENDS_REPORT = re.compile(r"(?!\[(?:info|error)\] {3}| {4}|\t)|\[info\] ++- ").match
_PLACE = re.compile(r" \((\w++\.scala):(\d{1,9})\)$")
_MUNIT_PLACE = re.compile(r": ([^\s:]++)(?<=\.scala):(\d{1,9})")
_TESTS = ("test", "testFull", "testOnly", "testQuick")


def _select(arguments: Arguments) -> Selection | None:
    commands = [part.split() for operand in arguments.operands for part in operand.split(";") if part.strip()]
    for number, words in enumerate(commands):
        if words[0].replace(":", "/").rpartition("/")[2].lstrip("+") in _TESTS:
            chosen = [each for each in commands[:number] if each[0] == "project"]
            if words[0].lstrip("+").removeprefix("Test/") not in _TESTS[:2]:
                chosen += commands[number:]
            return arguments.selection(paths=(), filters=[" ".join(each) for each in chosen])
    return None


SBT = Command(
    "SBT",
    "sbt sbtn",
    example="sbt test",
    locations="./sbt",
    manifests="build.sbt",
    hints="*test*",
    options="-mem= -java-home= -sbt-version= -jvm-debug= -ivy=",
    shifting="testQuick",
    clusters=False,
    select=_select,
)


class Sbt(ExplainingReader):
    """A project ends with sbt's line, which covers every framework, or with ScalaTest's alone."""

    boss = "SBT"
    summaries = "sum"
    wake = (r"\[info\] (?:welcome to sbt|[\w.$]++:$|- |Tests: succeeded |Passed: Total )", r"\[error\] \w+: Total \d")
    empty = r"\[info\] No tests (?:to run for |were executed)"
    stop = r"\[(?:info|error)\] (?:\*\*\* (?:\d+ SUITES?|RUN) ABORTED|\S++ \*\*\* ABORTED)"

    def begin(self) -> None:
        self.suite = self.subject = ""
        self.compiler_error: traces.CompilerError | None = None
        self.scalatest: re.Match[str] | None = None

    @on(r"(?:\[info\] )?(?P<suite>[\w.$]{1,300}+):$")
    def suite_started(self, match: re.Match[str]) -> None:
        self._count_scalatest()
        self.suite, self.subject = match["suite"], ""

    @on(r"\[info\] ++- (?P<name>.+) \*\*\* FAILED \*\*\*")
    def scalatest_failure(self, match: re.Match[str]) -> None:
        name = " > ".join(filter(None, (self.suite, self.subject, match["name"])))
        self.run.fail(name, unit=self.suite or None)
        self.gather(match.string, _ENDS_REPORT, partial(self._reported, name, ""))

    @on(
        r"==> X (?P<name>\S.{0,999}?) {1,2}\d++(?:\.\d++)?m?s\b(?P<message>.*)",
        r"\[error\] Test (?P<name>\S++) failed: (?P<message>.*)",
    )
    def munit_or_junit_failure(self, match: re.Match[str]) -> None:
        name, message = match["name"], match["message"].partition(", took ")[0]
        self.run.fail(name, unit=owner_of(name) or None)
        self.gather(match.string, _ENDS_REPORT, partial(self._reported, name, message))

    def _reported(self, name: str, message: str, report: list[str]) -> None:
        """ScalaTest ends an assertion's message with its place, and munit starts it so."""
        lines = [_LEVEL.sub("", line) for line in report[1:]]
        message = message.strip() or first_text(lines)
        frames = list(traces.frames_in(lines))
        if place := _PLACE.search(first_text(filter(_PLACE.search, lines))) or _MUNIT_PLACE.search(message):
            frames.insert(0, (place[1], int(place[2])))
            self.run.locate(*frames[0])
        self.explain(name, _PLACE.sub("", message), frames, report)

    @on(
        rf"\[error\] {traces.COMPILER_ERROR}",
        r"\[error\] -- (?:\[E\d++\] )?(?P<message>[\w ]++): (?P<file>[^:\n]++):(?P<line>\d{1,9}):",
    )
    def not_compiled(self, match: re.Match[str]) -> None:
        self.compiler_error = self.compiler_error or traces.compiler_error(match)

    @on(
        r"\[info\] Tests: succeeded (?P<passed>\d{1,12}), failed (?P<failed>\d{1,12}), "
        r"canceled (?P<skipped>\d{1,12}), ignored (?P<skipped_ignored>\d{1,12}), pending (?P<skipped_pending>\d{1,12})"
    )
    def scalatest_counted(self, match: re.Match[str]) -> None:
        self._count_scalatest()
        self.scalatest, self.run.started = match, True

    @on(
        r"\[(?:info|error)\] (?:Passed|Failed|Error): Total (?P<all>\d{1,12}), Failed (?P<failed>\d{1,12}), "
        r"Errors (?P<failed_errors>\d{1,12}), Passed (?P<passed>\d{1,12})(?:, Skipped (?P<skipped>\d{1,12}))?"
        r"(?:, Ignored (?P<skipped_ignored>\d{1,12}))?"
    )
    def project_counted(self, match: re.Match[str]) -> None:
        if int(match["all"]):
            self.scalatest = None
        self.read_summary(match)

    @on(r"\[error\] \([^()\n]++\) (?P<message>Compilation failed)")
    def compiler_failed(self, match: re.Match[str]) -> None:
        if self.run.recognised or self.argv:
            self.run.fail_to_load(*self.compiler_error or traces.CompilerError("", match["message"]))

    @on(r"\[error\] Error during tests:")
    def broke(self, match: re.Match[str]) -> None:
        self.run.crashed |= self.run.recognised or bool(self.argv)

    @on(r"\[info\] (?!No tests |\*\*\* |\S++ \*\*\* ABORTED)(?P<subject>[^\s-].{0,300})")
    def subject_started(self, match: re.Match[str]) -> None:
        self.subject = match["subject"].rstrip()

    def end(self) -> None:
        self._count_scalatest()

    def _count_scalatest(self) -> None:
        if self.scalatest:
            self.read_summary(self.scalatest)
        self.scalatest = None


@hookimpl
def clawd_commands() -> list[Command]:
    return [SBT]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Sbt]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    """Whole suites: each framework has its own options for single tests."""
    if not boss == invocation.boss == SBT.boss or not all(failure.unit for failure in failures):
        return None
    words = list(invocation.argv)
    task = re.fullmatch(rf"((?>(?:[\w-]++/)*))(?:{'|'.join(_TESTS)})(?: [^;]*+)?", words[-1])
    suites = dict.fromkeys(f"*{failure.unit}" for failure in failures)
    return [[*words[:-1], f"{task[1]}testOnly {' '.join(suites)}"]] if task else None


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != SBT.boss:
        return None
    task, *patterns = " ".join(selection.filters).split() or [""]
    if task.removeprefix("Test/") != "testOnly" or any(pattern.startswith("-") for pattern in patterns):
        return {}

    def picked(failure: Failure) -> Answer:
        """ScalaTest does not print a suite's package, so a pattern that misses may be about that."""
        suite = failure.unit or ""
        own = patterns if "." in suite else [re.sub(r"^[\w.*]*\.(?=[A-Z])", "", pattern) for pattern in patterns]
        if suite and any(traces.fits(pattern, suite) for pattern in own):
            return True
        return False if patterns and "." in suite else None

    return decided(failures, picked)
