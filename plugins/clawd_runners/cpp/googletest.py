"""GoogleTest."""

import re

from clawd_runners._c_errors import CHECK_FAILED, explained
from clawd_runners._explaining import ExplainingReader, Explanation
from clawd_runners._shared import shield_run
from clawd_wrap.api import Reader, hookimpl, on, on_all

_NAME = r"(?P<name>[\w/]++\.[\w/<>:*-]++)"
_AFTER_CHECK = re.compile(r".*\[(?:  FAILED  |       OK |  SKIPPED | RUN      |={10}|-{10})\] ")
_KEPT = 100_000


class GoogleTest(ExplainingReader):
    """The list after the totals settles what failed. With --gtest_brief there is none, and no line starts a test."""

    boss = "GTEST"
    wake = (
        r"\[==========\] (?:Running )?\d+ tests? from ",
        r"Note: (?:Google Test filter|This is test shard) ",
        r"\[  FAILED  \] [\w/]+\.",
        r"Running main\(\) from ",
    )
    routine = r"\[(?: RUN      |       OK )\] "

    def begin(self) -> None:
        self.running = ""
        self.total: int | None = None
        self.passed = self.skipped = 0
        self.explanation: Explanation | None = None
        self.failing: dict[str, Explanation | None] = {}
        self.listed: list[str] | None = None
        self.earlier: dict[str, Explanation | None] = {}

    @on(r"Note: (?:Google Test filter = (?!\*$)|This is test shard )")
    def narrowed(self, match: re.Match[str]) -> None:
        self.leave_finished_program()
        self.run.narrowed = True

    @on(r"\[==========\] Running \d++ tests? from ")
    def program_started(self, match: re.Match[str]) -> None:
        if self.running:  # the last program died
            self.next_run()
        self.leave_finished_program()
        self.run.started = True

    @on(r"Repeating all tests \(iteration (?!1\))\d")
    def repeated(self, match: re.Match[str]) -> None:
        """A test fails if it fails in any round."""
        earlier, narrowed = self.failures(), self.run.narrowed
        self.discard_run()
        self.earlier, self.run.narrowed = earlier, narrowed

    @on(r"Running main\(\) from ")
    def main_started(self, match: re.Match[str]) -> None:
        self.leave_finished_program()

    def leave_finished_program(self) -> None:
        if self.total is not None:
            self.next_run()

    @on_all(r"(?:\[ RUN      \] (\S++)|(?:[^\[\n]*+)\[       OK \] (\S++))")
    def progress(self, lines: list[tuple[str, str]]) -> None:
        passed = []
        for started, ended in lines:
            if started:
                self.running, self.explanation = started, None
            elif ended == self.running:
                self.running = ""
                passed.append(ended)
        self.run.passes(passed)

    @on(rf"(?!\[){CHECK_FAILED}", r"[^\[\n]++(?<=\d: Failure)$")
    def check_failed(self, match: re.Match[str]) -> None:
        self.gather(match.string, _AFTER_CHECK.match, self.keep_first)

    def keep_first(self, report: list[str]) -> None:
        self.explanation = self.explanation or self.held(explained(report))

    @on(rf"[^\[\n]*+\[(?P<result>  FAILED  |  SKIPPED )\] {_NAME}(?:, where .*?)?(?P<timed> \(\d++ ms\))?$")
    def test_ended(self, match: re.Match[str]) -> None:
        name = match["name"]
        if self.listed is not None and not match["timed"]:
            self.listed += self.run.passing_room.take([name] if "FAILED" in match["result"] else [])
        elif self.running in (name, ""):
            self.note(name, failed="FAILED" in match["result"])

    def note(self, name: str, *, failed: bool) -> None:
        self.leave_finished_program()
        if not failed:
            self.run.skips([name])
        elif len(self.failing) < _KEPT:
            self.failing.setdefault(name, self.explanation)
        self.running, self.explanation = "", None

    @on(r"[^\[\n]*+\[==========\] (?P<total>\d{1,12}) tests? from \d++ test \w++ ran\.")
    def totals(self, match: re.Match[str]) -> None:
        self.leave_finished_program()
        self.total, self.running, self.run.started = int(match["total"]), "", True
        shield_run(self)

    @on(r"\[  (?P<result>PASSED |SKIPPED|FAILED ) \] (?P<number>\d{1,12}) tests?[.,]")
    def row(self, match: re.Match[str]) -> None:
        if self.total is None:
            return
        if match["result"] == "PASSED ":
            self.passed, self.listed = int(match["number"]), []
        elif match["result"] == "SKIPPED":
            self.skipped = int(match["number"])

    @on(r"\[  FAILED  \] (?P<suite>\S+): SetUpTest\w++ or ")
    def set_up_failed(self, match: re.Match[str]) -> None:
        """Its tests are called skipped, but nobody left them out."""
        run, start = self.run, f"{match['suite']}."
        run.crashed = True
        run.not_reached(start)
        run.skipped_names -= {name for name in run.skipped_names if name.startswith(start)}

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        return len(self.failing), self.run.passed_so_far

    def failures(self) -> dict[str, Explanation | None]:
        """Where no list settles it, a result that follows no failed check may have been printed by a test."""
        names = self.listed or list(self.failing)
        if self.total is not None and len(names) > self.total - self.passed - self.skipped:
            names = [name for name in names if self.failing.get(name)]
        return {name: self.failing.get(name) for name in names} | self.earlier

    def end(self) -> None:
        if self.running:
            self.failing.setdefault(self.running, self.explanation or Explanation("the program ended in this test"))
        for name, explanation in self.failures().items():
            file, line = explanation.frames[0] if explanation and explanation.frames else (None, None)
            self.run.fail(name, file, line)
            if explanation:
                self.run.explain(name, *explanation)
        if self.total is not None and self.listed is not None:
            failed = max(self.total - self.passed - self.skipped, len(self.run.failures))
            self.run.count(failed, max(self.total - failed - self.skipped, 0), self.skipped)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [GoogleTest]
