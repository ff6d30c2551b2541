"""Minitest and test-unit, which Rake and Rails run."""

import re
from collections.abc import Sequence

from clawd_runners._shared import shield_run, with_marks
from clawd_wrap.api import Failure, Reader, counted, excerpt, hookimpl, on, on_all, untwinned

_TITLE = re.compile(r"(?P<name>\S[^#]*+#.+?)(?: \[(?P<file>[^\[\]:]++):(?P<line>\d{1,9})\])?:$")
_SPEC_NUMBER = re.compile(r"(?<=#)test_\d{4}_")


class Minitest(Reader):
    """One reader for both, because Rake's "aborted" is a crash only if neither of them finished."""

    boss = "RAKE"
    also = ("RAILS",)
    start = (r"Run options: (?:.* )?(?:--seed|-s)[ =]?\d", r"Started with run options ", r"Loaded suite \S")
    wake = (*start, r"\d+ (?:runs|tests), \d+ assertions, \d+ failures, ")
    stop = r"Interrupted\. Exiting\.\.\."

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
        return False

    def test_name(self, match: re.Match[str]) -> str:
        return _unnumbered(match["name"])

    @on(r"(?: FAIL|ERROR) (?P<name>[A-Z][^#\n]*+#test.*) \([\d.]++s\)$")
    def reporter_failure(self, match: re.Match[str]) -> None:
        self.read_failure(match)

    @on(r"(?:Failure|Error): (?P<title>test[^(\n]*+\(.*)")
    def test_unit_failure(self, match: re.Match[str]) -> None:
        name, message, _ = match["title"].partition("): ")
        self.run.fail(f"{name})" if message else name.removesuffix(":"))

    @on(r"(?:(?:bin/)?rails test | *+)(?P<file>[^\s:]++)(?<=\.rb):(?P<line>\d{1,9})(?:$|:in [`'](?:\w++#)?test)")
    def place(self, match: re.Match[str]) -> None:
        self.run.locate(match["file"], int(match["line"]))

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
        self.run.crashed |= not self.run.failed and self.run.passed != 0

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
