"""Gradle's output."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader
from clawd_runners._shared import lines_from
from clawd_runners.jvm import traces
from clawd_runners.jvm.gradle import GRADLE, is_test_task, lead, printed_name
from clawd_wrap.api import Arguments, Failure, Reader, excerpt, hookimpl, on, on_all

_TASKS_KEPT = 50_000
_TASK = r":[\w:.-]{1,500}+"
_TEST = r"(?:[^\s>](?=[^>\n]*+> )|[a-z](?=\w*+\.\w)).{1,999}"
_TIMED = r"(?: \(\d[\w. ]*+\))? *+$"
_ENDS_REPORT = re.compile(r"\S|  Test ").match
_SHORT_TRACE = re.compile(r" ++(?:Caused by: )?(?P<type>[\w.$]++) at (?P<file>[\w$-]++\.\w++):(?P<line>\d{1,9})$")
_COVERAGE_GATE = re.compile(r"CoverageVerification|koverVerify|checkScoverage")


class Gradle(ExplainingReader):
    """Only a red task prints counts, and nothing tells of the tasks that it kept from running."""

    boss = "GRADLE"
    silent_pass = True
    summaries = "sum"
    wake = (
        r"> Task :",
        r"> :[\w:.-]++ > \d+ tests? completed",
        r"\d+ tests? completed, \d+ failed",
        r":(?>(?:[\w.-]++:)*)(?:compile[A-Z]\w*+|testClasses)(?: [A-Z-]++)? *+$",
    )

    def begin(self) -> None:
        self.test_class = ""
        self.recovered: set[str] = set()
        self.compiler_error: traces.CompilerError | None = None
        self.task = ""
        self.test_tasks: dict[str, str] = {}
        self.red_tasks: set[str] = set()
        self.red_summaries = 0
        self.built = self.succeeded = False

    @on(rf"(?:> Task )?(?P<task>{_TASK})(?: (?P<outcome>[A-Z-]++))? *+$")
    def task_started(self, match: re.Match[str]) -> None:
        """Before version 4, a task's line was its bare path."""
        if self.built:
            self.next_run()
        self.task = match["task"]
        if is_test_task(self.task):
            self._note(self.task, match["outcome"] or "")

    @on(rf"> (?P<task>{_TASK}) > \d+ tests? completed")
    def progress(self, match: re.Match[str]) -> None:
        self._note(match["task"], self.test_tasks.get(match["task"], ""))

    @on_all(rf"({_TEST}) PASSED *+$")
    def passed(self, names: list[str]) -> None:
        names = [lead(self.task) + name for name in names]
        self.run.passes(names)
        if self.run.failures:
            self.recovered.update(filter(self.run.failures.__contains__, names))

    @on(rf"(?P<name>{_TEST}) (?P<result>FAILED|SKIPPED){_TIMED}")
    def result(self, match: re.Match[str]) -> None:
        if match["result"] == "SKIPPED":
            self.run.skips([lead(self.task) + match["name"]])
        elif match["name"].startswith("Gradle Test "):
            self.run.crashed = True
        else:
            self._fail(match["name"], match.string)

    @on(r"(?P<name>[a-z]\w*+\.[\w.$]++)$")
    def class_started(self, match: re.Match[str]) -> None:
        """This and the next are the layout of the test-logger plugin."""
        self.test_class = match["name"]

    @on(rf"  Test (?P<name>\S.{{0,999}}) FAILED{_TIMED}")
    def logged_failure(self, match: re.Match[str]) -> None:
        if self.test_class:
            self._fail(f"{self.test_class} > {match['name']}", match.string)

    def _fail(self, printed: str, heading: str) -> None:
        name = lead(self.task) + printed
        self.run.fail(name, unit=self.task or None)
        self.recovered.discard(name)
        owner, _, method = name.rpartition(" > ")
        if owner and traces.is_set_up(method):
            self.run.not_reached(f"{owner} > ")
        self.gather(heading, _ENDS_REPORT, partial(self._reported, name, printed))

    def _reported(self, name: str, printed: str, report: list[str]) -> None:
        """By default it has only each exception's type, and the place in the test's class."""
        short = [match for match in map(_SHORT_TRACE.match, report[1:9]) if match]
        frames = [(match["file"], int(match["line"])) for match in short] or list(traces.frames_in(report))
        self.explain(name, short[0]["type"] if short else traces.message_in(report[1:]), frames, report)
        if place := frames[0] if short else traces.place_in(printed.partition(" > ")[0], frames):
            self.run.locate(place[0].rpartition("/")[2], place[1])

    @on(rf"(?=[/e]|[A-Z]:){traces.COMPILER_ERROR}")
    def not_compiled(self, match: re.Match[str]) -> None:
        self.compiler_error = self.compiler_error or traces.compiler_error(match)

    @on(r"(?P<total>\d{1,12}) tests? completed, (?P<failed>\d{1,12}) failed(?:, (?P<skipped>\d{1,12}) skipped)? *+$")
    def task_counted(self, match: re.Match[str]) -> None:
        self.read_summary(match)
        self.red_summaries += 1
        if self.task:
            self.red_tasks.add(self.task)

    @on(rf"Execution failed for task '(?P<task>{_TASK})'")
    def task_failed(self, match: re.Match[str]) -> None:
        self.task = match["task"]
        self.follow(self._cause)

    def _cause(self, line: str) -> bool:
        run = self.run
        if line.startswith("> There were failing tests"):
            self.red_tasks.add(self.task)
            run.stopped |= self._may_have_skipped_tasks()
        elif re.match(r"> (?:No tests found for given includes|There are test sources present and no filters)", line):
            run.empty = True
        elif _COVERAGE_GATE.search(self.task):
            run.gated = True
            run.stopped |= self.task.count(":") > 1 and "--continue" not in self.argv
        elif run.recognised or self.argv:
            run.crashed = True
            if self.task.rpartition(":")[2].startswith(("compile", "kapt", "ksp")):
                run.fail_to_load(*self.compiler_error or traces.CompilerError("", line.removeprefix("> ")))
        return False

    @on(r"BUILD (?P<result>SUCCESSFUL|FAILED)(?: in | *+$)")
    def build_ended(self, match: re.Match[str]) -> None:
        self.built, self.succeeded = True, match["result"] == "SUCCESSFUL"

    @on(r"1 actionable task: ")
    def only_compiled(self, match: re.Match[str]) -> None:
        """A terminal hides NO-SOURCE, but tests take two tasks: one compiles them and one runs them."""
        self.run.empty |= self.succeeded and bool(self.argv) and not self.test_tasks

    def end(self) -> None:
        run = self.run
        ran = {task for task, outcome in self.test_tasks.items() if outcome not in ("NO-SOURCE", "SKIPPED")}
        green = {task for task in ran - self.red_tasks if self.test_tasks[task] != "FAILED"}
        if self.red_summaries and (green or (not self.test_tasks and self.red_tasks - {":test"})):
            run.passed = run.skipped = None
        if self.succeeded and self.recovered and len(self.recovered) == len(run.failures):
            self._pass_on_retry()
        if (self.succeeded or run.gated) and not self.red_summaries:
            run.forget_failures()
            run.finished = bool(ran)
            run.empty |= bool(self.test_tasks) and not ran
        run.stopped |= bool(self.test_tasks) and not self.built
        if self.built and not run.crashed and "--fail-fast" not in self.argv:
            run.finished_units = green | self.red_tasks

    def _pass_on_retry(self) -> None:
        """The counts hold every attempt."""
        if self.run.failed == self.run.failed_so_far:
            for name in self.recovered:
                self.run.passed_on_retry(name)
            self.run.forget_failures()
            self.run.failed = 0

    def _note(self, task: str, outcome: str) -> None:
        self.run.started = True
        if len(self.test_tasks) < _TASKS_KEPT:
            self.test_tasks[task] = outcome

    def _may_have_skipped_tasks(self) -> bool:
        if "--continue" in self.argv:
            return False
        asked = Arguments(GRADLE, self.argv[1:]).tasks or ["test"]
        return {f":{task.removeprefix(':')}" for task in asked} != {self.task}


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Gradle]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != GRADLE.boss:
        return None
    name, nth = printed_name(failure)
    in_task = lines_from(lines, f"(?:> Task )?{re.escape(failure.unit or '')} *$")
    return excerpt(in_task, f"{re.escape(name)} FAILED", r"\S", nth=nth)
