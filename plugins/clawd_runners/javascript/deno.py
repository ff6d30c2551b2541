"""Deno's test runner."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._selecting import Answer, agreed, all_of, in_paths, values
from clawd_runners._shared import split_before
from clawd_runners.javascript.errors import ErrorReader, first_line, frames_in
from clawd_runners.javascript.group_tree import Tree
from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.rerun import batches, exact_paths, runner_call
from clawd_runners.javascript.selected import answers, file_of, is_whole_file, only_known, operands
from clawd_runners.javascript.titles import name_pattern, picks, title_of
from clawd_wrap.api import Command, Failure, Invocation, Reader, Selection, counted, excerpt, hookimpl, on, untwinned

DENO = Command(
    "DENO",
    "deno",
    example="deno test",
    manifests="deno.json deno.jsonc package.json",
    verbs=("test",),
    forwards="script",
    options="""
        --import-map= --reporter= --junit-path= --seed= --cert= --location= --ext= -L|--log-level= --preload=
        --require= --conditions= --retry= --repeats= --coverage-threshold=
    """,
    filters="--filter= --ignore= --shard= --changed --related=",
    shifting="--shard --changed --related",
    variants="-c|--config= --doc",
    widening="--doc",
    idle="--no-run",
    fail_fast="--fail-fast",
    runs_here=True,
)

_HEADING = r"(?=.*+(?<=\d))(?P<title>\S.*) => (?:\./)?(?P<file>(?:\w++://)?[^:\n>]++):(?P<line>\d{1,9}):\d+$"
_UNCAUGHT = r".*+(?<= \(uncaught error\))"
_in_report = re.compile(rf"(?!{_HEADING}|{_UNCAUGHT}| FAILURES $)").match


class Deno(ErrorReader):
    boss = "DENO"
    empty = r"error: No test modules found"
    wake = (
        r"running \d+ tests? from \S",
        r"FAILURES $",
        r"------- output -------$",
        r"ok \| \d+ passed",
        r"FAILED \| \d+ passed",
        empty,
    )

    def begin(self) -> None:
        self.file = ""
        self.early_error: list[str] = []
        self.steps = Tree(" ... ")
        self.explaining = self.listing = self.printing = self.was_printed = False

    @on(r"running \d+ tests? from (?:\./)?(?P<file>.+)")
    def file_line(self, match: re.Match[str]) -> None:
        self._open_run()
        self.run.started, self.file = True, match["file"]

    @on(r"------- (?:\S+ )?output -------$", r"(?:\./.*)?----- (?:post-test )?output (?P<end>end) -----$")
    def output_mark(self, match: re.Match[str]) -> None:
        self.printing = not match.groupdict()

    @on(r"error: Type checking failed")
    def type_errors(self, match: re.Match[str]) -> None:
        report = [*self.early_error, match.string]
        self.fail_to_load("", report, first_line(report))

    @on(r"(?:error: )?TS\d++ \[ERROR\]: ")
    def type_error(self, match: re.Match[str]) -> None:
        if not self.early_error:
            self.read_report(match.string, bool, self.early_error.extend)

    @on(r"error: (?:Module not found|The module's source code could not be parsed|SyntaxError: )")
    def cannot_load(self, match: re.Match[str]) -> None:
        if not self.run.started:
            self.read_report(
                match.string, re.compile(" |$").match, partial(self.fail_to_load, "", message=match.string)
            )

    @on(r" ERRORS $")
    def errors_section(self, match: re.Match[str]) -> None:
        self.explaining = not self.printing

    @on(r" FAILURES $")
    def failures_section(self, match: re.Match[str]) -> None:
        self._open_run()
        self.run.forget_failures()
        self.listing, self.explaining = True, False

    @on(r"(?:ok|FAILED) \| (?P<counts>\d+ passed.*)")
    def closing_line(self, match: re.Match[str]) -> None:
        """Its counts take in the tests and steps around a failed step; the list before it does not."""
        counts = counted(match["counts"])
        self.run.count(
            self.run.failed_so_far if self.listing else counts["failed"], counts["passed"], counts["ignored"]
        )
        self.listing, self.was_printed = False, self.printing

    @on(
        r"(?P<indent>(?>(?:  )*))(?=.*+(?<=[.)]))(?P<title>\S.*) \.\.\."
        r"(?: (?P<result>ok|ignored|FAILED) \([^()\n]*+\))?$"
    )
    def test_line(self, match: re.Match[str]) -> None:
        depth, result = len(match["indent"]) // 2, match["result"]
        if self.printing or not self.file:
            return
        if not result:
            self.steps.open(depth, match["title"])
        elif result == "FAILED":
            self.run.failed_so_far += 1
        else:
            take = self.run.passes if result == "ok" else self.run.skips
            take([f"{self.file} > {self.steps.name(depth, match['title'])}"])

    @on(_HEADING)
    def listed_failure(self, match: re.Match[str]) -> None:
        name = f"{match['file']} > {match['title']}"
        if self.listing:
            self.run.fail(name, match["file"], int(match["line"]))
        elif self.explaining:
            self.read_report(match.string, _in_report, partial(self._error, name))

    def _error(self, name: str, report: list[str]) -> None:
        self.explain(name, first_line(report[1:]).removeprefix("error: "), list(frames_in(report)), report)

    @on(_UNCAUGHT)
    def uncaught_error(self, match: re.Match[str]) -> None:
        file = match.string.removeprefix("./").removesuffix(" (uncaught error)")
        self.run.crashed |= self.listing
        if self.explaining:
            self.read_report(match.string, _in_report, partial(self.fail_to_load, file))

    def _open_run(self) -> None:
        if self.run.finished and not (self.was_printed or self.argv):
            self.next_run()


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    filters = [] if is_whole_file(failure) else values(selection, "--filter")
    understood = None if operands(selection) else only_known(selection, "--filter")
    named = agreed(_matches(text, _test(failure)) for text in filters)
    return all_of([understood, in_paths(selection, file_of(failure)), named])


def _matches(text: str, title: str) -> Answer:
    is_pattern = len(text) > 1 and text[0] == text[-1] == "/"
    return picks(text[1:-1], title) if is_pattern else text in title


def _test(failure: Failure) -> str:
    """A filter picks tests, with all their steps."""
    return untwinned(title_of(failure, " > "))[0].partition(" ... ")[0]


def _naming(tests: list[Failure]) -> list[str]:
    return [f"--filter=/{name_pattern(map(_test, tests))}/"] if tests else []


@hookimpl
def clawd_commands() -> list[Command]:
    return [DENO]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Deno]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(DENO, selection, folder, failures, _picked) if boss == DENO.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(DENO, invocation)
    if boss != DENO.boss or not call:
        return None
    lead, arguments = call
    kept = split_before(arguments.without_selection("--fail-fast", "--watch"))[0]
    passed_on = split_before(arguments.words)[1]
    return [
        [*lead, *kept, *_naming(tests), *exact_paths(files, invocation), *passed_on]
        for files, tests in batches(failures)
    ]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != DENO.boss:
        return None
    name, nth = untwinned(failure.name)
    start = naming(failure.file, lines, f"{re.escape(name.partition(' > ')[2])} => ", r":\d")
    return excerpt(lines, start, r"\S.* => \S++$| FAILURES", nth=nth)
