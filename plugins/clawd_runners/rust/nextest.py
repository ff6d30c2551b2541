"""cargo-nextest."""

import re
from collections.abc import Sequence

from clawd_runners._shared import split_before
from clawd_runners.rust.cargo import CARGO
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Reader, counted, excerpt, hookimpl, on, on_all

_TESTS_KEPT = 100_000
_OPTIONS = """
    -P= --cargo-profile= --build-jobs= --retries= --status-level= --final-status-level= --failure-output=
    --success-output= --config-file= --archive-file= --workspace-remap= --no-tests= --max-fail= --show-progress=
    --cargo-message-format= --flaky-result= --debugger= --tracer= --stress-count= --stress-duration= --extract-to=
    --max-progress-running= --message-format-version= --archive-format= --cargo-metadata= --binaries-metadata=
    --target-dir-remap= --build-dir-remap= --user-config-file= --tool-config-file=
"""
_FILTERS = "-E|--filter-expr|--filterset= --partition= --platform-filter= -R|--rerun="
# A status ends at column 12, which the indented output of a test misses.
_STATUS = r"(?=.{12} \[) *+(?P<status>[A-Z][A-Z\d /+-]*+)\[[ \d.]*+s?\] "
_TEST = r"(?:\[[\d/ ]++\] )?(?:\([\d/ ─-]++\) )? *+(?P<binary>\S{1,200}+) ++(?P<test>\S.{0,800})"
_GOING = ("START", "RETRY", "DELAY", "SETUP")

NEXTEST = CARGO._replace(
    boss="NEXTEST",
    programs="cargo cargo-nextest",
    example="cargo nextest run",
    verbs=("nextest run", "nextest r", "+* nextest run", "+* nextest r"),
    hints="nextest",
    options=f"{CARGO.options} {_OPTIONS}",
    filters=f"{CARGO.filters} {_FILTERS}",
    variants=f"{CARGO.variants} --run-ignored= --ignore-default-filter",
    stops_early=False,  # it may, but then its summary says so
)


class Nextest(Reader):
    boss = "NEXTEST"
    outranks = ("CARGO",)
    wake = (r"Starting \d+ tests? across \d+ binar", r"(?:PASS|FAIL) \[ *\d+\.\d+s\] ", r"Summary \[ *\d+\.\d+s\] ")
    start = r" {4}Starting \d+ tests? across "
    crash = r"error: (?:could not compile |creating test list failed|setup script failed)"

    def begin(self) -> None:
        self.failing: dict[str, Failure] = {}
        self.latest = ""

    @on_all(rf" {{8}}PASS \[[ \d.]++s\] {_TEST}")
    def passed(self, tests: list[tuple[str, str]]) -> None:
        self.run.passes([f"{binary} {test.rstrip()}" for binary, test in tests])

    @on(rf"(?! {{8}}PASS){_STATUS}{_TEST}")
    def status(self, match: re.Match[str]) -> None:
        status, name = match["status"].strip(), f"{match['binary']} {match['test'].rstrip()}"
        if status == "SKIP":
            self.run.skips([name])
        elif re.search(r"PASS|^FLAKY|^(?:TRY \d+ )?LEAK$", status):
            self.failing.pop(name, None)
            self.run.passes([name])
        elif not (status.startswith(_GOING) or status.endswith(("SLOW", "START"))) and len(self.failing) < _TESTS_KEPT:
            self.latest = name
            self.failing.setdefault(name, Failure(name, unit=match["binary"]))

    @on(r" *+thread '(?P<test>[^'\n]++)' (?:\(\d+\) )?panicked at (?!/)(?P<file>[^\s:]++):(?P<line>\d{1,9})")
    def panic(self, match: re.Match[str]) -> None:
        failure = self.failing.get(self.latest)
        if failure and not failure.file and failure.name.endswith(f" {match['test']}"):
            self.failing[failure.name] = failure._replace(file=match["file"], line=int(match["line"]))

    @on(r" {5}Summary \[[ \d.]++s\] \d+(?P<cut_short>/\d+)? tests? run: (?P<counts>.*)")
    def closed(self, match: re.Match[str]) -> None:
        counts = counted(re.sub(r"\([^()]*+\)", "", match["counts"]))
        self.run.count(
            counts["failed"] + counts["timed out"] + counts["exec failed"], counts["passed"], counts["skipped"]
        )
        self.run.stopped = bool(match["cut_short"])

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        return len(self.failing), self.run.passed or self.run.passed_so_far

    def end(self) -> None:
        for failure in self.failing.values():
            self.run.fail(*failure)


@hookimpl
def clawd_commands() -> list[Command]:
    return [NEXTEST]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Nextest]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == NEXTEST.boss:
        return None
    arguments = Arguments.of(NEXTEST, invocation)
    own, harness = split_before(
        arguments.without_selection("--fail-fast", "--no-fail-fast", "--max-fail", "--status-level")
    )
    picks = [f"-E=binary_id(={binary}) & test(={test})" for binary, test in map(_escaped_parts, failures)]
    packages = arguments.spelt("--package")
    start = invocation.argv[: invocation.arguments_at]
    return [[*start, *own, *packages, "--no-fail-fast", *picks, *harness]]


def _escaped_parts(failure: Failure) -> tuple[str, str]:
    binary, _, test = re.sub(r"[\\),]", r"\\\g<0>", failure.name).partition(" ")
    return binary, test


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != NEXTEST.boss:
        return None
    name = re.escape(failure.name).replace(r"\ ", " +", 1)
    heading, end = rf"{_STATUS}(?:\([^)]*+\))? *+{name}$", r".{12} \[|─{12}$|-{12}$|error: test run failed"
    reports = (excerpt(lines, heading, end, nth=nth) or [] for nth in (1, 2, len(lines)))
    return max(reports, key=len) or None
