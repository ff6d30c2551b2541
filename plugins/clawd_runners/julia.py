"""Julia's Pkg.test."""

import functools
import re
from collections import Counter
from itertools import takewhile

from clawd_runners._explaining import ExplainingReader, Explanation, Place, first_paragraph, places
from clawd_runners._shared import shield_run
from clawd_wrap.api import Arguments, Command, Reader, Selection, counted, hookimpl, on

_CALL = re.compile(r"\bPkg\.test\(([^()]*+)")
_TEST_ARGUMENTS = re.compile(r"test_args ?= ?(\[[^][]*+\]|[^,;]*+)")
_FAILED = r"(?P<kind>Test Failed|Error During Test) at (?P<file>[^:\n]++):(?P<line>\d{1,9})"
_ENDS_REPORT = re.compile(r"(?! |$|Stacktrace:|caused by: )| *+Testing ").match
_ENDS_ERROR = re.compile(rf"ERROR: |Test Summary:| *+Testing |(?:\S.*: )?{_FAILED}").match
_FRAME = re.compile(
    r"(?: ++|# Error )@ (?:[\w.]++ )?(?!\./|\S*/share/julia/)(?P<file>[^\s:]++)(?<=\.jl):(?P<line>\d{1,9})"
)
_ONLY_FRAMING = ("Test threw exception", "Got exception outside of a @test")


def _select(arguments: Arguments) -> Selection | None:
    if call := _CALL.search(";".join(arguments.values("--eval"))):
        return arguments.selection(paths=(), filters=_TEST_ARGUMENTS.findall(call[1]))
    script, *rest = arguments.operands or [""]
    return arguments.selection(paths=(), filters=rest) if script.rpartition("/")[2] == "runtests.jl" else None


JULIA = Command(
    "JULIA",
    "julia",
    example="julia --project -e 'using Pkg; Pkg.test()'",
    manifests="Project.toml JuliaProject.toml",
    hints="*Pkg.test* *runtests.jl",
    options="-e|--eval= -t|--threads= -p|--procs= -J|--sysimage= -L|--load=",
    idle="-v",
    select=_select,
)


class JuliaTest(ExplainingReader):
    """Each `@test` is a test, named after its test set."""

    boss = "JULIA"
    start = r" *+Testing Running tests\.\.\."
    wake = (r"Testing Running tests\.\.\.", r"Test Summary: +\|", r"Test Failed at ", r"Error During Test at ")
    crash = r"ERROR: The following \d++ direct dependenc"

    def begin(self) -> None:
        self.error: Explanation | None = None

    def end(self) -> None:
        if self.run.crashed and self.error:
            self.run.fail_to_load("", *self.error)

    @on(rf"(?P<name>\S.*): {_FAILED}")
    def test_failed(self, match: re.Match[str]) -> None:
        self.fail(match["name"], match)

    def fail(self, name: str, match: re.Match[str]) -> None:
        place = match["file"], int(match["line"])
        self.run.fail(name, *place)
        self.gather(match.string, _ENDS_REPORT, functools.partial(self.reported, name, place, match["kind"]))

    def reported(self, name: str, place: Place, kind: str, report: list[str]) -> None:
        """A stack ends with the test sets around the test, and that of a failed comparison holds nothing else."""
        if kind == "Test Failed":
            self.explain(name, _message(report[1:], 3), [place], report)
        else:
            inner = takewhile(lambda line: not line.endswith(("] top-level scope", "] macro expansion")), report)
            said = [line for line in report[1:] if not line.startswith("  Expression: ")]
            self.explain(name, _message(said, 1), [*places(_FRAME.match, inner), place], report)

    @on(r"ERROR: (?!(?>(?:LoadError: )*)(?:Some tests did not pass|There was an error during))LoadError: ")
    def load_failed(self, match: re.Match[str]) -> None:
        self.run.crashed = True
        self.gather(match.string, _ENDS_ERROR, self.keep_error)

    def keep_error(self, report: list[str]) -> None:
        """A parse error says what is wrong under the source that it quotes."""
        remarks = [line.rpartition("── ")[2] for line in report[1:9] if line.startswith("#") and "── " in line]
        message = " ".join([report[0].removeprefix("ERROR: ").replace("LoadError: ", ""), *remarks[:1]])
        self.error = self.error or Explanation(message, places(_FRAME.match, report), report)

    @on(r"Test Summary: *+\|(?P<columns>.*)")
    def table(self, match: re.Match[str]) -> None:
        columns = {word.end(): word[0] for word in re.finditer(r"\S+", match["columns"])}
        self.follow(functools.partial(self.first_row, columns))

    def first_row(self, columns: dict[int, str], line: str) -> bool:
        """The other rows repeat its counts. A cell is blank for 0, and ends where its heading does."""
        cells = re.finditer(r"(?<!\S)\d{1,12}(?!\S)", line.rpartition("|")[2])
        counts = Counter({columns.get(cell.end()): int(cell[0]) for cell in cells})
        shield_run(self)
        self.run.add(counts["Fail"] + counts["Error"], counts["Pass"], counts["Broken"])
        return False

    @on(_FAILED)
    def outside_test_sets(self, match: re.Match[str]) -> None:
        """Such a failure ends the run at once."""
        self.fail(match["file"].rpartition("/")[2], match)
        self.run.add(1)
        self.run.stopped = True

    @on(r"ERROR: (?>(?:LoadError: )*)Some tests did not pass: (?P<counts>.*)")
    def verdict(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        if not self.run.failed:
            self.run.add(counts["failed"] + counts["errored"], counts["passed"], counts["broken"])

    @on(r"ERROR: Package \S++ errored during testing")
    def package_failed(self, match: re.Match[str]) -> None:
        self.run.crashed |= not self.run.failed

    @on(r" *+Testing \S++ tests passed")
    def package_passed(self, match: re.Match[str]) -> None:
        self.run.count(0, self.run.passed, self.run.skipped)
        self.run.crashed = self.run.stopped = False


def _message(body: list[str], lines: int) -> str:
    said = takewhile(lambda text: text != "Stacktrace:", map(str.strip, body))
    return first_paragraph((text for text in said if text not in _ONLY_FRAMING), lines)


@hookimpl
def clawd_commands() -> list[Command]:
    return [JULIA]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [JuliaTest]
