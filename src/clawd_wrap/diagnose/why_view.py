"""The causes of the failing tests, for a person or for an editor's list of errors."""

import os
import shlex
from collections.abc import Collection
from itertools import islice

from clawd_wrap.base.text import plural
from clawd_wrap.compare.parameters import folded
from clawd_wrap.compare.suite import Suite
from clawd_wrap.diagnose.naming import shortest_name
from clawd_wrap.diagnose.source_lines import source_lines
from clawd_wrap.diagnose.why import Finding
from clawd_wrap.render.failing import folded_name
from clawd_wrap.render.formatting import ago
from clawd_wrap.render.look import BLUE, ORANGE, PURPLE, RED, YELLOW, Look
from clawd_wrap.sdk.cause import Frame
from clawd_wrap.store.keys import SuiteKey

CAUSES_SHOWN = 8

_TESTS_SHOWN = 4
_SOURCES_SHOWN = 50
_MESSAGE_LINES = 3
_NO_MESSAGE = "The runner gave no message"
_ORIGIN_COLOURS = {"yours": ORANGE, "inherited": PURPLE}


class WhyView:
    def __init__(
        self, project: str, current: dict[SuiteKey, Suite], look: Look, columns: int, *, show_all: bool = False
    ) -> None:
        self._project, self._current, self._look, self._columns = project, current, look, columns
        self._show_all = show_all

    def for_terminal(self, findings: list[Finding], now: float, *, in_detail: bool) -> list[str]:
        shown = findings if self._show_all else findings[:CAUSES_SHOWN]
        lines = [] if in_detail else [self._heading(findings, now), ""]
        for number, finding in enumerate(shown):
            lines += [*self._title(finding), *self._body(finding, number, in_detail), ""]
        if rest := findings[len(shown) :]:
            tests = plural(sum(len(finding.tests) for finding in rest), "test")
            lines += [self._dim(f"and {plural(len(rest), 'more cause')} in {tests}; --all shows them"), ""]
        return lines + self._next_steps(findings)

    def for_pipe(self, findings: list[Finding]) -> list[str]:
        """Only the first line of a cause starts in the first column."""
        lines = []
        for number, finding in enumerate(findings):
            place = f"{self._spelt(finding.place._replace(line=finding.place.line or 1))}: " if finding.place else ""
            lines += [place + self._look.safe(finding.message or _NO_MESSAGE), f"  {self._facts(finding)}"]
            lines += self._body(finding, number, in_detail=False)
        return lines

    def _heading(self, findings: list[Finding], now: float) -> str:
        look, red = self._look, {key: suite for key, suite in self._current.items() if suite.hp or suite.unloaded}
        failing, causes = sum(suite.hp for suite in red.values()), sum(bool(each.message) for each in findings)
        counts = [plural(failing, "failing test") if failing else "", plural(causes, "cause") if causes else ""]
        bosses = ", ".join(dict.fromkeys(look.safe(key.boss) for key in red))
        when = ago(now - max(test.failed.at for finding in findings for test in finding.tests))
        return look.dotted([look.paint(", ".join(filter(None, counts)), bold=True), self._dim(bosses), self._dim(when)])

    def _title(self, finding: Finding) -> list[str]:
        look, room = self._look, self._columns - 2
        mark = look.paint(look.pick("●", "*") if finding.loads else "!", RED if finding.message else YELLOW, bold=True)
        first, *rest = look.wrap(look.safe(finding.message or _NO_MESSAGE), room, _MESSAGE_LINES) or [""]
        place = look.paint(self._spelt(finding.place), BLUE) if finding.place else ""
        return [
            f"{mark} {look.paint(first, bold=True)}",
            *(f"  {look.paint(line, bold=True)}" for line in rest),
            f"  {look.dotted([place, self._facts(finding)])}",
        ]

    def _facts(self, finding: Finding) -> str:
        look, origin = self._look, finding.origin
        size = plural(len(finding.tests), "test") if finding.loads else look.paint("does not load", RED)
        boss = self._dim(look.safe(finding.key.boss)) if len({key.boss for key in self._current}) > 1 else ""
        return look.dotted([size, look.paint(origin, _ORIGIN_COLOURS[origin]) if origin else "", boss])

    def _body(self, finding: Finding, number: int, in_detail: bool) -> list[str]:
        source = self._source(finding, in_detail) if number < _SOURCES_SHOWN else []
        callers = [self._dim(f"    called from {self._spelt(frame)}") for frame in finding.callers if in_detail]
        return [*source, *callers, *self._tests(finding, self._current[finding.key].flaky)]

    def _source(self, finding: Finding, in_detail: bool) -> list[str]:
        look, source = self._look, source_lines(self._project, finding, *((5, 3) if in_detail else (2, 1)))
        digits, lines = len(str(max(source.lines, default=0))), []
        for number, text in source.lines.items():
            gutter = f"{number:{digits}} {look.pick('│', ':')} "
            code = look.clip(look.safe(text[: self._columns]), self._columns - len(gutter) - 4)
            if finding.place and number == finding.place.line:
                lines.append(f"  {look.paint(look.pick('❯', '>'), RED, bold=True)} {self._dim(gutter)}{code}")
            else:
                lines.append(self._dim(f"    {gutter}{code}".rstrip()))
        note = "the file has changed since" if source.lines else "the file may have changed since"
        return lines + [look.paint(f"    {note}", YELLOW)] * source.changed

    def _tests(self, finding: Finding, flaky: Collection[str]) -> list[str]:
        look, rows = self._look, folded(name or "the whole suite" for name in finding.names)
        shown = rows if self._show_all or len(rows) == _TESTS_SHOWN + 1 else rows[:_TESTS_SHOWN]
        cross = look.paint(look.pick("✗", "x"), RED)
        lines = [f"  {cross} {folded_name(test, cases, look, flaky)}" for test, cases in shown]
        left = sum(len(row.cases) for row in islice(rows, len(shown), None))
        return lines + [self._dim(f"    and {left:,} more")] * bool(left)

    def _next_steps(self, findings: list[Finding]) -> list[str]:
        names = [name for suite in self._current.values() for name in (*suite.unloaded, *suite.failing)]
        if not (name := findings[0].tests[0].name):
            return [self._step("clawd last --log", "the whole output"), self._step("clawd rematch", "try again")]
        test = self._look.safe(shlex.quote(shortest_name(name, names)))
        steps = {"last": "its report", "blame": "what broke it", "rematch": "run it again"}
        return [self._step(f"clawd {command:7} {test}", gain) for command, gain in steps.items()]

    def _step(self, command: str, gain: str) -> str:
        fits = self._look.width(command) + len(gain) + 4 <= self._columns
        return self._dim(f"{command}  # {gain}" if fits else command)

    def _spelt(self, frame: Frame) -> str:
        """From the working folder, where an editor or a terminal's link looks for it."""
        file = os.path.relpath(os.path.join(self._project, frame.file))
        return self._look.safe(f"{file}:{frame.line}" if frame.line else file)

    def _dim(self, text: str) -> str:
        return self._look.paint(text, dim=True)
