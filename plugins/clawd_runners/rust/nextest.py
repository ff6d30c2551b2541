"""cargo-nextest."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import Explanation
from clawd_runners._selecting import Answer, all_of, any_of, decided, passed_to, values
from clawd_runners._shared import split_before
from clawd_runners.rust.cargo import CARGO
from clawd_runners.rust.diagnostics import AFTER_PANIC, PANIC, CargoBuild, explained
from clawd_runners.rust.filters import in_filterset, picks
from clawd_runners.rust.targets import Target, whole_file
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Reader,
    Selection,
    counted,
    excerpt,
    hookimpl,
    on,
    on_all,
)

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
_AFTER_OUTPUT = re.compile(r".{12} \[|─{12}$|-{12}$|error: test run failed|  Cancell?ing due to ")
_GOING = ("START", "RETRY", "DELAY", "SETUP")

NEXTEST = CARGO._replace(
    boss="NEXTEST",
    programs="cargo cargo-nextest",
    example="cargo nextest run",
    verbs=("nextest run", "nextest r", "+* nextest run", "+* nextest r"),
    hints="nextest",
    options=f"{CARGO.options} {_OPTIONS}",
    filters=f"{CARGO.filters} {_FILTERS}",
    shifting="--partition --rerun",
    variants=f"{CARGO.variants} --run-ignored= --ignore-default-filter",
    stops_early=False,  # it may, but then its summary says so
)


class Nextest(CargoBuild):
    boss = "NEXTEST"
    outranks = ("CARGO",)
    wake = (r"Starting \d+ tests? across \d+ binar", r"(?:PASS|FAIL) \[ *\d+\.\d+s\] ", r"Summary \[ *\d+\.\d+s\] ")
    start = r" {4}Starting \d+ tests? across "
    crash = r"error: (?:creating test list failed|setup script failed)"

    def begin(self) -> None:
        super().begin()
        self.failing: dict[str, Failure] = {}
        self.explanations: dict[str, Explanation] = {}
        self.uncaptured: Explanation | None = None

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
            if re.match(r"FLAKY|TRY (?!1 )", status):
                self.run.passed_on_retry(name)
        elif status == "START":
            self.uncaptured = None
        elif not (status.startswith(_GOING) or status.endswith(("SLOW", "START"))) and len(self.failing) < _TESTS_KEPT:
            self.failing.setdefault(name, Failure(name, unit=match["binary"]))
            self.gather(match.string, _AFTER_OUTPUT.match, partial(self._explain, name, status))

    @on(PANIC)
    def uncaptured_panic(self, match: re.Match[str]) -> None:
        self.gather(match.string, AFTER_PANIC.match, self._keep_uncaptured)

    def _keep_uncaptured(self, report: list[str]) -> None:
        self.uncaptured = self.uncaptured or explained(report)

    def _explain(self, name: str, status: str, report: list[str]) -> None:
        """The output may follow any of a test's status lines, and with --no-capture comes before them."""
        explanation, self.uncaptured = self.uncaptured or explained(report), None
        if not explanation.message and status.endswith(("TIMEOUT", "TMT")):
            explanation = explanation._replace(message="timed out")
        if name not in self.explanations or (explanation.message and not self.explanations[name].message):
            self.explanations[name] = self.held(explanation)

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
            explanation = self.explanations[failure.name]
            file, line = next((place for place in explanation.frames if not place[0].startswith("/")), (None, None))
            self.run.fail(failure.name, file, line, failure.unit)
            self.run.explain(failure.name, *explanation)


@hookimpl
def clawd_commands() -> list[Command]:
    return [NEXTEST]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Nextest]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != NEXTEST.boss:
        return None
    own = passed_to(NEXTEST, selection, folder)
    return decided(failures, partial(_picks, own)) if own else {}


def _picks(selection: Selection, failure: Failure) -> Answer:
    binary, _, test = failure.name.partition(" ")
    if not test:
        return picks(selection, whole_file(binary), "")
    package, _, rest = binary.partition("::")
    kind, _, name = rest.rpartition("/")
    target = Target(package, kind or ("test" if name else "lib"), name)
    sets = [in_filterset(expression, binary, test) for expression in values(selection, "--filterset")]
    return all_of([picks(selection, target, test, "--filterset"), any_of(sets) if sets else True])


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == NEXTEST.boss:
        return None
    if not all(" " in failure.name for failure in failures):  # part of it did not compile
        return [list(invocation.argv)]
    arguments = Arguments.of(NEXTEST, invocation)
    own, harness = split_before(
        arguments.without_selection("--fail-fast", "--no-fail-fast", "--max-fail", "--status-level")
    )
    sets = [f"-E=binary_id(={binary}) & test(={test})" for binary, test in map(_escaped_parts, failures)]
    packages = arguments.spelt("--package")
    start = invocation.argv[: invocation.arguments_at]
    return [[*start, *own, *packages, "--no-fail-fast", *sets, *harness]]


def _escaped_parts(failure: Failure) -> tuple[str, str]:
    binary, _, test = re.sub(r"[\\),]", r"\\\g<0>", failure.name).partition(" ")
    return binary, test


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != NEXTEST.boss:
        return None
    name = re.escape(failure.name).replace(r"\ ", " +", 1)
    heading = rf"{_STATUS}(?:\([^)]*+\))? *+{name}$"
    reports = (excerpt(lines, heading, _AFTER_OUTPUT.pattern, nth=nth) or [] for nth in (1, 2, len(lines)))
    return max(reports, key=len) or None
