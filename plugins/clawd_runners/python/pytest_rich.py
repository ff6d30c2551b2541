"""pytest-rich, which replaces all of pytest's output."""

import re
from collections import Counter

from clawd_runners._shared import ReportLines, shield_run
from clawd_runners._volatile_names import SteadyNames
from clawd_runners.python.tracebacks import of_pytest
from clawd_wrap.api import Reader, hookimpl, on


class PytestRich(Reader):
    boss = "PYTEST"
    wake = (r"│ platform \S++ pytest \d", r"──*+ (?:FAILURES|ERRORS) ++─", r"│ ++\d++ ++Total Tests ")
    start = r"│ platform \S++ pytest \d"

    def begin(self) -> None:
        self.counts: Counter[str] = Counter()
        self.steady = SteadyNames()
        self.name = ""
        self.lines = ReportLines()

    @on(
        r"╭─*+ (?P<name>[^ \n:]++::.*[^…\n]) ─++╮",
        r"ERROR at \w++ of (?P<name>[^ \n:]++::.+)",
        r"FAILED (?P<name>[^ \n:]++::.+?): ",
        r"ERROR collecting (?P<name>\S++)$",
    )
    def report(self, match: re.Match[str]) -> None:
        if self.run.started:
            self.name = self.steady.of(match["name"])
            self.follow(self._report_line)

    @on(r"─++ (?:FAILURES|ERRORS) ++─")
    def section(self, match: re.Match[str]) -> None:
        self.run.started = True

    def _report_line(self, line: str) -> bool:
        if line.startswith(("╭", "╰", "──", "ERROR ", "FAILED ", "SUCCESS ")):
            self._close_report()
            return False
        self.lines.add(line)
        return True

    def _close_report(self) -> None:
        name, self.name, lines = self.name, "", self.lines.drain()
        text = re.sub(r"(?m)^│ (\S++) in ", r"\1: in ", "\n".join(line.rstrip("│ ") for line in lines))
        traceback = of_pytest(text.replace("\n│ E ", "\nE   "))
        file = name.partition("::")[0]
        if file == name:
            self.run.fail_to_load(name, traceback.message, traceback.frames, lines)
        elif name not in self.run.failures:
            self.run.fail(name, file, next((one.line for one in traceback.entries if one.file == file), None))
            self.run.explain(name, traceback.message, traceback.frames, lines)

    @on(r"SUCCESS  (?P<name>[^ \n:]++::.+)")
    def passed(self, match: re.Match[str]) -> None:
        self.run.passes([self.steady.of(match["name"].rstrip())])

    @on(r"│ ++(?P<number>\d{1,12}) ++(?P<word>Total Tests|Passed|Failed|Errors|Skipped) ++(?:\([\d.]++%\) ++)?│")
    def counted(self, match: re.Match[str]) -> None:
        self.counts[match["word"]] = int(match["number"])

    @on(r"─++ (?P<status>SUCCEEDED|FAILED) in [\d.]++ seconds ─")
    def closing_line(self, match: re.Match[str]) -> None:
        run, counts = self.run, self.counts
        if counts:
            failed = max(counts["Failed"], run.failed_so_far or counts["Failed"] + counts["Errors"])
            run.count(failed, counts["Passed"], counts["Skipped"])
        elif run.started:  # -q leaves the table out.
            run.count(run.failed_so_far)
        run.crashed |= run.finished and match["status"] == "FAILED" and not run.failed
        shield_run(self)

    def end(self) -> None:
        if self.name:
            self._close_report()


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [PytestRich]
