"""tape, and the flat TAP that other JavaScript runners print."""

import re
from functools import partial

from clawd_runners.javascript.errors import ErrorReader, first_line, frames_in, outermost, tap_error
from clawd_wrap.api import Command, Reader, hookimpl, on, on_all

TAPE = Command(
    "TAP",
    "tape",
    example="npx tape test/cart.js",
    locations="node_modules/.bin/tape",
    manifests="package.json",
    options="-r|--require=",
    filters="-i|--ignore= --ignore-pattern=",
)

_DIRECTIVE = r"(?:.* )?# (?i:skip|todo)"
_NUMBERED = r"ok \d++(?: - | |$)"


class Tape(ErrorReader):
    """It is told from Bats by the totals at its end, or by a plan that follows both a version and the results."""

    boss = "TAP"
    wake = (r"TAP version \d", r"1\.\.\d+$", r"ok 1 ", r"not ok 1 ")

    def begin(self) -> None:
        self.test = ""
        self.has_version = False
        self.since = self.position
        self.failed = self.skipped = 0

    @on(r"TAP version \d")
    def version(self, match: re.Match[str]) -> None:
        self._open_stream()
        self.has_version = True

    @on(r"1\.\.(?P<count>\d{1,12})(?:$| #)")
    def plan(self, match: re.Match[str]) -> None:
        if (self.has_version or self.run.finished) and 0 < int(match["count"]) == self._seen():
            self._count()
        else:
            self._open_stream()

    @on(r"# tests ++(?P<count>\d{1,12})$")
    def totals(self, match: re.Match[str]) -> None:
        """Mocha's total leaves out skipped tests."""
        if self._seen() and int(match["count"]) in (self._seen(), self._seen() - self.skipped):
            self._count()

    @on(r"# (?!Subtest|pass |fail |ok$)(?P<title>.*)")
    def comment(self, match: re.Match[str]) -> None:
        """tape numbers assertions, and names their test in a comment before them."""
        self.has_version &= not match["title"].startswith("./")  # Deno's, which has its own reader
        self.test = match["title"] if self.has_version else ""

    @on(rf"(?:not )?{_NUMBERED}(?=.*#){_DIRECTIVE}")
    def excused(self, match: re.Match[str]) -> None:
        self.skipped += 1

    @on(rf"not {_NUMBERED}(?P<title>.*)")
    def failed_assertion(self, match: re.Match[str]) -> None:
        title = match["title"].partition(" # time=")[0]
        name = title if self.test in ("", title) else f"{self.test} > {title}"
        self.read_report(match.string, re.compile("  ").match, partial(self._failure, name))

    def _failure(self, name: str, block: list[str]) -> None:
        error = tap_error(block) if block[1:2] == ["  ---"] else block[1:]
        frames = list(frames_in(error))
        self.run.fail(name, *outermost(frames) or (None, None))
        self.failed += 1
        self.explain(name, first_line([*error, name]), frames, block)

    @on_all(_NUMBERED)
    def passed_assertions(self, lines: list[str]) -> None:
        self.run.passed_so_far += len(lines)

    def end(self) -> None:
        super().end()
        if not self.run.finished and not self.argv:
            self.run.forget_failures()

    def _seen(self) -> int:
        return self.failed + self.run.passed_so_far + self.skipped

    def _count(self) -> None:
        self.run.count(self.failed, self.run.passed_so_far, self.skipped)
        # Or Bats's reader would count the stream again, as it does any plain TAP.
        self.shields.append(range(self.since, self.position + 1))

    def _open_stream(self) -> None:
        if self.run.finished:
            self.next_run()
        else:
            self.discard_run()


@hookimpl
def clawd_commands() -> list[Command]:
    return [TAPE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Tape]
