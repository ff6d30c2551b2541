"""Minitest and test-unit, which Rake and Rails run."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader, Explanation, first_paragraph, first_text
from clawd_runners._shared import shield_run, with_marks
from clawd_runners.ruby.errors import COVERAGE_GATE, FRAME, frames
from clawd_wrap.api import Failure, Reader, counted, excerpt, hookimpl, on, on_all, untwinned

_TITLE = re.compile(r"(?P<name>\S[^#]*+#.+?)(?: \[(?P<file>[^\[\]:]++):(?P<line>\d{1,9})\])?:$")
_SPEC_NUMBER = re.compile(r"(?<=#)test_\d{4}_")
_AFTER_REPORT = re.compile(
    r"(?: *+\d++\) )?(?:Failure|Error|Skipped):$|\d++ (?:runs|tests), \d++ assertions|(?:bin/)?rails test |={20}"
    r"|Finished in \d|(?: FAIL|ERROR| PASS| SKIP) [A-Z]|Interrupted\. |.*(?<= s = [.FES])$"
)
_AFTER_UNCAUGHT = re.compile(
    r"(?:rake|rails|bin/rails) aborted!|Run options: |Loaded suite |Started with |\S++:\d++:in "
)
_IN_TEST = re.compile(r" *+(?P<file>[^\s:]++)(?<=\.rb):(?P<line>\d{1,9})(?:$|:in [`'](?:\w++#)?test)")
_UNCAUGHT = r"[^\s:]++(?::[^\s:>]++>)?:\d++:in [`'][^'\n]++': (?P<message>.*)"
_ERROR_CLASS = re.compile(r" \(([A-Z][\w:]*+)\)$")
_SOURCE = re.compile(r" ++(?:=> ++)?\d++: ")


class Minitest(ExplainingReader):
    """One reader for both, because Rake's "aborted" is a crash only if neither of them finished."""

    boss = "RAKE"
    also = ("RAILS",)
    start = (r"Run options: (?:.* )?(?:--seed|-s)[ =]?\d", r"Started with run options ", r"Loaded suite \S")
    wake = (*start, r"\d+ (?:runs|tests), \d+ assertions, \d+ failures, ")
    stop = r"Interrupted\. Exiting\.\.\."

    def begin(self) -> None:
        self.uncaught: Explanation | None = None

    def end(self) -> None:
        """The tests run as Ruby exits, so an error before that kept all of them from loading."""
        is_ours = self.run.crashed or any(word.endswith("rails") for word in self.argv)
        if self.uncaught and is_ours and not self.run.started:
            self.run.fail_to_load("", *self.uncaught)

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        is_progress = self.run.started and not self.run.finished and not unfinished_line.strip(".FES")
        return with_marks(super().so_far(unfinished_line), unfinished_line if is_progress else "")

    @on(r"(?: *+(?P<number>\d++)\) )?(?:Failure|Error):$")
    def heading(self, match: re.Match[str]) -> None:
        if match["number"] == "1":
            self.run.forget_failures()
        self.follow(self.title)

    def title(self, line: str) -> bool:
        if match := _TITLE.match(line):
            self.read_failure(match)
            asserted = [(match["file"], int(match["line"]))] if match["file"] else []
            self.gather(line, _AFTER_REPORT.match, partial(self.reported, self.test_name(match), "", asserted))
        return bool(match)

    def reported(self, name: str, message: str, asserted: list[tuple[str, int]], report: list[str]) -> None:
        for place in filter(None, map(_IN_TEST.match, report)):
            self.run.locate(place["file"], int(place["line"]))
        text = [line for line in report[1:] if not (FRAME.match(line) or _SOURCE.match(line))]
        is_error = re.match(r"[A-Z][\w:]*(?:Error|Exception): ", first_text(text))
        message = message or first_paragraph(text, 1 if is_error else 2)
        if name in self.run.failures:
            self.explain(name, message, [*asserted, *frames(report[1:])], report)

    def test_name(self, match: re.Match[str]) -> str:
        return _unnumbered(match["name"])

    @on(r"(?: FAIL|ERROR) (?P<name>[A-Z][^#\n]*+#test.*) \([\d.]++s\)$")
    def reporter_failure(self, match: re.Match[str]) -> None:
        self.read_failure(match)
        self.gather(match.string, _AFTER_REPORT.match, partial(self.reported, self.test_name(match), "", []))

    @on(r"(?:Failure|Error): (?P<title>test[^(\n]*+\(.*)")
    def test_unit_failure(self, match: re.Match[str]) -> None:
        name, closed, message = match["title"].partition("): ")
        name = f"{name})" if closed else name.removesuffix(":")
        self.run.fail(name)
        self.gather(match.string, _AFTER_REPORT.match, partial(self.reported, name, message, []))

    @on(r"(?:bin/)?rails test (?P<file>[^\s:]++):(?P<line>\d{1,9})$")
    def rerun_line(self, match: re.Match[str]) -> None:
        """The test's own line, by which Rails picks it."""
        if name := next(reversed(self.run.failures), None):
            self.run.failures[name] = self.run.failures[name]._replace(file=match["file"], line=int(match["line"]))

    @on(_UNCAUGHT)
    def exception(self, match: re.Match[str]) -> None:
        if not self.uncaught and not self.run.started:
            self.gather(match.string, _AFTER_UNCAUGHT.match, partial(self.keep_uncaught, match["message"]))

    def keep_uncaught(self, message: str, report: list[str]) -> None:
        if kind := _ERROR_CLASS.search(message):
            message = f"{kind[1]}: {message[: kind.start()]}"
        self.uncaught = Explanation(message, frames(report), report)

    @on(COVERAGE_GATE)
    def coverage_too_low(self, match: re.Match[str]) -> None:
        self.run.gated, self.run.crashed = True, False

    @on_all(r"([^\s#][^#\n]*+#test.*) = [\d.]++ s = \.$")
    def verbose_passes(self, names: list[str]) -> None:
        self.run.passes([_unnumbered(name) for name in names])

    @on(r"(?P<total>\d{1,12}) (?:runs|tests), \d++ assertions, (?P<counts>\d++ failures, \d++ errors.*)")
    def totals(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        failed = counts["failures"] + counts["errors"]
        skipped = counts["skips"] + counts["pendings"] + counts["omissions"]
        shield_run(self)
        self.run.count(failed, max(int(match["total"]) - failed - skipped, 0), skipped)

    @on(r"(?:rake|rails|bin/rails) aborted!")
    def aborted(self, match: re.Match[str]) -> None:
        self.run.crashed |= not self.run.failed and self.run.passed != 0 and not self.run.gated

    @on(r"Finished in [\d.]++(?:s, | seconds\.)")
    def timing(self, match: re.Match[str]) -> None:
        self.run.crashed = False


def _unnumbered(name: str) -> str:
    """The spec style numbers its tests, so adding one would rename those after it."""
    return _SPEC_NUMBER.sub("", name)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Minitest]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss not in (Minitest.boss, *Minitest.also):
        return None
    name, nth = untwinned(failure.name)
    title = r"#(?:test_\d{4}_)?".join(map(re.escape, name.split("#")))
    end = r" *\d+\) \w+:$|\d+ (?:runs|tests), \d+ assertions|(?:bin/)?rails test |={20}"
    return excerpt(lines, rf"(?:Failure: |Error: )?{title}(?::| \[|$)", end, nth=nth)
