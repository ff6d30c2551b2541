"""Deno's test runner."""

import re
from collections.abc import Sequence

from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.tree import Tree
from clawd_wrap.api import Command, Failure, Reader, counted, excerpt, hookimpl, on, untwinned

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
    variants="-c|--config= --doc",
    widening="--doc",
    idle="--no-run",
    fail_fast="--fail-fast",
    runs_here=True,
)


class Deno(Reader):
    boss = "DENO"
    empty = r"error: No test modules found"
    crash = r"error: Type checking failed"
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
        self.steps = Tree(" ... ")
        self.listing = self.printing = self.was_printed = False

    @on(r"running \d+ tests? from (?:\./)?(?P<file>.+)")
    def file_line(self, match: re.Match[str]) -> None:
        self._open_run()
        self.run.started, self.file = True, match["file"]

    @on(r"------- (?:\S+ )?output -------$", r"(?:\./.*)?----- (?:post-test )?output (?P<end>end) -----$")
    def output_mark(self, match: re.Match[str]) -> None:
        self.printing = not match.groupdict()

    @on(r" FAILURES $")
    def failures_section(self, match: re.Match[str]) -> None:
        self._open_run()
        self.run.forget_failures()
        self.listing = True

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

    @on(r"(?=.*+(?<=\d))(?P<title>\S.*) => (?:\./)?(?P<file>(?:\w++://)?[^:\n>]++):(?P<line>\d{1,9}):\d+$")
    def listed_failure(self, match: re.Match[str]) -> None:
        if self.listing:
            self.run.fail(f"{match['file']} > {match['title']}", match["file"], int(match["line"]))

    @on(r".*+(?<= \(uncaught error\))")
    def uncaught_error(self, match: re.Match[str]) -> None:
        self.run.crashed |= self.listing

    def _open_run(self) -> None:
        if self.run.finished and not (self.was_printed or self.argv):
            self.next_run()


@hookimpl
def clawd_commands() -> list[Command]:
    return [DENO]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Deno]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != DENO.boss:
        return None
    name, nth = untwinned(failure.name)
    start = naming(failure.file, lines, f"{re.escape(name.partition(' > ')[2])} => ", r":\d")
    return excerpt(lines, start, r"\S.* => \S++$| FAILURES", nth=nth)
