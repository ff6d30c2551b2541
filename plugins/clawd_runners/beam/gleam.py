"""gleam test, with gleeunit."""

import re
from functools import partial
from itertools import dropwhile, takewhile

from clawd_runners._explaining import ExplainingReader, first_paragraph, places
from clawd_runners._shared import shield_run
from clawd_wrap.api import Command, Reader, hookimpl, on

GLEAM = Command(
    "GLEAM",
    "gleam",
    example="gleam test",
    manifests="gleam.toml",
    verbs=("test",),
    operands="filters",
    options="--runtime=",
    variants="-t|--target=",
)

_NAME = r"(?P<name>[a-z][\w/@]*+\.\w++)"
_PANIC = r"(?:panic|todo|assert|let assert) (?P<file>[^\s:]++):(?P<line>\d{1,9})$"
_SUMMARY = (
    r"(?P<first>\d{1,12}) (?:passed|tests), (?:no|(?P<failed>\d{1,12})) failures(?:, (?P<skipped>\d{1,12}) skipped)?$"
)
_SOURCE = re.compile(r" ++┌─ (?P<file>[^\s:]++):(?P<line>\d{1,9})")
_ENDS_PANIC = re.compile(rf"{_PANIC}|{_NAME}(?: skipped)?$|{_SUMMARY}|\.++$").match
_ENDS_LISTED = re.compile(r" {1,2}\d++\) |Finished in ").match


class Gleam(ExplainingReader):
    """Up to gleeunit 1.3 the summary starts with the total, and since then with the tests that passed."""

    boss = "GLEAM"
    start = r" ++Running \w++(?<=_test)\.main$"
    wake = r"Running \w++(?<=_test)\.main$"
    empty = r"No tests found!$"

    def begin(self) -> None:
        self.heading = ""
        self.gives_total = False
        self.cancelled = 0

    @on(_PANIC)
    def panicked(self, match: re.Match[str]) -> None:
        self.gather(match.string, _ENDS_PANIC, partial(self.panic_reported, match["file"], int(match["line"])))

    def panic_reported(self, file: str, line: int, report: list[str]) -> None:
        if len(report) < 2 or not report[1].startswith(" test: "):
            return
        name = report[1].removeprefix(" test: ").replace("@", "/")
        self.run.fail(name, *(file, line) if file.startswith("test/") else (None, None))
        info = [text.removeprefix(" info:") for text in dropwhile(lambda text: not text.startswith(" info:"), report)]
        code = [text.removeprefix(" code:") for text in report[2:3] if text.startswith(" code:")]
        frames = [] if file.startswith("src/gleeunit/") else [(file, line)]
        self.explain(name, first_paragraph(info[:1] + code if code else info, 3), frames, report)

    @on(rf"{_NAME}$")
    def test_named(self, match: re.Match[str]) -> None:
        self.heading = match["name"].replace("@", "/")

    @on(r"An unexpected error occurred:$")
    def raised(self, match: re.Match[str]) -> None:
        """A test that times out is not named, and takes the rest of its module with it."""
        if self.heading == "gleeunit.main":
            self.cancelled += 1
            self.run.stopped = True
        elif self.heading:
            self.gather(match.string, re.compile(r"\S").match, partial(self.reported, self.heading))

    @on(rf" {{1,2}}\d++\) {_NAME}")
    def listed(self, match: re.Match[str]) -> None:
        self.gather(match.string, _ENDS_LISTED, partial(self.reported, match["name"].replace("@", "/")))

    def reported(self, name: str, report: list[str]) -> None:
        said = takewhile(lambda text: not text.strip().startswith(("location:", "output:")), report[1:])
        self.run.fail(name)
        self.explain(name, first_paragraph(said), (), report)

    @on(r"Finished in [\d.]++ seconds$")
    def timing(self, match: re.Match[str]) -> None:
        self.gives_total = True

    @on(rf"❌ {_NAME}: (?P<message>.*)")
    def failed_in_javascript(self, match: re.Match[str]) -> None:
        self.gives_total = True
        self.run.fail(match["name"])
        self.explain(match["name"], match["message"], (), [match.string])

    @on(_SUMMARY)
    def totals(self, match: re.Match[str]) -> None:
        first, failed, skipped = (int(match[group] or 0) for group in ("first", "failed", "skipped"))
        passed = first - failed - skipped if self.gives_total else first
        shield_run(self)
        self.run.count(max(failed - self.cancelled, 0), max(passed, 0), skipped)

    @on(r"error: [A-Z]")
    def not_compiled(self, match: re.Match[str]) -> None:
        if not self.run.started:
            self.gather(match.string, re.compile(r"error: |warning: ").match, self.compilation_failed)

    def compilation_failed(self, report: list[str]) -> None:
        self.run.fail_to_load("", report[0], places(_SOURCE.match, report), report)


@hookimpl
def clawd_commands() -> list[Command]:
    return [GLEAM]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Gleam]
