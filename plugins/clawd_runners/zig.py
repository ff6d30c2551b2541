"""Zig."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from clawd_runners._c_errors import COMPILER_ERROR, compiler_error
from clawd_runners._explaining import ExplainingReader, Explanation, first_paragraph, places
from clawd_runners._selecting import Answer, all_of, any_of, decided, in_paths, other_filters, values
from clawd_wrap.api import Command, Failure, Reader, Selection, counted, excerpt, hookimpl, on

_RESULT = re.compile(r"(?:OK|SKIP|FAIL \((?P<error>\w++)\))$")
_FRAME = re.compile(r" *+(?!\S*/lib/(?:zig/)?(?:std|compiler)/)(?P<file>[^\s:]++):(?P<line>\d{1,9}):\d++: 0x")
_ANY_FRAME = re.compile(r" *+\S++(?<=:) 0x[\da-f]++ in ")
_TEST_FRAME = re.compile(rf"{_ANY_FRAME.pattern}(?P<test>(?:decl)?test\..+) \(")
_ENDS_TEST = re.compile(r"\d++/\d++ \S|\d++ passed; |All \d++ tests passed|error: the following test command").match
_ENDS_REPORT = re.compile(r"error: (?:'|while executing|the following)|failed command: |Build Summary: |\+- |└─ ").match

BUILD = Command(
    "ZIG",
    "zig",
    example="zig build test",
    manifests="build.zig build.zig.zon",
    verbs=("build",),
    tasks="test test[-_:]* *-test *-tests",
    operands="ignored",
    forwards="script",
    options="--summary= -p|--prefix= --cache-dir= --global-cache-dir= --color= --seed= --maxrss= -D="
    " --system= --search-prefix= --sysroot= --libc= --zig-lib-dir= --test-timeout=",
    filters="-Dtest-filter=",
    idle="-l|--list-steps --fetch",
    chdir="--build-file=",
    clusters=False,
)
FILE = Command(
    "ZIG",
    "zig",
    verbs=("test",),
    options="""
        -O= -I= -L= -l= -target= -mcpu= --dep= --name= --cache-dir= --global-cache-dir= --color= --test-runner=
        --test-cmd=
    """,
    filters="--test-filter=",
    idle="--test-no-exec",
    clusters=False,
)


class Zig(ExplainingReader):
    boss = "ZIG"
    silent_pass = True
    wake = (
        r"\d+/\d+ \S*\b(?:test|decltest)[._]",
        r"error: '",
        r"error: while executing test '",
        r"Build Summary: \d",
        r"All \d+ tests passed\.$",
        r"\d+ passed; \d+ skipped; \d+ failed\.$",
    )
    summary = (
        r"(?P<passed>\d{1,12}) passed; (?P<skipped>\d{1,12}) skipped; (?P<failed>\d{1,12}) failed\.$",
        r"All (?P<passed>\d{1,12}) tests passed\.$",
    )
    summaries = "sum"

    def begin(self) -> None:
        self.uncompiled = False
        self.error: Explanation | None = None
        self.panic: list[str] = []

    def end(self) -> None:
        """`zig test` prints nothing after the compiler's errors."""
        if self.error and (self.run.crashed or (self.argv and not self.run.recognised and not self.run.failures)):
            self.run.fail_to_load("", *self.error)

    @on(r"\d+/\d+ (?P<name>(?=\S*\b(?:test|decltest)[._]).{1,999}?)\.\.\. ?(?P<rest>.*)")
    def test_started(self, match: re.Match[str]) -> None:
        self.run.started = True
        if match["rest"] == "OK":
            self.run.passes([match["name"]])
        else:
            self.gather(match.string, _ENDS_TEST, partial(self.test_ended, match["name"], match["rest"]))

    def test_ended(self, name: str, rest: str, report: list[str]) -> None:
        """What a test prints comes between its name and its result. A panic leaves none, and ends the program."""
        body = [rest, *report[1:]]
        results = [result for line in body if (result := _RESULT.search(line))]
        if any(result["error"] for result in results):
            self.fail(name, body, report)
        elif results:
            (self.run.passes if results[-1][0] == "OK" else self.run.skips)([name])
        elif panic := [at for at, line in enumerate(body) if re.search(r"panic: |Segmentation fault at ", line)]:
            self.fail(name, body[panic[0] :], report)
            self.run.stopped = True

    @on(r"error: '(?P<name>.+?)' (?P<result>failed|leaked|logged|terminated|exited|timed out|crashed)\b(?P<rest>.*)")
    def test_failed(self, match: re.Match[str]) -> None:
        said = match["rest"].removeprefix(":") if match["result"] == "failed" else match["result"] + match["rest"]
        said = "" if said.endswith("with stderr:") else said
        self.gather(match.string, _ENDS_REPORT, lambda report: self.fail(match["name"], [said, *report[1:]], report))

    def fail(self, name: str, body: list[str], report: list[str]) -> None:
        own = [line for line in body if (frame := _TEST_FRAME.match(line)) and name.endswith(frame["test"])]
        place = places(_FRAME.match, own)
        self.run.fail(name, *place[0] if place else (None, None))
        said = first_paragraph(takewhile(lambda line: not _ANY_FRAME.match(line), body), 1)
        self.run.explain(name, re.sub(r"^thread \d++ | 0x[\da-f]++", "", said), places(_FRAME.match, body), report)

    @on(r"thread \d++ panic: ")
    def panicked(self, match: re.Match[str]) -> None:
        """An older build names the test only afterwards."""
        self.panic = []
        self.gather(match.string, _ENDS_REPORT, self.panic.extend)

    @on(COMPILER_ERROR)
    def error_placed(self, match: re.Match[str]) -> None:
        self.error = self.error or compiler_error(match)

    @on(r"error: (?:\d+ compilation errors|the following command failed with \d+ compilation errors)")
    def compiler_failed(self, match: re.Match[str]) -> None:
        self.uncompiled = True

    @on(r"Build Summary: \d+/\d+ steps succeeded(?P<rest>.*)")
    def build_ended(self, match: re.Match[str]) -> None:
        run = self.run
        if tests := re.search(r" (\d{1,12})/\d+ tests passed(.*)", match["rest"]):
            counts = counted(tests[2])
            failed = counts["failed"] + counts["crashed"] + counts["timed out"]
            # A test that leaks is counted as passed, and in older versions so is one that crashes.
            uncounted = max(len(run.failures) - failed, 0)
            run.count(failed + uncounted, max(int(tests[1]) - uncounted, 0), counts["skipped"])
        run.crashed |= self.uncompiled and (run.recognised or bool(self.argv))
        run.stopped |= self.uncompiled
        run.started |= bool(run.failures)

    @on(r"error: while executing test '(?P<name>.+)', the following command (?:terminated|exited)")
    def binary_died(self, match: re.Match[str]) -> None:
        self.fail(match["name"], self.panic, [*self.panic, match.string])
        self.run.stopped = True


@hookimpl
def clawd_commands() -> list[Command]:
    return [BUILD, FILE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Zig]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    """What -Dtest-filter does is up to the project's build script."""
    if boss != FILE.boss:
        return None
    if other_filters(selection, "--test-filter") or not selection.filters:
        return {}
    wanted = values(selection, "--test-filter")

    def picks(failure: Failure) -> Answer:
        in_file = in_paths(selection, failure.file) or None  # a file runs the tests of those that it imports
        return all_of([in_file, any_of(part in failure.name for part in wanted)])

    return decided(failures, picks)


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != BUILD.boss:
        return None
    name = re.escape(failure.name)
    start = rf"\d+/\d+ {name}\.\.\.|error: (?:while executing test )?'{name}'"
    return excerpt(lines, start, r"\d+/\d+ |\d+ passed; |error: |failed command: |Build Summary: ")
