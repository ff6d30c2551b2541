"""Vitest."""

import contextlib
import json
import re
from collections.abc import Sequence

from clawd_runners._shared import shield_run
from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.rerun import from_any_folder, name_pattern, runner_call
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


def _select(arguments: Arguments) -> Selection:
    if arguments.verb == "related":
        return arguments.selection(paths=(), filters=[f"related {word}" for word in arguments.operands])
    return arguments.selection()


VITEST = Command(
    "VITEST",
    "vitest vitest.mjs",
    example="npx vitest run",
    locations="node_modules/.bin/vitest",
    manifests="package.json",
    verbs=("", "run", "watch", "dev", "related"),
    idle_verbs="list init bench complete",
    operands="patterns",
    forwards="options",
    options="""
        --reporter= --outputFile= --environment= --pool= --mode= --maxWorkers= --minWorkers= --maxConcurrency=
        --testTimeout= --hookTimeout= --teardownTimeout= --retry= --slowTestThreshold= --coverage.provider=
        --coverage.reporter= --coverage.include= --coverage.exclude= --coverage.reportsDirectory= --sequence.seed=
        --browser.name= --outputFile.json= --outputFile.junit= --configLoader= --execArgv= --vmMemoryLimit= --diff=
        --attachmentsDir=
    """,
    filters="-t|--testNamePattern= --changed=? --shard= --project= --exclude= --typecheck.only --tagsFilter=",
    variants="-c|--config= --workspace= --typecheck",
    widening="--typecheck",
    paths="--dir=",
    idle="-v --clearCache --mergeReports --merge-reports --listTags",
    fail_fast="--bail=",
    chdir="-r|--root=",
    runs_here=True,
    select=_select,
)


# A project's label is "|name| " without colour and " name  " with it.
_PROJECT = r"(?:\|([^|\n]++)\| | (\S++)  )?"
_JSON = r'\{"numTotalTestSuites":'


