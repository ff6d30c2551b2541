"""Bazel."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._c_errors import COMPILER_ERROR, compiler_error, explained
from clawd_runners._explaining import ExplainingReader, Explanation
from clawd_runners._selecting import Answer, any_of, decided, holds, passed_to
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Reader, Selection, counted, excerpt, hookimpl, on

_TARGET = r"\S++ ++(?:\([\d/ ]*+cached\) )?"
_AFTER_OUTPUT = re.compile(r"={80}$|={20} Test output for |Executed \d++ out of ")
_EVERYTHING = ("//...", "//...:all", "//...:*")


def _select(arguments: Arguments) -> Selection:
    patterns = [pattern for pattern in arguments.operands if pattern not in _EVERYTHING]
    if patterns in (["..."], ["./..."]):
        return arguments.selection(paths=["."])
    return arguments.selection(paths=(), filters=patterns)


BAZEL = Command(
    "BAZEL",
    "bazel bazelisk",
    example="bazel test //...",
    manifests="MODULE.bazel WORKSPACE WORKSPACE.bazel",
    verbs=("test", "coverage"),
    options="""
        --config= -c|--compilation_mode= -j|--jobs= --output_base= --output_user_root= --bazelrc= --test_output=
        --test_summary= --test_timeout= --test_env= --runs_per_test= --flaky_test_attempts= --define= --copt=
        --cxxopt= --platforms= --remote_cache= --disk_cache= --color= --curses= --run_under=
    """,
    filters="""
        --test_filter= --test_arg= --test_tag_filters= --test_size_filters= --test_lang_filters=
        --test_timeout_filters= --target_pattern_file=
    """,
    idle="--nobuild",
    fail_fast="--notest_keep_going --test_runner_fail_fast",
    select=_select,
)


class Bazel(ExplainingReader):
    """A test is a target."""

    boss = "BAZEL"
    wake = (
        r"INFO: (?:Analyzed|Found) \d",
        r"=={19} Test output for ",
        rf"//{_TARGET}[A-Z]",
        r"Executed \d+ out of \d+ test",
    )
    empty = r"ERROR: No test targets were found"

    def begin(self) -> None:
        self.opened_at: int | None = None
        self.error: Explanation | None = None

    @on(r"INFO: Analyzed \d", r"={20} Test output for (?P<name>\S+)(?: \(.*\))?:$")
    def tests_started(self, match: re.Match[str]) -> None:
        if self.run.finished and match[0].startswith("INFO"):
            self.next_run()
        self.opened_at = self.position if self.opened_at is None else self.opened_at
        if name := match.groupdict().get("name"):
            self.gather(match.string, _AFTER_OUTPUT.match, lambda report: self.run.explain(name, *explained(report)))

    @on(COMPILER_ERROR)
    def compiler_failed(self, match: re.Match[str]) -> None:
        """It says more than Bazel's own error, which comes first."""
        if not self.error or self.error.report[0].startswith("ERROR"):
            self.error = compiler_error(match)

    @on(r"ERROR: (?P<file>/[^\s:]++):(?P<line>\d{1,9}):\d++: (?P<message>.*)")
    def rule_failed(self, match: re.Match[str]) -> None:
        self.error = self.error or compiler_error(match)

    @on(r"INFO: Build completed")
    def build_ended(self, match: re.Match[str]) -> None:
        self.run.forget_failures()

    @on(rf"(?P<line>(?:@[\w@.+~-]*+)?//{_TARGET})(?P<result>[A-Z]++(?: STATUS| TO BUILD)?)")
    def target_ended(self, match: re.Match[str]) -> None:
        name, result = match["line"].split()[0], match["result"]
        if result in ("PASSED", "FLAKY"):
            self.run.passes([name])
            if result == "FLAKY":
                self.run.passed_on_retry(name)
        elif result == "SKIPPED":
            self.run.skips([name])
        elif result in ("FAILED", "TIMEOUT"):
            self.run.fail(name)
            self.run.explain(name, "timed out" if result == "TIMEOUT" else "", (), [match.string])
        elif result in ("NO STATUS", "FAILED TO BUILD", "INCOMPLETE"):
            self.run.stopped = True
            if result == "FAILED TO BUILD":
                self.run.fail_to_load(name, *self.error or Explanation("failed to build"))

    @on(r"Executed \d+ out of \d+ tests?: (?P<counts>.*)")
    def closed(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"].replace(" and ", ", "))
        failed, passed, skipped, unbuilt = (
            sum(number for words, number in counts.items() if words.endswith(endings))
            for endings in (("locally", "remotely"), ("pass", "passes"), "skipped", "build")
        )
        self.run.count(failed, passed, skipped)
        self.run.crashed |= bool(unbuilt)
        self.shield(self.position if self.opened_at is None else self.opened_at)

    @on(r"(?:ERROR|FAILED): Build did NOT complete|ERROR: Couldn't start the build")
    def build_failed(self, match: re.Match[str]) -> None:
        if self.argv:
            self.run.crashed = True
            if self.error and "--keep_going" not in self.argv and "-k" not in self.argv:
                self.run.fail_to_load("", *self.error)


@hookimpl
def clawd_commands() -> list[Command]:
    return [BAZEL]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Bazel]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != BAZEL.boss:
        return None
    own = passed_to(BAZEL, selection, folder)
    # An option may leave out part of a target, and what a pattern with "-" takes away depends on their order.
    if not own or not own.filters or any(word.startswith("-") for word in own.filters):
        return {}
    return decided(failures, lambda failure: any_of(map(partial(_covers, failure.name), own.filters)))


def _covers(label: str, pattern: str) -> Answer:
    """A pattern that names another target may name a suite that holds this one."""
    if not pattern.startswith("//") or not label.startswith("//"):
        return True if pattern == label else None
    (package, _, name), (wanted, _, target) = label[2:].partition(":"), pattern[2:].partition(":")
    if wanted.endswith("..."):
        return holds(wanted.removesuffix("...").rstrip("/") or ".", package)
    if target in ("all", "*", "all-targets"):
        return package == wanted
    return True if (package, name) == (wanted, target or wanted.rpartition("/")[2]) else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == BAZEL.boss:
        return None
    if not all(failure.name for failure in failures):
        return [list(invocation.argv)]
    kept = Arguments.of(BAZEL, invocation).without_selection("--notest_keep_going")
    return [[*invocation.argv[: invocation.arguments_at], *kept, *(failure.name for failure in failures)]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != BAZEL.boss:
        return None
    name = re.escape(failure.name)
    echoed = excerpt(lines, rf"=+ Test output for {name}[: ]", r"={80}$")
    return echoed or excerpt(lines, f"{name} ", r"\S")
