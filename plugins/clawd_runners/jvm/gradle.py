"""Gradle."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clawd_runners._selecting import Answer, all_of, any_of, decided
from clawd_runners.jvm.traces import fits, is_set_up
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, hookimpl, untwinned

_WHOLE = ("test", "check", "build")
_TASK_OPTIONS = ("--rerun", "--no-rerun", "--debug-jvm", "--no-debug-jvm", "--no-fail-fast")
_NO_TESTS = ("compile", "assemble", "process", "generate", "jacoco", "clean", "lint", "ktlint", "checkstyle", "install")


def _select(arguments: Arguments) -> Selection | None:
    excluded = [task for task in arguments.values("--exclude-task") if "test" in task.lower() or task == "check"]
    tasks = [task for task in arguments.tasks if task not in excluded and not _name(task).startswith(_NO_TESTS)]
    if {"test", "check"} & set(excluded):
        tasks = [task for task in tasks if _name(task) not in _WHOLE]
    if not tasks:
        return None
    chosen = [] if set(tasks) & set(_WHOLE) else tasks
    selection = arguments.selection(filters=chosen + [f"--exclude-task={task}" for task in excluded])
    if len(tasks) == 1 or not arguments.has("--tests"):
        return selection
    others = [word for word in selection.filters if word not in tasks and not word.startswith("--tests=")]
    return selection._replace(filters=tuple(sorted({*others, *_filters_by_task(arguments, tasks)})))


def _filters_by_task(arguments: Arguments, tasks: Sequence[str]) -> Iterator[str]:
    """`--tests` narrows only the task before it."""
    starts = [at for at, word in enumerate(arguments.words) if word in tasks and arguments.words[at - 1] != "--tests"]
    for start, end in pairwise([*starts, len(arguments.words)]):
        task, patterns = arguments.words[start], Arguments(GRADLE, arguments.words[start:end]).values("--tests")
        yield from [f"{task} --tests={pattern}" for pattern in patterns] or [task]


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
    filters="""
        --tests= -Dtest.single= -Pandroid.testInstrumentationRunnerArguments.class=
        -Pandroid.testInstrumentationRunnerArguments.package=
    """,
    idle="-v --task-graph -m|--dry-run --test-dry-run",
    fail_fast="--fail-fast",
    chdir="-p|--project-dir=",
    select=_select,
)


def is_test_task(task: str) -> bool:
    name = _name(task)
    return (name == "test" or name.endswith(("Test", "Tests"))) and not name.startswith(_NO_TESTS)


def lead(task: str) -> str:
    """What the names of a task's tests start with."""
    return "" if task in ("", ":test") else f"{task} "


@hookimpl
def clawd_commands() -> list[Command]:
    return [GRADLE]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == GRADLE.boss:
        return None
    picks: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for failure in failures:
        pattern = _pattern(failure)
        if not (pattern and failure.unit):
            return None
        picks[failure.unit][f"--tests={pattern}"] = None
    arguments = Arguments.of(GRADLE, invocation)
    words = arguments.without("--tests", "--exclude-task", "--fail-fast", "--continue", *_TASK_OPTIONS)
    kept = [word for word in words if word not in arguments.tasks]
    tasks = [word for task, options in picks.items() for word in (task, *options, *arguments.spelt(*_TASK_OPTIONS))]
    return [[*invocation.argv[: invocation.arguments_at], *kept, "--continue", *tasks]]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != GRADLE.boss:
        return None
    shared = [word.removeprefix("--tests=") for word in selection.filters if word.startswith("--tests=")]
    asked = [word.partition(" --tests=")[::2] for word in selection.filters if not word.startswith("-")]
    unknown = len(shared) + len(asked) < len(selection.filters) or selection.target

    def picked(failure: Failure) -> Answer:
        by_task = (
            all_of([_runs_task(task, folder, failure.unit), _by_patterns([own] if own else shared, failure)])
            for task, own in asked or [("test", "")]
        )
        return all_of([any_of(by_task), None if unknown else True])

    return decided(failures, picked)


def printed_name(failure: Failure) -> tuple[str, int]:
    return untwinned(failure.name.removeprefix(lead(failure.unit or "")))


def _runs_task(task: str, folder: str, unit: str | None) -> Answer:
    """Only a task of the same name tells, since any other may depend on it."""
    if not unit or _name(task) != _name(unit):
        return None
    if task.startswith(":"):
        return task == unit
    if folder != ".":
        return unit == f":{folder.replace('/', ':')}:{task}" or None
    return ":" not in task or unit == f":{task}" or None


def _parts(failure: Failure) -> tuple[str, bool, str]:
    """The outermost class, whether the test is in a nested one, and the method. Display names leave "" for either."""
    levels = printed_name(failure)[0].split(" > ")
    # TestNG's suite and test come before the class, and its old versions join the method to it.
    levels = levels[next((at for at, level in enumerate(levels) if re.match(r"[a-z]\w*+\.\w", level)), 0) :]
    if joined := re.match(r"((?>(?:[a-z]\w*+\.)+)[A-Z][\w$]*+)\.(\w.*)", levels[0]):
        levels[:1] = joined.groups()
    if not re.fullmatch(r"[\w.$]++", levels[0]):
        return (failure.file or "").rpartition("/")[2].partition(".")[0], False, ""
    for depth, level in enumerate(levels[1:], 1):
        method = re.match(r"(\w++)(?:\(|(\[)|$)", level)
        if method and (method[0] != method[1] or depth == len(levels) - 1) and not is_set_up(level):
            return levels[0], depth > 1, method[1] + ("[*" if method[2] else "")
    return levels[0], False, ""


def _pattern(failure: Failure) -> str:
    test_class, nested, method = _parts(failure)
    return f"{test_class}{'$*' if nested else ''}.{method}" if method else test_class


def _by_patterns(patterns: Sequence[str], failure: Failure) -> Answer:
    if not patterns or _pattern(failure) in patterns:
        return True
    test_class, nested, method = _parts(failure)
    return any_of(_matches(pattern, test_class, "" if nested else method) for pattern in patterns)


def _matches(pattern: str, test_class: str, method: str) -> Answer:
    """A pattern that starts with a capital is about the class without its package, which JUnit 5 does not print."""
    if pattern[:1].isupper():
        test_class = test_class.rpartition(".")[2]
    elif "." not in test_class:
        pattern = re.sub(r"^(?>(?:[a-z]\w*+\.)+)(?=[A-Z])", "", pattern)
    if not test_class or "?" in pattern:
        return None
    if fits(pattern, test_class) or (method and fits(pattern, f"{test_class}.{method}")):
        return True
    if "*" in pattern or ("." not in test_class and not pattern[:1].isupper()):
        return None
    in_class = pattern.startswith((f"{test_class}.", f"{test_class}$"))
    return None if in_class and not method.isidentifier() else False
