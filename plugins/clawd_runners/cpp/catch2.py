"""Catch2's console reporter."""

import re
from collections import Counter
from itertools import takewhile

from clawd_runners._c_errors import PLACE, explained
from clawd_runners._explaining import ExplainingReader
from clawd_runners._shared import shield_run
from clawd_wrap.api import Reader, counted, hookimpl, on

_RULE = r"-{79}$"
_AFTER_HEADING = re.compile(r"\.{79}$|={79}$")
_AFTER_CHECK = re.compile(rf"{_RULE}|={{79}}$|{PLACE}: [A-Za-z -]++:$")
_WIDTH = 79


class Catch2(ExplainingReader):
    """A test is a test case, however many of its sections and assertions fail."""

    boss = "CATCH2"
    wake = (
        "~" * _WIDTH + "$",
        r"Randomness seeded to: \d",
        r"Filters: \S",
        r"All tests passed \(\d+ assertions? in ",
        r"test cases: +\d+ \| ",
    )

    def begin(self) -> None:
        self.case: tuple[str, str, int] | None = None
        self.is_announced = False

    @on(r"Filters: \S")
    def filtered(self, match: re.Match[str]) -> None:
        self.leave_finished_program()
        self.run.narrowed = True

    @on(r"Randomness seeded to: \d", r"\S.* is a Catch2? v\d\S*+ host application\.$")
    def announced(self, match: re.Match[str]) -> None:
        self.leave_finished_program()
        self.run.started = self.is_announced = True

    def leave_finished_program(self) -> None:
        if self.run.finished or self.run.empty:
            self.next_run()

    @on(_RULE)
    def heading(self, match: re.Match[str]) -> None:
        if self.is_announced and not self.run.finished:
            self.gather(match.string, _AFTER_HEADING.match, self.enter_case)

    def enter_case(self, lines: list[str]) -> None:
        """Between two rules are the name, wrapped, and the sections, indented. Then comes the place."""
        place = re.fullmatch(PLACE, lines[-1])
        rules = [at for at, line in enumerate(lines[:-2]) if re.match(_RULE, line)]
        if place and rules:
            first, *rest = lines[rules[-1] + 1 : -2] or [""]
            self.case = _unwrapped(first, rest), place["file"], int(place["line"])

    @on(rf"{PLACE}: FAILED:$")
    def check_failed(self, match: re.Match[str]) -> None:
        if self.case:
            self.gather(match.string, _AFTER_CHECK.match, self.reported)

    def reported(self, report: list[str]) -> None:
        if self.case and self.case[0] not in self.run.failures:
            self.run.fail(*self.case)
            self.run.explain(self.case[0], *explained(report))
        self.run.stopped |= "due to a fatal error condition:" in report

    @on(r"test cases: ++\d++ \| (?P<counts>.*)")
    def totals(self, match: re.Match[str]) -> None:
        self.take(counted(match["counts"]))

    @on(r"All tests passed \(\d++ assertions? in (?P<passed>\d{1,12}) test cases?\)")
    def all_passed(self, match: re.Match[str]) -> None:
        self.leave_finished_program()
        self.take(Counter(passed=int(match["passed"])))

    @on(r"No tests ran$")
    def nothing_ran(self, match: re.Match[str]) -> None:
        self.run.empty |= self.is_announced or self.run.narrowed

    def take(self, counts: Counter[str]) -> None:
        if len(self.run.failures) > counts["failed"]:  # a test that may fail looks like one that must not
            self.run.forget_failures()
        shield_run(self)
        self.run.count(counts["failed"], counts["passed"] + counts["failed as expected"], counts["skipped"])


def _unwrapped(first: str, rest: list[str]) -> str:
    """What follows a name's first ": " is wrapped with a hanging indent."""
    indent = " " * (first.index(": ") + 2 if ": " in first else 0)
    name = last = first
    for line in takewhile(lambda line: line.strip() and line == indent + line.lstrip(), rest):
        if len(last) + len(line.split()[0]) < _WIDTH - 1:  # it would have fitted, so it is a section
            break
        name, last = f"{name} {line.strip()}", line
    return name


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Catch2]
