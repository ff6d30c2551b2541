"""JUnit 4's own text runner, as scripts and Makefiles start it."""

import re
from functools import partial

from clawd_runners._explaining import ExplainingReader
from clawd_runners.jvm import traces
from clawd_wrap.api import Reader, hookimpl, on

_FAILURE = r"\d++\) (?:(?P<test>.+)\()?(?P<owner>[\w.$]++)\)?$"
_ENDS_REPORT = re.compile(rf"{_FAILURE}|FAILURES!!!$").match


class JUnitCore(ExplainingReader):
    boss = "JUNIT"
    start = wake = r"JUnit version 4\."

    def begin(self) -> None:
        self.is_listing = False
        self.broken_classes = 0

    @on(r"There (?:was 1 failure|were \d++ failures):$")
    def listing(self, match: re.Match[str]) -> None:
        self.is_listing = True

    @on(_FAILURE)
    def failed(self, match: re.Match[str]) -> None:
        if self.is_listing:
            self.gather(match.string, _ENDS_REPORT, partial(self.reported, match["owner"], match["test"]))

    def reported(self, owner: str, test: str | None, report: list[str]) -> None:
        """A class whose set-up fails is listed under its own name, and is not among the tests that ran."""
        name, frames = f"{owner}.{test}" if test else owner, list(traces.frames_in(report))
        file, line = traces.place_in(owner, frames) or (None, None)
        self.run.fail(name, file, line, owner)
        self.explain(name, traces.message_in(report[1:]), frames, report)
        self.broken_classes += not test
        if not test or traces.is_set_up(test):
            self.run.not_reached(f"{owner}.")

    @on(
        r"OK \((?P<total>\d{1,12})(?P<failed>) tests?\)$",
        r"Tests run: (?P<total>\d{1,12}),  Failures: (?P<failed>\d{1,12})$",
    )
    def totals(self, match: re.Match[str]) -> None:
        failed = int(match["failed"] or 0)
        self.run.count(failed, max(int(match["total"]) - failed + self.broken_classes, 0))


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [JUnitCore]
