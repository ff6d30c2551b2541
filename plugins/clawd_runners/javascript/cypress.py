"""Cypress."""

import re
from collections.abc import Sequence

from clawd_runners._selecting import Answer, all_of, any_of, values
from clawd_runners._shared import lines_from
from clawd_runners.javascript.mocha_output import MochaReports, report_of
from clawd_runners.javascript.rerun import runner_call
from clawd_runners.javascript.selected import answers, only_known
from clawd_wrap.api import (
    Command,
    Failure,
    Invocation,
    Reader,
    Selection,
    hookimpl,
    on,
)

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
    shifting="--parallel",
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
        self.load_error: list[str] = []

    @on(r" ++Running: ++(?P<spec>\S++(?: \S++)*?) ++\(\d+ of \d+\) *$")
    def spec_line(self, match: re.Match[str]) -> None:
        self.run.started, self.spec = True, match["spec"]
        self.expect_reports(0)
        self.load_error = []

    @on(r"Oops\.\.\.we found an error preparing this test file")
    def cannot_prepare(self, match: re.Match[str]) -> None:
        self.read_report(match.string, re.compile(r"(?!  \(Results\))").match, self.load_error.extend)

    @on(r"  (?P<failed>\d{1,12}) failing$")
    def failing_line(self, match: re.Match[str]) -> None:
        if not self.is_reporting:
            self.expect_reports(int(match["failed"]))

    # Windows PowerShell saves each symbol as up to three other characters.
    @on(r" ++\S{1,3} (?P<label>Tests|Passing|Failing): ++(?P<count>\d{1,12}) ")
    def spec_count(self, match: re.Match[str]) -> None:
        count = int(match["count"])
        if match["label"] == "Tests":
            self.spec_tests = count
        elif match["label"] == "Passing":
            self.run.passed_so_far += count
        elif count and not self.spec_tests:
            self.unloaded += count
            self.fail_to_load(self.spec, self.load_error)

    @on(
        r" ++(?:\S{1,3} ++)?(?:All specs passed!|\d+ of \d+ failed \(\d+%\))"
        r" ++\S++(?P<counts>(?: ++(?:\d{1,12}|-)){5}) *$"
    )
    def last_row(self, match: re.Match[str]) -> None:
        """Its words count specs; its columns count tests."""
        _, passed, failed, pending, skipped = map(int, match["counts"].replace("-", "0").split())
        self.run.count(max(failed - self.unloaded, 0), passed, pending + skipped)


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    """The output names a spec from the folder that all the specs of its run share."""
    globs, spec = ",".join(values(selection, "--spec")).split(","), _spec(failure)
    chosen = any_of(_names(glob, spec) for glob in globs) if any(globs) else True
    return all_of([only_known(selection, "--spec"), chosen])


def _names(glob: str, spec: str) -> Answer:
    if f"/{glob}".endswith(f"/{spec}"):
        return True
    is_another = glob.endswith((".js", ".jsx", ".ts", ".tsx")) and not re.search(r"[*?{\[]", glob)
    return False if is_another else None


def _spec(failure: Failure) -> str:
    return failure.name.partition(" › ")[0]


@hookimpl
def clawd_commands() -> list[Command]:
    return [CYPRESS]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Cypress]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(CYPRESS, selection, folder, failures, _picked) if boss == CYPRESS.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(CYPRESS, invocation)
    if boss != CYPRESS.boss or not call:
        return None
    lead, arguments = call
    # No option picks single tests.
    specs = dict.fromkeys(f"**/{_spec(failure)}" for failure in failures)
    lead += arguments.without_selection("--record", "--group")
    return [[*lead, f"--spec={','.join(specs)}"] if all(map(_spec, failures)) else lead]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != CYPRESS.boss:
        return None
    spec, _, title = failure.name.partition(" › ")
    return report_of(title, lines_from(lines, rf" ++Running: ++{re.escape(spec)} "))
