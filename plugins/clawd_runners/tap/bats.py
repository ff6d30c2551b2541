"""Bats."""

import re
from collections.abc import Sequence

from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Reader,
    counted,
    excerpt,
    hookimpl,
    on,
    on_all,
    untwinned,
)

BATS = Command(
    "BATS",
    "bats",
    example="bats test",
    locations="test/bats/bin/bats",
    options="""
        -F|--formatter= --report-formatter= -o|--output= -j|--jobs= --gather-test-outputs-in= --setup-suite-file=
        --code-quote-style= --line-reference-format= --parallel-binary-name=
    """,
    filters="-f|--filter= --negative-filter= --filter-status= --filter-tags=",
    idle="-v -c|--count",
    fail_fast="--abort",
)


_DIRECTIVE = re.compile(r"(?:^| )# (?i:skip|todo)")
_TIMEOUT = r"\[?\(?timeout:? (?:after )?\d++s\)?\]?"
_SUFFIX = re.compile(rf" (?:in \d++ms|# in \d++ ms|# time=\S++|\[\d++(?: {_TIMEOUT})?\]?|(?:# )?{_TIMEOUT})$")
_NOT_TESTS = re.compile(r"bats-gather-tests$|(?:setup|teardown)_(?:file|suite)(?: failed)?$")
_PLACE = r"[ #] ++\(?in test file (?P<file>[^,\n]++), line (?P<line>\d{1,9})\)"


class _Bats(Reader):
    boss = "BATS"

    @on(_PLACE)
    def place(self, match: re.Match[str]) -> None:
        self.run.locate(match["file"], int(match["line"]))

    def fail(self, title: str) -> None:
        """Bats reports a file that it could not load or set up as a test of its own making."""
        if _NOT_TESTS.match(name := _name(title)):
            self.run.crashed = True
        else:
            self.run.fail(name)


class Tap(_Bats):
    """What Bats prints to a pipe, and any other plain TAP. A line out of sequence is text that a test printed."""

    wake = (r"1\.\.\d+(?:$| #)", r"ok 1(?:$| )", r"not ok 1(?:$| )")
    stop = r"Bail out!"

    def begin(self) -> None:
        self.planned: int | None = None
        self.number = self.failed = self.skipped = 0

    def end(self) -> None:
        if self.planned is not None and (self.number >= self.planned or self.run.crashed or self.run.stopped):
            self.run.count(self.failed, self.run.passed_so_far, self.skipped)

    @on(r"1\.\.(?P<count>\d{1,12})(?:$| #)")
    def plan(self, match: re.Match[str]) -> None:
        self.leave_finished_stream()
        if self.planned is None:
            self.planned, self.run.started = int(match["count"]), True

    @on_all(r"(not )?ok (\d{1,12})(?:$| (?:- )?(.*))")
    def results(self, lines: list[tuple[str, str, str]]) -> None:
        for failed, digits, title in lines:
            if digits == "1":
                self.leave_finished_stream()
            if (number := int(digits)) == self.number + 1 or (self.run.crashed and number > self.number):
                self.number = number
                self.result(title or f"test {number}", failed=bool(failed))

    def result(self, title: str, *, failed: bool) -> None:
        if "#" in title and (directive := _DIRECTIVE.search(title)):
            self.skipped += 1
            self.run.skips([_name(title[: directive.start()])])
        elif failed:
            self.failed += not _NOT_TESTS.match(_name(title))
            self.fail(title)
        else:
            self.run.passes([_name(title)])

    def leave_finished_stream(self) -> None:
        if self.planned is not None and self.number >= self.planned:
            self.next_run()


class Pretty(_Bats):
    """What Bats draws on a terminal."""

    wake = r"1/\d+(?: in \d+ sec)?$"

    def begin(self) -> None:
        self.drawing = False
        self.made_up = 0

    @on(r" *+1/\d++(?: in \d++ sec)?$")
    def first_counter(self, match: re.Match[str]) -> None:
        if self.run.finished:
            self.next_run()
        self.run.forget_failures()
        self.drawing = True

    @on_all(r" ✓ (.+)")
    def passes(self, titles: list[str]) -> None:
        self.run.passes([_name(title) for title in titles if self.drawing])

    @on(r" ✗ (?P<title>.+)")
    def mark(self, match: re.Match[str]) -> None:
        if self.drawing or self.argv:
            self.made_up += bool(_NOT_TESTS.match(_name(match["title"])))
            self.fail(match["title"])

    @on(r"\d++ tests?, \d++ failures?(?>(?:, \d++ (?:skipped|timed out|not run))*)(?=$| in \d)")
    def totals(self, match: re.Match[str]) -> None:
        counts = counted(match[0])
        if self.drawing or self.argv:
            failed = counts["failure"] + counts["failures"] + counts["timed out"]
            passed = counts["test"] + counts["tests"] - failed - counts["skipped"] - counts["not run"]
            self.run.count(max(failed - self.made_up, 0), max(passed, 0), counts["skipped"])
            self.run.stopped, self.drawing = bool(counts["not run"]), False


def _name(title: str) -> str:
    return _SUFFIX.sub("", _SUFFIX.sub("", title.rstrip()))


@hookimpl
def clawd_commands() -> list[Command]:
    return [BATS]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Tap, Pretty]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == BATS.boss:
        return None
    kept = Arguments.of(BATS, invocation).without("--filter", "--filter-status", "--abort")
    names = dict.fromkeys(name for failure in failures for name in (failure.name, untwinned(failure.name)[0]))
    # Bats matches a name as its source spells it, where these characters may have a backslash before them.
    escaped = (re.sub(r"[\\^$.*+?()\[{|]", r"\\\g<0>", name) for name in names)
    choices = "|".join(re.sub(r'\\[\\$]|["`]', r"\\\\?\g<0>", name) for name in escaped)
    return [[*invocation.argv[: invocation.arguments_at], "--filter", f"^({choices})$", *kept]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != BATS.boss:
        return None
    name, nth = untwinned(failure.name)
    start = rf"(?:not ok \d+(?: -)?| ✗) {re.escape(name)}(?: *$|{_SUFFIX.pattern})"
    return excerpt(lines, start, r"[^#\s]| [✓✗-] ", nth=nth)
