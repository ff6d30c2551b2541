"""Gradle."""

import re
from collections import defaultdict
from collections.abc import Sequence

from clawd_runners._shared import lines_from
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Reader,
    Selection,
    excerpt,
    hookimpl,
    on,
    on_all,
    untwinned,
)

_TASKS_KEPT = 50_000
_TASK = r":[\w:.-]{1,500}+"
_TEST = r"[^\s>](?=[^>\n]*+> ).{1,999}"
_WHOLE = ("test", "check", "build")
_NO_TESTS = ("compile", "assemble", "process", "generate", "jacoco", "clean", "lint", "ktlint", "checkstyle", "install")


def _select(arguments: Arguments) -> Selection | None:
    excluded = [task for task in arguments.values("--exclude-task") if "test" in task.lower() or task == "check"]
    tasks = [task for task in arguments.tasks if task not in excluded and not _name(task).startswith(_NO_TESTS)]
    if {"test", "check"} & set(excluded):
        tasks = [task for task in tasks if _name(task) not in _WHOLE]
    if not tasks:
        return None
    chosen = [] if set(tasks) & set(_WHOLE) else tasks
    return arguments.selection(filters=chosen + [f"--exclude-task={task}" for task in excluded])


def _name(task: str) -> str:
    return task.rpartition(":")[2]


GRADLE = Command(
    "GRADLE",
    "gradle gradlew",
    example="./gradlew test",
    locations="./gradlew",
    manifests="settings.gradle settings.gradle.kts build.gradle build.gradle.kts",
    idle_verbs="help",
    tasks="test check build *:test *:check *:build *Test *Tests connectedCheck",
    operands="ignored",
    options="""
        -x|--exclude-task= -D|--system-prop= -P|--project-prop=
        -I|--init-script= -g|--gradle-user-home= -b|--build-file= -c|--settings-file=
        --console= --warning-mode= --max-workers= --include-build= --task= --configuration= --priority=
        --project-cache-dir= -F|--dependency-verification= --configuration-cache-problems=
        -M|--write-verification-metadata= --update-locks=
    """,
    filters="--tests=",
    idle="-v --task-graph -m|--dry-run --test-dry-run",
    fail_fast="--fail-fast",
    chdir="-p|--project-dir=",
    select=_select,
)


class Gradle(Reader):
    """Only a red task prints counts, and nothing tells of the tasks that it kept from running."""

    boss = "GRADLE"
    silent_pass = True
    summaries = "sum"
    wake = (r"> Task :", r"> :[\w:.-]++ > \d+ tests? completed", r"\d+ tests? completed, \d+ failed")

    def begin(self) -> None:
        self.task = ""
        self.test_tasks: dict[str, str] = {}
        self.red_tasks: set[str] = set()
        self.red_summaries = 0
        self.built = self.succeeded = False

    @on(rf"> Task (?P<task>{_TASK})(?: (?P<outcome>[A-Z-]++))? *+$")
    def task_started(self, match: re.Match[str]) -> None:
        if self.built:
            self.next_run()
        self.task = match["task"]
        if _is_test_task(self.task):
            self._note(self.task, match["outcome"] or "")

    @on(rf"> (?P<task>{_TASK}) > \d+ tests? completed")
    def progress(self, match: re.Match[str]) -> None:
        self._note(match["task"], self.test_tasks.get(match["task"], ""))

    @on_all(rf"({_TEST}) PASSED *+$")
    def passed(self, names: list[str]) -> None:
        self.run.passes([_lead(self.task) + name for name in names])

    @on(rf"(?P<name>{_TEST}) (?P<result>FAILED|SKIPPED) *+$")
    def result(self, match: re.Match[str]) -> None:
        name = _lead(self.task) + match["name"]
        if match["result"] == "SKIPPED":
            self.run.skips([name])
        elif match["name"].startswith("Gradle Test "):
            self.run.crashed = True
        else:
            self.run.fail(name, unit=self.task or None)

    @on(r"    [\w.$]++ at (?P<file>\w++\.\w++):(?P<line>\d{1,9})")
    def place(self, match: re.Match[str]) -> None:
        self.run.locate(match["file"], int(match["line"]))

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
        else:
            run.crashed |= run.recognised or bool(self.argv)
        return False

    @on(r"BUILD (?P<result>SUCCESSFUL|FAILED) in ")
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
        if self.succeeded and not self.red_summaries:
            run.forget_failures()
            run.finished = bool(ran)
            run.empty |= bool(self.test_tasks) and not ran
        run.stopped |= bool(self.test_tasks) and not self.built
        if self.built and not run.crashed and "--fail-fast" not in self.argv:
            run.finished_units = green | self.red_tasks

    def _note(self, task: str, outcome: str) -> None:
        self.run.started = True
        if len(self.test_tasks) < _TASKS_KEPT:
            self.test_tasks[task] = outcome

    def _may_have_skipped_tasks(self) -> bool:
        if "--continue" in self.argv:
            return False
        asked = Arguments(GRADLE, self.argv[1:]).tasks or ["test"]
        return {f":{task.removeprefix(':')}" for task in asked} != {self.task}


def _is_test_task(task: str) -> bool:
    name = _name(task)
    return (name == "test" or name.endswith(("Test", "Tests"))) and not name.startswith(_NO_TESTS)


def _lead(task: str) -> str:
    return "" if task in ("", ":test") else f"{task} "


@hookimpl
def clawd_commands() -> list[Command]:
    return [GRADLE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Gradle]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == GRADLE.boss:
        return None
    picks: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for failure in failures:
        # Display names replace those that --tests knows, which leaves only the class, or nothing.
        test = re.match(r"([\w.$]++) > (?:(\w++)(?:\(|$))?", _printed_name(failure)[0])
        if not (test and failure.unit):
            return None
        picks[failure.unit][f"--tests={test[1]}{f'.{test[2]}' if test[2] else '*'}"] = None
    arguments = Arguments.of(GRADLE, invocation)
    words = arguments.without("--tests", "--exclude-task", "--fail-fast", "--continue")
    kept = [word for word in words if word not in arguments.tasks]
    tasks = [word for task, options in picks.items() for word in (task, *options)]
    return [[*invocation.argv[: invocation.arguments_at], *kept, "--continue", *tasks]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != GRADLE.boss:
        return None
    name, nth = _printed_name(failure)
    in_task = lines_from(lines, f"> Task {re.escape(failure.unit or '')} *$")
    return excerpt(in_task, f"{re.escape(name)} FAILED", r"\S", nth=nth)


def _printed_name(failure: Failure) -> tuple[str, int]:
    return untwinned(failure.name.removeprefix(_lead(failure.unit or "")))
