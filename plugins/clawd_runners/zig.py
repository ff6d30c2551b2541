"""Zig."""

import re
from collections.abc import Sequence

from clawd_wrap.api import Command, Failure, Reader, counted, excerpt, hookimpl, on

_RESULT = r"(?P<result>OK|SKIP|FAIL \(\w++\))"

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


class Zig(Reader):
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
    failure = r"error: '(?P<name>.+?)' (?:failed|leaked|logged|terminated|exited|timed out|crashed)\b"

    def begin(self) -> None:
        self.running = ""
        self.uncompiled = False

    @on(r"\d+/\d+ (?P<name>(?=\S*\b(?:test|decltest)[._]).{1,999}?)\.\.\. ?(?P<rest>.*)")
    def test_started(self, match: re.Match[str]) -> None:
        self.running, self.run.started = match["name"], True
        if result := re.search(rf"{_RESULT}$", match["rest"]):
            self.test_ended(result)

    # What a test prints comes between its name and its result.
    @on(rf"{_RESULT}$")
    def test_ended(self, match: re.Match[str]) -> None:
        if name := self.running:
            self.running = ""
            if match["result"] == "OK":
                self.run.passes([name])
            elif match["result"] == "SKIP":
                self.run.skips([name])
            else:
                self.run.fail(name)

    @on(r" *+(?P<file>[^\s:]++):(?P<line>\d{1,9}):\d+: 0x[\da-f]++ in (?P<test>(?:decl)?test\..+) \(")
    def frame(self, match: re.Match[str]) -> None:
        if next(reversed(self.run.failures), "").endswith(match["test"]):
            self.run.locate(match["file"], int(match["line"]))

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
        self.read_failure(match)
        self.run.stopped = True


@hookimpl
def clawd_commands() -> list[Command]:
    return [BUILD, FILE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Zig]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != BUILD.boss:
        return None
    name = re.escape(failure.name)
    start = rf"\d+/\d+ {name}\.\.\.|error: (?:while executing test )?'{name}'"
    return excerpt(lines, start, r"\d+/\d+ |\d+ passed; |error: |failed command: |Build Summary: ")
