"""Jest."""

import re
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from clawd_runners._shared import lines_from, literal
from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.rerun import from_any_folder, name_pattern, runner_call
from clawd_runners.javascript.tree import Tree
from clawd_wrap.api import Command, Failure, Invocation, Reader, counted, excerpt, hookimpl, on, on_all, untwinned

JEST = Command(
    "JEST",
    "jest jest.js",
    example="npx jest",
    locations="node_modules/.bin/jest",
    manifests="package.json",
    operands="patterns",
    forwards="options",
    options="""
        -w|--maxWorkers= --reporters=* --coverageReporters=* --coverageDirectory= --coverageProvider=
        --coverageThreshold= --collectCoverageFrom= --env= --testEnvironment= --testEnvironmentOptions= --outputFile=
        --testTimeout= --cacheDirectory= --seed= --maxConcurrency= --setupFiles=* --setupFilesAfterEnv=*
        --globalSetup= --globalTeardown= --preset= --testRunner= --runner= --testSequencer= --testResultsProcessor=
        --transform= --moduleNameMapper= --workerIdleMemoryLimit= --openHandlesTimeout=
        --coveragePathIgnorePatterns=* --globals= --haste= --moduleDirectories=* --moduleFileExtensions=*
        --modulePaths=* --notifyMode= --prettierPath= --resolver= --snapshotSerializers=* --testFailureExitCode=
        --transformIgnorePatterns=* --watchPathIgnorePatterns=*
    """,
    filters="""
        -t|--test-name-pattern|--testNamePattern= --testPathPattern|--testPathPatterns=* --testPathIgnorePatterns=*
        --testMatch=* --testRegex=* -o|--onlyChanged -f|--onlyFailures --changedSince= --lastCommit
        --changedFilesWithAncestor --findRelatedTests --shard= --selectProjects=* --ignoreProjects=* --projects=*
        --roots=* --filter= --watch --modulePathIgnorePatterns=*
    """,
    variants="-c|--config= --rootDir=",
    idle="-v --listTests --showConfig --clearCache --init --collectTests",
    fail_fast="-b|--bail=#",
)
SCRIPTS = JEST._replace(programs="react-scripts craco", verbs=("test",), example="", locations="")


_FILE = r"(?:PASS|FAIL) ++(?P<file>[^\s>][^>\n]*\.\w++)(?: \(\d[^()\n]*+\))? *+$"
_TIME = re.compile(r"[\d.]++ ?m?s\)")
_NOT_TESTS = ("Console", "Validation Warning:", "Deprecation Warning:")


