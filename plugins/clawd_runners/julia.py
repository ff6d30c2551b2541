"""Julia's Pkg.test."""

import functools
import re
from collections import Counter

from clawd_runners._shared import shield_run
from clawd_wrap.api import Arguments, Command, Reader, Selection, counted, hookimpl, on

_CALL = re.compile(r"\bPkg\.test\(([^()]*+)")
_TEST_ARGUMENTS = re.compile(r"test_args ?= ?(\[[^][]*+\]|[^,;]*+)")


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


class JuliaTest(Reader):
    """Each `@test` is a test, named after its test set."""

    boss = "JULIA"
    start = r" *+Testing Running tests\.\.\."
    wake = (r"Testing Running tests\.\.\.", r"Test Summary: +\|", r"Test Failed at ", r"Error During Test at ")
    failure = r"(?P<name>\S.*): (?:Test Failed|Error During Test) at (?P<file>[^:\n]++):(?P<line>\d{1,9})"
    crash = (
        r"ERROR: (?!(?>(?:LoadError: )*)(?:Some tests did not pass|There was an error during))LoadError: ",
        r"ERROR: The following \d++ direct dependenc",
    )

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

    @on(r"(?:Test Failed|Error During Test) at (?P<file>[^:\n]++):(?P<line>\d{1,9})")
    def outside_test_sets(self, match: re.Match[str]) -> None:
        """Such a failure ends the run at once."""
        self.run.fail(match["file"].rpartition("/")[2], match["file"], int(match["line"]))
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


@hookimpl
def clawd_commands() -> list[Command]:
    return [JULIA]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [JuliaTest]
