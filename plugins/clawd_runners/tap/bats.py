"""Bats."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader, first_paragraph, places
from clawd_runners._selecting import (
    Answer,
    agreed,
    all_of,
    decided,
    in_paths,
    negated,
    other_filters,
    passed_to,
    searches,
    values,
)
from clawd_runners._shared import literal
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Reader,
    Selection,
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
    shifting="--filter-status",
    idle="-v -c|--count",
    fail_fast="--abort",
)


_DIRECTIVE = re.compile(r"(?:^| )# (?i:skip|todo)")
_TIMEOUT = r"\[?\(?timeout:? (?:after )?\d++s\)?\]?"
_SUFFIX = re.compile(rf" (?:in \d++ms|# in \d++ ms|# time=\S++|\[\d++(?: {_TIMEOUT})?\]?|(?:# )?{_TIMEOUT})$")
_NOT_TESTS = re.compile(r"bats-gather-tests$|(?:setup|teardown)_(?:file|suite)(?: failed)?$")
_FRAME = re.compile(
    r"[ #] ++\(?(?:from function \S++ )?in (?:test )?file (?P<file>[^,\n]++), line (?P<line>\d{1,9})[,)]"
)
_ENDS_DIAGNOSTICS = re.compile(r"(?!#|  )").match
_ENDS_DRAWN_REPORT = re.compile(r"(?!   )|.*\d/\d++(?: in \d++ sec)?(?:$| [✓✗-] )").match
_YAML_FRAMING = re.compile(r"---$|\.\.\.$|duration_ms: |timeout_sec: |message: [|>]")


class _Bats(ExplainingReader):
    boss = "BATS"

    def fail(self, title: str, report: list[str]) -> None:
        """Bats reports a file that it could not load or set up as a test of its own making."""
        name, frames, message = _name(title), places(_FRAME.match, report), _message(report[1:])
        own = places(_FRAME.match, (line for line in report if "in test file " in line))
        file, line = own[-1] if own else (None, None)
        if not _NOT_TESTS.match(name):
            self.run.fail(name, file, line)
            self.explain(name, message, frames, report)
        elif name.startswith("teardown"):
            self.run.crashed = True
        else:
            self.run.fail_to_load(
                file if file and name.startswith("setup_file") else "", message or name, frames, report
            )


def _message(report: list[str]) -> str:
    """What an assertion library says, else the command that failed."""
    said = [text for line in report if not _FRAME.match(line) and not _YAML_FRAMING.match(text := line.lstrip("# "))]
    at = next((at for at, text in enumerate(said) if text.startswith("-- ") and text.endswith(" --")), None)
    if at is not None:
        return first_paragraph([said[at].strip("- ") + ":", *(text for text in said[at + 1 : at + 3] if text != "--")])
    return first_paragraph(said, 1 if said and said[0].startswith("`") else 3).removeprefix("message: ")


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

    @on_all(r"ok (\d{1,12})(?:$| (?:- )?(.*))")
    def passes(self, lines: list[tuple[str, str]]) -> None:
        for digits, title in lines:
            if self.is_next(digits) and not ("#" in title and self.skips(title)):
                self.run.passes([_name(title or f"test {digits}")])

    @on(r"not ok (?P<number>\d{1,12})(?:$| (?:- )?(?P<title>.*))")
    def fails(self, match: re.Match[str]) -> None:
        title = match["title"] or f"test {match['number']}"
        if self.is_next(match["number"]) and not self.skips(title):
            self.failed += not _NOT_TESTS.match(_name(title))
            self.gather(match.string, _ENDS_DIAGNOSTICS, partial(self.fail, title))

    def is_next(self, digits: str) -> bool:
        if digits == "1":
            self.leave_finished_stream()
        number = int(digits)
        in_sequence = number == self.number + 1 or (self.run.crashed and number > self.number)
        self.number = number if in_sequence else self.number
        return in_sequence

    def skips(self, title: str) -> bool:
        if directive := _DIRECTIVE.search(title):
            self.skipped += 1
            self.run.skips([_name(title[: directive.start()])])
        return bool(directive)

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        return self.failed, self.run.passed_so_far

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
            self.gather(match.string, _ENDS_DRAWN_REPORT, partial(self.fail, match["title"]))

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
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != BATS.boss:
        return None
    own = passed_to(BATS, selection, folder)
    if not own or other_filters(own, "--filter", "--negative-filter", "--filter-status"):
        return {}
    return decided(failures, partial(_picks, own))


def _picks(selection: Selection, failure: Failure) -> Answer:
    file = failure.file or ""
    # Without --recursive, a folder stands only for the files right in it.
    is_nested = {file, posixpath.dirname(file) or "."}.isdisjoint(selection.paths or ["."])
    return all_of(
        [
            False if in_paths(selection, file) is False else None if is_nested else True,
            agreed(_matches(pattern, failure.name) for pattern in values(selection, "--filter")),
            agreed(negated(_matches(pattern, failure.name)) for pattern in values(selection, "--negative-filter")),
            agreed(status == "failed" or None for status in values(selection, "--filter-status")),
        ]
    )


def _matches(pattern: str, name: str) -> Answer:
    """Bats matches a name as its source spells it, and its patterns have no classes of the backslash kind."""
    if re.search(r"\\\w|\(\?", pattern.replace(r"\\", "").replace(r"\(", "")):
        return None
    spellings = {name, untwinned(name)[0], re.sub(r'[\\$"`]', r"\\\g<0>", name)}
    return agreed(searches(pattern, spelling) for spelling in spellings)


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == BATS.boss:
        return None
    kept = Arguments.of(BATS, invocation).without("--filter", "--filter-status", "--abort")
    launcher = invocation.argv[: invocation.arguments_at]
    if any(not failure.name or (not failure.file and failure.name.endswith(".bats")) for failure in failures):
        return [[*launcher, *kept]]
    names = dict.fromkeys(name for failure in failures for name in (failure.name, untwinned(failure.name)[0]))
    # Bats matches a name as its source spells it, where these characters may have a backslash before them.
    choices = "|".join(re.sub(r'\\[\\$]|["`]', r"\\\\?\g<0>", name) for name in map(literal, names))
    return [[*launcher, "--filter", f"^({choices})$", *kept]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != BATS.boss:
        return None
    name, nth = untwinned(failure.name)
    start = rf"(?:not ok \d+(?: -)?| ✗) {re.escape(name)}(?: *$|{_SUFFIX.pattern})"
    return excerpt(lines, start, r"[^#\s]| [✓✗-] ", nth=nth)