class Jest(Reader):
    boss = "JEST"
    wake = (
        r"PASS  ?\S.*\.[cm]?[jt]sx?\b",
        r"FAIL  ?\S.*\.[cm]?[jt]sx?\b",
        r"Test Suites: \d",
        r"::group::Errors thrown in ",
        r"No tests found, exit",
    )
    empty = (r"No tests found(?:, exiting| related to)", r"No failed test found")

    def begin(self) -> None:
        self.file = self.path = self.scope = ""
        self.tree = Tree(" › ")
        self.suites: Counter[str] = Counter()
        self.in_tree = self.recapping = self.closed = False

    @on(rf" ?{_FILE}")
    def file_line(self, match: re.Match[str]) -> None:
        if self.run.finished and not self.recapping:
            self.next_run()
        project, self.path = _project_and_path(match["file"])
        self.file = f"{project} {self.path}".strip()
        if not self.recapping:
            self.run.finished_units.update(self.run.passing_room.take([self.file]))
        self.tree.open(0, self.file)
        self.in_tree = not self.recapping

    @on(r"(?:::group::|##\[group\])Errors thrown in (?P<file>.+)")
    def github_group(self, match: re.Match[str]) -> None:
        self.file = self.path = match["file"]

    @on_all(r"  ((?>(?:  )*))(?:([✓√✕×○✎]) )?(\S.*)")
    def tree_lines(self, lines: list[tuple[str, str, str]]) -> None:
        """The verbose reporter's tests, under their describe blocks."""
        if not self.in_tree:
            return
        if self.run.passing_room.left <= 0:
            self.run.passed_so_far += list(map(itemgetter(1), lines)).count("✓")
            return
        passed, name = [], self.tree.name
        for indent, mark, text in lines:
            depth = len(indent) // 2 + 1
            if not mark:
                self.tree.open(depth, text)
            elif mark in "✓√":
                passed.append(name(depth, _untimed(text)))
            elif mark in "○✎":
                self.run.skips([name(depth, text.partition(" ")[2])])
        self.run.passes(passed)

    @on(r"  console\.\w+$")
    def printed(self, match: re.Match[str]) -> None:
        self.in_tree = False

    @on(r"  ● Test suite failed to run")
    def unloaded(self, match: re.Match[str]) -> None:
        self.run.crashed, self.in_tree = True, False
        self.run.finished_units.discard(self.file)

    @on(r"  ● (?P<title>\S.*)")
    def failure_title(self, match: re.Match[str]) -> None:
        title, self.in_tree = match["title"].rstrip(), False
        if self.file and not self.recapping and title not in _NOT_TESTS:
            self.run.fail(f"{self.file} › {title}", self.path, unit=self.file)

    @on(r" {6}at (?:[^(\n]*+\()?(?P<file>[^\n:()]++):(?P<line>\d{1,9}):\d")
    def frame(self, match: re.Match[str]) -> None:
        self.run.locate(match["file"], int(match["line"]))

    @on(r"Summary of all failing tests")
    def recap(self, match: re.Match[str]) -> None:
        self.recapping = bool(self.file)

    @on(r"Test Suites: (?P<counts>.*total)")
    def suites_line(self, match: re.Match[str]) -> None:
        if self.closed:
            self.next_run()
        self.suites = counted(match["counts"])
        self.run.started, self.recapping = True, False

    @on(r"Tests: ++(?P<counts>.*\d total)")
    def tests_line(self, match: re.Match[str]) -> None:
        counts, suites = counted(match["counts"]), self.suites
        if suites:
            self.run.count(counts["failed"], counts["passed"], counts["skipped"] + counts["todo"])
            # A terminal shows the same lines, with running counts, while files remain.
            self.run.finished = suites["failed"] + suites["passed"] + suites["skipped"] >= suites["total"]

    @on(r"Ran all test suites(?P<scope>.*)")
    def closing_line(self, match: re.Match[str]) -> None:
        self.run.stopped |= not self.run.finished
        self.closed = True
        self.scope = match["scope"]
        if "--watch" in self.argv or "--watchAll" in self.argv:
            self.cycle_ended(match)

    @on(r"Watch Usage")
    def cycle_ended(self, match: re.Match[str]) -> None:
        self.run.partial = not re.fullmatch(r"(?: in \d+ projects)?\.", self.scope)
        if self.run.partial and self.run.skipped:
            self.run.finished_units.clear()
        self.next_round()


def _untimed(text: str) -> str:
    title, _, time = text.rpartition(" (")
    return title if title and _TIME.fullmatch(time) else text


def _project_and_path(text: str) -> tuple[str, str]:
    """Without colour only a space parts them, so a first word is the project unless it looks like a path."""
    project, _, path = text.partition("  " if "  " in text else " ")
    if not path or ("  " not in text and "/" in project and not project.startswith("@")):
        project, path = "", text
    return project, path.removeprefix("./")


@hookimpl
def clawd_commands() -> list[Command]:
    return [JEST, SCRIPTS]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Jest]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(SCRIPTS if invocation.argv[invocation.arguments_at :][:1] == ("test",) else JEST, invocation)
    if boss != JEST.boss or not call or not all(failure.file for failure in failures):
        return None
    lead, arguments = call
    kept = arguments.without_selection("--bail", "--watchAll", "--verbose", "--coverage")
    kept += arguments.spelt("--projects", "--selectProjects", "--roots", "--testMatch", "--testRegex")
    names = name_pattern((failure.name.partition(" › ")[2] for failure in failures), " › ")
    files = dict.fromkeys(f"[/ ]{literal(from_any_folder(failure.file or ''))}$" for failure in failures)
    return [[*lead, *kept, "--verbose", "--watchAll=false", "--coverage=false", f"--testNamePattern={names}", *files]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != JEST.boss:
        return None
    name, nth = untwinned(failure.name)
    file, _, title = name.partition(" › ")
    in_file = lines_from(lines, naming(failure.file or file, lines, " ?FAIL ", "(?: |$)"))
    return excerpt(in_file, rf"  ● {re.escape(title)} *$", r"  ● |\S| (?:PASS|FAIL|RUNS) | › \d", nth=nth)
