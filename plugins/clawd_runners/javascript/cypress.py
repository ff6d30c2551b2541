"""Cypress."""

import re
from collections.abc import Sequence

from clawd_runners._shared import lines_from
from clawd_runners.javascript.mocha import MochaReports, report_of
from clawd_wrap.api import Command, Failure, Reader, hookimpl, on

CYPRESS = Command(
    "CYPRESS",
    "cypress",
    example="npx cypress run",
    locations="node_modules/.bin/cypress",
    manifests="package.json",
    verbs=("run",),
    operands="ignored",
    filters="-s|--spec= --parallel",
    options="""
        -b|--browser= -c|--config= -e|--env= -r|--reporter= -o|--reporter-options= -k|--key= -t|--tag= --group=
    """,
    variants="-C|--config-file= --component",
    chdir="-P|--project=",
)


class Cypress(MochaReports):
    boss = "CYPRESS"
    outranks = ("MOCHA",)
    start = r" ++\(Run Starting\)"
    empty = r"Can't run because no spec files were found"
    crash = (r"No version of Cypress is installed", r"Cypress (?:failed to start|failed to verify that your server)")
    wake = (r"\(Run (?:Starting|Finished)\)", r"Running: ++\S.* \(\d+ of \d+\)$", empty, *crash)

    def begin(self) -> None:
        super().begin()
        self.spec_tests = self.unloaded = 0

    @on(r" ++Running: ++(?P<spec>\S++(?: \S++)*?) ++\(\d+ of \d+\) *$")
    def spec_line(self, match: re.Match[str]) -> None:
        self.run.started, self.spec = True, match["spec"]
        self.expect_reports(0)

    @on(r"  (?P<failed>\d{1,12}) failing$")
    def failing_line(self, match: re.Match[str]) -> None:
        if not self.is_reporting:
            self.expect_reports(int(match["failed"]))

    @on(r" ++│ (?P<label>Tests|Passing|Failing): ++(?P<count>\d{1,12}) ")
    def spec_count(self, match: re.Match[str]) -> None:
        count = int(match["count"])
        if match["label"] == "Tests":
            self.spec_tests = count
        elif match["label"] == "Passing":
            self.run.passed_so_far += count
        elif count and not self.spec_tests:
            self.unloaded += count
            self.run.crashed = True

    @on(
        r" ++(?:[✔✖√×] ++)?(?:All specs passed!|\d+ of \d+ failed \(\d+%\))"
        r" ++\S++(?P<counts>(?: ++(?:\d{1,12}|-)){5}) *$"
    )
    def last_row(self, match: re.Match[str]) -> None:
        """Its words count specs; its columns count tests."""
        _, passed, failed, pending, skipped = map(int, match["counts"].replace("-", "0").split())
        self.run.count(max(failed - self.unloaded, 0), passed, pending + skipped)


@hookimpl
def clawd_commands() -> list[Command]:
    return [CYPRESS]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Cypress]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != CYPRESS.boss:
        return None
    spec, _, title = failure.name.partition(" › ")
    return report_of(title, lines_from(lines, rf" ++Running: ++{re.escape(spec)} "))
