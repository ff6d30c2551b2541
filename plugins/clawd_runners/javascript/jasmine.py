"""Jasmine."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from clawd_wrap.api import Command, Failure, Reader, counted, excerpt, hookimpl, on, untwinned

JASMINE = Command(
    "JASMINE",
    "jasmine jasmine.js",
    example="npx jasmine",
    locations="node_modules/.bin/jasmine",
    manifests="package.json",
    idle_verbs="init examples help version enumerate",
    options="--reporter= --require= --helper= --seed= --parallel=",
    filters="--filter= --filter-path=",
    variants="--config=",
    idle="-v",
    fail_fast="--fail-fast",
)


class Jasmine(Reader):
    boss = "JASMINE"
    wake = (r"Started$", r"Failures:$", r"\d+ specs?, \d+ failures?", r"No specs found$")
    empty = r"Incomplete: No specs found"
    stop = r"Incomplete: "

    def begin(self) -> None:
        self.counts: Counter[str] = Counter()
        self.suite_errors = 0

    @on(r"Started$")
    def opening_line(self, match: re.Match[str]) -> None:
        if self.run.finished and not self.argv:
            self.next_run()

    @on(r"Failures:$")
    def failures_section(self, match: re.Match[str]) -> None:
        self.opening_line(match)
        self.run.forget_failures()
        self.suite_errors = 0

    @on(r"\d+\) (?P<name>.+)")
    def numbered(self, match: re.Match[str]) -> None:
        self.follow(partial(self._after_title, match["name"]))

    def _after_title(self, name: str, line: str) -> bool:
        """Pending specs are numbered too, but have no message."""
        if line == "  Message:":
            self.run.fail(name)
        return False

    @on(r"Suite error: ")
    def suite_error(self, match: re.Match[str]) -> None:
        self.suite_errors += 1

    @on(r" ++at UserContext\.[^(\n]*+\((?:file://)?(?P<file>[^:\n]++):(?P<line>\d{1,9}):")
    def frame(self, match: re.Match[str]) -> None:
        if not self.suite_errors:
            self.run.locate(match["file"], int(match["line"]))

    @on(r"\d+ specs?, \d+ failures?(?:, \d+ pending specs?)?$")
    def counts_line(self, match: re.Match[str]) -> None:
        self.counts = counted(match[0].replace("specs", "spec").replace("failures", "failure"))

    @on(r"Finished in [\d.]+ seconds?$")
    def closing_line(self, match: re.Match[str]) -> None:
        if counts := self.counts:
            failed, pending = max(counts["failure"] - self.suite_errors, 0), counts["pending spec"]
            self.run.count(failed, max(counts["spec"] - failed - pending, 0), pending)
            self.run.crashed = bool(self.suite_errors and counts["failure"])


@hookimpl
def clawd_commands() -> list[Command]:
    return [JASMINE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Jasmine]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    name, nth = untwinned(failure.name)
    return excerpt(lines, rf"\d+\) {re.escape(name)}$", r"\S", nth=nth) if boss == JASMINE.boss else None
