"""unittest."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._shared import with_marks
from clawd_runners.python.django import DJANGO
from clawd_runners.python.nose2 import NOSE2
from clawd_runners.python.project import MANIFESTS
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

_USUAL_PATTERNS = ("test*.py", "test_*.py")


def _select(arguments: Arguments) -> Selection:
    operands = arguments.operands
    patterns = arguments.values("--pattern")
    if arguments.verb == "discover":
        paths, names, patterns = operands[:1], [], patterns + operands[1:2]
    else:
        paths = [word for word in operands if word.endswith(".py")]
        names = [word for word in operands if not word.endswith(".py")]
    filters = [f"--pattern={pattern}" for pattern in patterns if pattern not in _USUAL_PATTERNS]
    return arguments.selection(paths=() if names else paths, filters=filters + (operands if names else []))


UNITTEST = Command(
    "UNITTEST",
    "",
    example="python -m unittest",
    modules="unittest",
    manifests=MANIFESTS,
    verbs=("", "discover"),
    options="-p|--pattern= -t|--top-level-directory= --durations=",
    filters="-k=",
    paths="-s|--start-directory=",
    fail_fast="-f|--failfast",
    runs_here=True,
    select=_select,
)


_TEST = r"(?P<method>[\w.]++) \((?P<owner>[\w.<>]++)\)"
_RESULT = r"ok|FAIL|ERROR|skipped .*|expected failure|unexpected success"
FIXTURE = re.compile(r"\.(?:setUp|tearDown)(?:Class|Module)$")
_RULE = "=" * 70
_NOT_LOADED = ("unittest.loader._FailedTest", "nose2.loader.")


class Unittest(Reader):
    boss = "UNITTEST"
    also = ("NOSE2", "DJANGO")
    wake = (
        r"Ran \d+ tests? in [\d.]+s$",
        r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): [\w.]++ \([\w.<>]++\)",
        rf"{_RULE}$",
        r"test\w*+ \([\w.]++\)(?: \.\.\. |$)",
    )

    rule_at = 0

    def begin(self) -> None:
        self.ran: int | None = None
        self.marks = self.reports = self.unloaded = self.namesakes = 0
        self.method = ""
        self.failing_tests: set[str] = set()

    @on_all(r"(\w++)(?: \(|(?=\.))([\w.]++)\)? \.\.\. ok$")
    def verbose_passes(self, tests: list[tuple[str, str]]) -> None:
        self._open_run()
        self.run.passes([_full_name(method, owner) for method, owner in tests])

    @on(rf"{_TEST} \.\.\. (?:(?P<skipped>skipped )|FAIL$|ERROR$)")
    def verbose_result(self, match: re.Match[str]) -> None:
        self._open_run()
        if match["skipped"]:
            self.run.skips([_full_name(match["method"], match["owner"])])
        else:
            self.run.failed_so_far += 1

    @on(rf"{_TEST}$")
    def documented_test(self, match: re.Match[str]) -> None:
        """The result follows the first line of the docstring."""
        self._open_run()
        self.follow(partial(self._documented_result, _full_name(match["method"], match["owner"])))

    def _documented_result(self, name: str, line: str) -> bool:
        result = line.rpartition(" ... ")[2]
        if result == "ok":
            self.run.passes([name])
        elif result.startswith("skipped "):
            self.run.skips([name])
        return False

    @on(r"[.FEsxu]++$")
    def dots(self, match: re.Match[str]) -> None:
        self._open_run()
        self.marks += len(match[0])

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        is_progress = not unfinished_line.strip(".FEsxu")
        return with_marks(super().so_far(unfinished_line), unfinished_line if is_progress else "")

    @on(rf"(?P<kind>FAIL|ERROR|UNEXPECTED SUCCESS): {_TEST}(?P<subtest> [(\[].*)?")
    def report(self, match: re.Match[str]) -> None:
        self._open_report(match["method"])
        if match["owner"].startswith(_NOT_LOADED):
            self.unloaded += 1
            self.run.fail_to_load(self.method.replace(".", "/") + ".py", "")
            return
        name = _full_name(self.method, match["owner"])
        # Two subtests can have the same parameters; a test that is reported twice failed in its tearDown too.
        if match["subtest"] and name + match["subtest"] in self.run.failures:
            self.namesakes += 1
        self.run.fail(name + (match["subtest"] or ""))
        if not match["subtest"]:
            self.run.not_reached(f"{name} ")
        if self.method.startswith("setUp"):
            self.run.not_reached(f"{match['owner']}.")
        elif not self.method.startswith("tearDown") and self.run.failures:
            self.failing_tests.update(self.run.passing_room.take([name]))

    @on(r"(?:FAIL|ERROR): (?P<name>\w++(?>(?:\.\w++)+)(?::\d++)?)$")
    def function_report(self, match: re.Match[str]) -> None:
        """nose2 also runs functions and generators, and numbers their cases."""
        if self.position - self.rule_at == len(_RULE) + 1:
            self._open_report(match["name"].rpartition(".")[2].partition(":")[0])
            self._fail_case(match["name"])

    @on(r"(?:FAIL|ERROR): (?P<method>\w++):\d++$")
    def case_report(self, match: re.Match[str]) -> None:
        self._open_report(match["method"])
        self.follow(self._case_name)

    def _case_name(self, line: str) -> bool:
        if match := re.search(r" \(([\w.]++:\d++)$", line):
            self._fail_case(match[1])
        return False

    def _fail_case(self, name: str) -> None:
        self.run.fail(name)
        self.failing_tests.update(self.run.passing_room.take([name]))

    @on(rf"{_RULE}$")
    def rule(self, match: re.Match[str]) -> None:
        self.rule_at = self.position

    @on(r'  File "(?P<file>[^"\n]++)", line (?P<line>\d{1,9}), in (?P<function>\w+)')
    def frame(self, match: re.Match[str]) -> None:
        if match["function"] == self.method:
            self.run.locate(match["file"], int(match["line"]))

    @on(r"Ran (?P<ran>\d{1,12}) tests? in [\d.]+s$")
    def ran_line(self, match: re.Match[str]) -> None:
        self._open_run()
        self.ran = int(match["ran"])
        # One command makes one run; and a run with fewer dots than tests began before the one that it encloses.
        if self.runs and (self.argv or 0 < self.marks < self.ran):
            self.runs.pop()

    @on(r"(?:OK|FAILED|NO TESTS RAN)(?: \((?P<counts>[a-z =\d,]++)\))?$")
    def verdict_line(self, match: re.Match[str]) -> None:
        if self.ran is None or self.run.finished:
            return
        fields = re.findall(r"(?:^|, )([a-z ]+)=(\d{1,12})", match["counts"] or "")
        counts = {word: int(number) for word, number in fields}
        failed = sum(counts.get(word, 0) for word in ("failures", "errors", "unexpected successes"))
        failing_tests, skipped = failed, counts.get("skipped", 0)
        if self.reports == failed:
            failed = self.run.failed_so_far + self.namesakes
            failing_tests = len(self.failing_tests) + self.unloaded
        self.run.crashed = bool(self.unloaded)
        self.run.count(failed, max(self.ran - failing_tests - skipped, 0), skipped)
        self.run.tests_run = max(self.ran - skipped - counts.get("expected failures", 0), 0)
        self.follow(self._after_verdict)

    def _after_verdict(self, line: str) -> bool:
        if re.fullmatch(_RESULT, line):
            self.discard_run()
        return False

    def _open_report(self, method: str) -> None:
        self._open_run()
        if not self.reports:
            self.run.forget_failures()
        self.reports += 1
        self.method = method

    def _open_run(self) -> None:
        if self.run.finished:
            self.next_run()


def _full_name(method: str, owner: str) -> str:
    """Before Python 3.11 the brackets hold only the class; a function of nose2 has no brackets."""
    if owner.startswith("."):
        return method + owner
    return owner if owner.endswith(f".{method}") else f"{owner}.{method}"


def _rerun_arguments(invocation: Invocation, failures: Sequence[Failure]) -> list[str]:
    names = list(dict.fromkeys(FIXTURE.sub("", failure.name.partition(" ")[0]) for failure in failures))
    if invocation.boss == NOSE2.boss:
        arguments = Arguments.of(NOSE2, invocation)
        return [*names, *arguments.without_selection("--fail-fast"), *arguments.spelt("--start-dir"), "-v"]
    # A pattern also works where discovery found the module. Without a star, -k would match any longer name.
    whole = {FIXTURE.sub("", failure.name) for failure in failures if FIXTURE.search(failure.name)}
    patterns = [word for name in names for word in ("-k", f"*{name}.*" if name in whole else f"*{name}")]
    if invocation.boss == DJANGO.boss:
        return [*Arguments.of(DJANGO, invocation).without("-k", "--failfast"), "--verbosity=2", *patterns]
    return [*Arguments.of(UNITTEST, invocation).without("-k", "--failfast"), "-v", *patterns]


@hookimpl
def clawd_commands() -> list[Command]:
    return [UNITTEST]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Unittest]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if boss not in (Unittest.boss, *Unittest.also) or invocation.boss != boss:
        return None
    return [[*invocation.argv[: invocation.arguments_at], *_rerun_arguments(invocation, failures)]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss not in (Unittest.boss, *Unittest.also):
        return None
    name, nth = untwinned(failure.name)
    test, space, subtest = name.partition(" ")
    owner, _, method = map(re.escape, test.rpartition("."))
    title = rf"(?:{method} \({owner}(?:\.{method})?\)|{re.escape(test)}|{method}){re.escape(space + subtest)}$"
    found = excerpt(lines, rf"(?:FAIL|ERROR|UNEXPECTED SUCCESS): {title}", rf"{_RULE}$|Ran \d+ tests? in ", nth=nth)
    return found[:-2] if found and found[-2:] == ["", "-" * 70] else found
