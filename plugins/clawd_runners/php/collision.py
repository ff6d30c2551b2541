"""Collision, which prints the results of Pest and of `artisan test`."""

import re
from collections import deque
from functools import partial

from clawd_runners._explaining import ExplainingReader, first_text
from clawd_wrap.api import Reader, counted, hookimpl, on, on_all

_DURATION = re.compile(r" [\d.]++s$")
_DETAIL = r"(?: {2,3}FAILED  |  • )(?P<title>[\w\\].*)"
_ENDS_REPORT = re.compile(rf"{_DETAIL}|  Tests:  |  ─{{10}}| {{2,3}}(?:PASS|FAIL|WARN)  ").match
_FRAME = re.compile(r"  (?:at|\d++) ++((?:[A-Z]:)?[^\s:]++):(\d{1,9})$")
_CUT = "…"
_KINDS = "(?:deprecated|failed|warnings?|risky|incomplete|notices?|todos?|skipped|passed|pending)"


class Collision(ExplainingReader):
    boss = "PEST"
    also = ("ARTISAN",)
    wake = (
        r"PASS  \w+\\",
        r"FAIL(?:ED)?  \w+\\",
        rf"Tests:  +\d+ {_KINDS}(?:, \d+ {_KINDS})*(?: \(\d+ assert|$)",
        r"INFO  No tests found",
    )
    empty = r" ++INFO  No tests found"

    def begin(self) -> None:
        self.subject = ""
        self.listed = False
        self.error: list[str] = []
        self.unexplained: deque[str] = deque()

    @on(r"  (?:Duration|Time): ++[\d.]++s")
    def timing(self, match: re.Match[str]) -> None:
        if self.run.finished and not self.argv:
            self.next_run()

    @on(r" {2,3}FAIL  (?:Code|Type) coverage below expected")
    def coverage_failed(self, match: re.Match[str]) -> None:
        self.run.gated = True

    @on(r" {2,3}(?:PASS|FAIL|WARN|DEPR|RISK|TODO|NOTI)  (?P<subject>\S++)")
    def heading(self, match: re.Match[str]) -> None:
        self.subject = match["subject"]

    @on_all(r"  ✓ (.+)")
    def passes(self, titles: list[str]) -> None:
        self.run.passes([self.named(title) for title in titles])

    @on(r"  ⨯ (?P<title>.+)")
    def mark(self, match: re.Match[str]) -> None:
        if self.subject:
            self.listed = True
            name = self.named(match["title"])
            self._fail(name)
            if name in self.run.failures:
                self.unexplained.append(name)

    @on(r"  [-↓…] (?P<title>.+)")
    def skip(self, match: re.Match[str]) -> None:
        if self.subject:
            self.run.skips([self.named(match["title"])])

    @on(_DETAIL)
    def detail(self, match: re.Match[str]) -> None:
        """Cut shorter than the list's names, so used only when there is no list: compact and parallel runs."""
        title, _, error = match["title"].strip().partition("  ")
        if " > " not in title and "FAILED" not in match[0][:9]:
            return
        if self.listed:
            name = self._listed_as(title)
        else:
            name = title
            self._fail(name)
        self.gather(match.string, _ENDS_REPORT, partial(self._reported, name, error.strip()))

    def _listed_as(self, title: str) -> str:
        """The details come in the order of the list."""
        while self.unexplained:
            name = self.unexplained.popleft()
            if all(one == other for one, other in zip(name.rstrip(_CUT), title.rstrip(_CUT), strict=False)):
                return name
        return title

    def _fail(self, name: str) -> None:
        self.run.fail(name)
        if name.endswith(_CUT):
            # In a wider window, the same test has a longer name.
            self.run.not_reached(name.removesuffix(_CUT))

    def _reported(self, name: str, error: str, report: list[str]) -> None:
        frames = _frames(report)
        self.explain(name, ": ".join(filter(None, (error, first_text(report[1:])))), frames, report)
        own_file = name.partition(" > ")[0].rpartition("\\")[2] + ".php"
        place = next((frame for frame in frames if frame[0].rpartition("/")[2] == own_file), None)
        if place and (failure := self.run.failures.get(name)) and not failure.file:
            self.run.failures[name] = failure._replace(file=place[0], line=place[1])

    @on(r" {2,3}(?P<error>[A-Z][\w\\]*+)(?:(?<=Error)|(?<=Exception)) *+$")
    def uncaught(self, match: re.Match[str]) -> None:
        """An error before any test ran, as in a file that does not parse."""
        if self.argv and not (self.subject or self.run.failures):
            self.gather(match.string, _ENDS_REPORT, self._keep_error)

    def _keep_error(self, report: list[str]) -> None:
        self.error = self.error or report

    def end(self) -> None:
        if self.error and not self.run.finished:
            message = f"{self.error[0].strip()}: {first_text(self.error[1:])}"
            self.run.fail_to_load("", message, _frames(self.error), self.error)

    @on(rf"  Tests:  ++(?P<counts>\d++ {_KINDS}(?>(?:, \d++ {_KINDS})*))(?: \(| *+$)")
    def totals(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        skipped = sum(counts[kind] for kind in ("skipped", "incomplete", "todo", "todos"))
        self.run.count(counts["failed"], counts.total() - counts["failed"] - counts["pending"] - skipped, skipped)
        self.run.stopped = bool(counts["pending"])

    def named(self, title: str) -> str:
        return f"{self.subject} > {_DURATION.sub('', title.rstrip()).partition(' → ')[0].strip()}"


def _frames(report: list[str]) -> list[tuple[str, int]]:
    places = filter(None, map(_FRAME.match, report))
    return list(dict.fromkeys((place[1].replace("\\", "/"), int(place[2])) for place in places))


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Collision]