class Vitest(Reader):
    boss = "VITEST"
    wake = (
        r"RUN  v\d",
        r"DEV  v\d",
        r"Test Files  \d",
        r"⎯⎯*+ Failed (?:Tests|Suites) \d",
        r"No test files found, ex",
        _JSON,
    )
    empty = r"No test files found"
    crash = r"⎯+ (?:Unhandled Errors?|Startup Error) ⎯"
    stop = r" *+Cancelling test run"

    name_filter = False

    def begin(self) -> None:
        self.section = self.tests = ""
        self.files_left = False
        self.red_files: dict[str, tuple[int, int]] = {}

    @on(r" (?P<mode>RUN|DEV)  v\d", r" (?P<mode>RERUN) ")
    def header(self, match: re.Match[str]) -> None:
        if self.run.finished or self.run.empty:
            self.next_run()
        if not self.run.started:
            self.run.started = True
            self.run.partial = match["mode"] == "RERUN"

    @on(r" ++Test name pattern: ")
    def filtered(self, match: re.Match[str]) -> None:
        self.name_filter = True

    @on(rf" [✓❯↓] {_PROJECT}(\S++(?>(?: [^\s(>]++)*)) \((\d+ tests?[^)\n]*+)\)")
    def file_line(self, match: re.Match[str]) -> None:
        counts = counted(match[4])
        tests = counts["test"] + counts["tests"]
        failed, passed = counts["failed"], tests - counts["failed"] - counts["skipped"] - counts["todo"]
        for unit in self.run.passing_room.take([_labelled(*match.group(1, 2, 3))] if tests else []):
            self.run.finished_units.add(unit)
            if failed:
                self.red_files[unit] = failed, passed
        self.run.failed_so_far += failed
        self.run.passed_so_far += passed

    @on_all(rf" ✓ {_PROJECT}([^>\n]++> .*) \d++ms")
    def verbose_passes(self, tests: list[tuple[str, str, str]]) -> None:
        self.run.passes([_labelled(*test) if test[0] or test[1] else test[2] for test in tests])

    @on(rf" ↓ {_PROJECT}([^>\n]++> .*)")
    def verbose_skip(self, match: re.Match[str]) -> None:
        self.run.skips([_labelled(*match.groups())])

    @on(r" × .* > ")
    def verbose_failure(self, match: re.Match[str]) -> None:
        self.run.failed_so_far += 1

    @on(r"⎯+ Failed (?P<section>Tests|Suites) \d+ ⎯")
    def report_section(self, match: re.Match[str]) -> None:
        self.section = match["section"]
        self.run.crashed |= self.section == "Suites"
        self.run.forget_failures()

    @on(rf" FAIL  (?!Tests failed\. ){_PROJECT}(\S.*)")
    def failure_title(self, match: re.Match[str]) -> None:
        title = match[3].rstrip()
        file = title.partition(" > ")[0].partition(" [ ")[0]
        unit = _labelled(match[1], match[2], file)
        if self.section == "Suites":
            self.run.finished_units.discard(unit)
        elif " > " in title:
            self.run.fail(_labelled(match[1], match[2], title), file, unit=unit)

    @on(r" ❯ (?P<place>[^:\n]++):(?P<line>\d{1,9}):\d")
    def frame(self, match: re.Match[str]) -> None:
        """A function's name may come before the file."""
        for file in (match["place"], match["place"].partition(" ")[2]):
            self.run.locate(file, int(match["line"]))

    @on(r" Test Files  (?P<counts>.*)\((?P<files>\d{1,12})\)")
    def files_line(self, match: re.Match[str]) -> None:
        self.files_left = counted(match["counts"]).total() < int(match["files"])

    @on(r" {6}Tests  (?P<counts>\d.*|no tests)")
    def tests_line(self, match: re.Match[str]) -> None:
        self.tests = match["counts"]

    @on(r" {6}Tests (?P<counts>\d.*)")
    def running_counts(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        self.run.failed, self.run.passed = counts["failed"] or None, counts["passed"] or None

    @on(r"   (?:Start at|Duration)  \d")
    def closing_line(self, match: re.Match[str]) -> None:
        if self.tests:
            collected = re.search(r"\((\d{1,12})\)", self.tests)
            counts, self.tests = counted(self.tests), ""
            if collected and counts.total() < int(collected[1]):  # --bail stopped inside a file
                self.run.stopped = True
                self.run.finished_units -= self.red_files.keys()
            self.run.count(counts["failed"], counts["passed"], counts["skipped"] + counts["todo"])
            self.run.stopped |= self.files_left
            shield_run(self)

    @on(r" (?:PASS|FAIL) +(?:Waiting|Tests failed\. Watching) for file changes")
    def cycle_ended(self, match: re.Match[str]) -> None:
        if self.name_filter or self.run.stopped:
            self.run.finished_units.clear()
        if self.run.partial:
            self._leave_out_replayed_files()
        self.name_filter = False
        self.next_round()

    @on(rf"{_JSON}.*")
    def json_report(self, match: re.Match[str]) -> None:
        """The counts come first, so they survive when the line is too long to keep."""
        counts = {kind: int(count) for kind, count in re.findall(r'"num([A-Za-z]+)Tests":(\d{1,12})', match[0][:400])}
        if self.run.finished or "Failed" not in counts:
            return
        self.run.count(counts["Failed"], counts.get("Passed"), counts.get("Pending", 0) + counts.get("Todo", 0))
        with contextlib.suppress(ValueError, LookupError, TypeError):
            for file in json.loads(match[0])["testResults"]:
                self.run.crashed |= file["status"] == "failed" and not file["assertionResults"]
                for test in (test for test in file["assertionResults"] if test["status"] == "failed"):
                    titles = filter(None, [file["name"], *test["ancestorTitles"], test["title"]])
                    self.run.fail(" > ".join(titles), file["name"])

    def _leave_out_replayed_files(self) -> None:
        """A rerun's summary also counts the files of earlier cycles; only a red file that ran has its errors listed."""
        ran = {failure.unit for failure in self.run.failures.values()}
        replayed = self.red_files.keys() - ran
        failed = sum(failed for unit, (failed, _) in self.red_files.items() if unit in ran)
        self.run.finished_units -= replayed
        self.run.failed = max(failed, len(self.run.failures))
        if self.run.passed:
            self.run.passed = self.run.passed_so_far - sum(self.red_files[unit][1] for unit in replayed) or None


def _labelled(plain_project: str | None, coloured_project: str | None, name: str) -> str:
    project = plain_project or coloured_project
    return f"{name} [{project}]" if project else name


def _title(failure: Failure) -> str:
    """The name without its file and project."""
    project = re.search(r" \[[^\[\]]*\]$", failure.unit or "")
    name, nth = untwinned(failure.name)
    return name.partition(" > ")[2].removesuffix(project[0] if project else "") + (f" #{nth}" if nth > 1 else "")


@hookimpl
def clawd_commands() -> list[Command]:
    return [VITEST]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Vitest]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(VITEST, invocation)
    if boss != VITEST.boss or not call or not all(failure.file for failure in failures):
        return None
    lead, arguments = call
    kept = arguments.without_selection("--bail", "--reporter", "--run", "--watch", "-w", "--coverage")
    if arguments.verb:
        kept[kept.index(arguments.verb)] = "run"
    kept += arguments.spelt("--project", "--dir") + ([] if arguments.verb else ["--run"])
    files = dict.fromkeys(re.sub("^-", "./-", from_any_folder(failure.file or "")) for failure in failures)
    names = name_pattern(map(_title, failures), " > ")
    return [[*lead, *kept, "--reporter=verbose", f"--testNamePattern={names}", *files]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != VITEST.boss:
        return None
    title, nth = untwinned(_title(failure))
    heading = naming(failure.file, lines, " FAIL ", f" > {re.escape(title)} *$")
    found = excerpt(lines, heading, "⎯", nth=nth)
    # Tests with the same error share one report, under all their headings.
    return found and [found[0], *(line for line in found[1:] if not line.startswith(" FAIL  "))]
