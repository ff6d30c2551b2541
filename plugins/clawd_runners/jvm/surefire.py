"""Maven's output, with Surefire's and Failsafe's. Surefire 2 trims its traces, so it gives only the test's line."""

import re
from collections.abc import Sequence

from clawd_runners._explaining import ExplainingReader
from clawd_runners._shared import lines_from
from clawd_runners.jvm import traces
from clawd_runners.jvm.surefire_names import from_heading, from_list, owner_of
from clawd_wrap.api import Failure, Reader, excerpt, hookimpl, on, untwinned

LATE_PHASES = ("integration-test", "verify", "install", "deploy")

_KEPT = 100_000
# A level, which GitHub's logs respell; mvnd puts the module before it.
_TAG = r"(?>(?:\[[\w.-]++\] |(?:Error|Warning): {1,2}){0,2})"
_COUNTS = r"Tests run: (\d{1,12}), Failures: (\d{1,12}), Errors: (\d{1,12}), Skipped: (\d{1,12})"
_FAILURE = rf"{_TAG}(?P<test>\S.{{0,999}}) (?:--)? Time elapsed: [^<\n]{{1,40}}+<<< (?:FAILURE|ERROR)!"
_AFTER_REPORT = (
    rf"(?=.*+(?<=!)){_FAILURE}|{_TAG}(?:Running |Results ?:|Tests run: |Failures: |Errors: |BUILD )"
    r"|\[(?:INFO|WARNING|ERROR)\] "
)
_ENDS_REPORT = re.compile(rf"(?!\t)(?:{_AFTER_REPORT})").match
_LISTED = re.compile(rf"{_TAG} *+(?!Run \d)(\S.*)")
_ENDS_LIST = re.compile(rf"{_TAG}(?:{_COUNTS}|BUILD |(?:Errors|Flakes|Flaked tests|Tests in error):)").match
_COVERAGE_GATE = re.compile(r"(?:jacoco|cobertura|kover|scoverage|clover)[\w-]{0,40}+:[^:\s]{1,40}+:(?:check|verify)")
_LANGUAGES = {"java": "java", "kt": "kotlin", "scala": "scala", "groovy": "groovy"}

Counts = tuple[int, int, int]


class Surefire(ExplainingReader):
    """The units are test classes, since a parallel build does not say which module a line is from."""

    boss = "MAVEN"
    silent_pass = True
    wake = (
        r"\[INFO\] (?:Scanning for projects| T E S T S|Results:|--- [\w-]*(?:surefire|failsafe))",
        r"\[(?:INFO|WARNING|ERROR)\] Tests run: \d",
        r"Error: +Tests run: \d",
        r"T E S T S$",
        r"Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: ",
    )
    empty = rf"{_TAG}(?:Tests are skipped|No tests to run)\.$"
    stop = rf"{_TAG}(?:The forked VM terminated|There was a timeout)"

    def begin(self) -> None:
        self.failing: list[Failure] = []
        self.has_headings = False
        self.listed: dict[Failure, str] = {}
        self.classes: dict[str, str] = {}
        self.compiler_error: traces.CompilerError | None = None
        self.flaky: set[str] = set()
        self.running: dict[str, int] = {}
        self.totals: list[tuple[int, Counts]] = []
        self.unannounced: Counts | None = None
        self.test_class = self.folder = self.section = ""
        self.building = self.built = self.parallel = self.in_reactor = False

    @on(rf"{_TAG}Scanning for projects")
    def build_started(self, match: re.Match[str]) -> None:
        if self.built:
            self.next_run()
        self.building = True

    @on(rf"{_TAG}(?:(?P<parallel>Using the (?:MultiThreaded|Smart)Builder)|Reactor (?:Build Order|(?P<recap>Summary)))")
    def reactor(self, match: re.Match[str]) -> None:
        self.in_reactor = True
        self.parallel |= bool(match["parallel"])
        if match["recap"]:
            self.follow(self._module_result)

    def _module_result(self, line: str) -> bool:
        self.run.stopped |= line.rstrip().endswith(" SKIPPED")
        return not re.match(rf"{_TAG}BUILD ", line)

    @on(rf"{_TAG}  from (?P<manifest>\S++)$")
    def module_started(self, match: re.Match[str]) -> None:
        self.folder = "" if self.parallel else match["manifest"].removesuffix("pom.xml")

    @on(rf"{_TAG}(?: T E S T S$|--- [\w-]*(?:surefire|failsafe))")
    def plugin_started(self, match: re.Match[str]) -> None:
        self.run.started = True

    @on(rf"{_TAG}Running (?P<name>[\w.$]{{1,500}}+)$")
    def class_started(self, match: re.Match[str]) -> None:
        self.test_class = match["name"]
        if len(self.running) < _KEPT:
            self.running[self.test_class] = self.position
        if len(self.classes) < _KEPT:
            self.classes[self.test_class.rpartition(".")[2]] = self.test_class
        if not self.parallel:
            self.section = ""

    @on(rf"{_TAG}{_COUNTS}, Time elapsed: (?:.* in (?P<name>[\w.$]{{1,500}}+)$)?")
    def class_ended(self, match: re.Match[str]) -> None:
        self.test_class, self.run.started = match["name"] or self.test_class, True
        self.run.passed_so_far += _counts(match)[1]
        self.run.finished_units.update(self.run.passing_room.take([self.test_class] if self.test_class else []))
        since = self.running.pop(self.test_class, None)
        if since is not None and not self.parallel:
            self.shield(since)
            self.built, self.section = False, ""
            while self.totals and self.totals[-1][0] > since:
                self.totals.pop()

    @on(rf"{_TAG}{_COUNTS}")
    def module_total(self, match: re.Match[str]) -> None:
        if self.section and len(self.totals) < _KEPT:
            self.totals.append((self.position, _counts(match)))
            self.section = "Results" if self.parallel else ""
        else:
            self.unannounced = _counts(match)
        self._name_from_list(_counts(match)[0])

    def _name_from_list(self, failed: int) -> None:
        """Old versions, and some settings, name a module's failures nowhere else."""
        if not self.has_headings:
            # A message of several lines can hold what looks like an entry, but not of a class that ran.
            known = set(self.classes.values()) if len(self.listed) > failed else set()
            for failure in sorted(self.listed, key=lambda one: one.unit not in known)[:failed]:
                self.failing.append(failure)
                if message := self.listed[failure]:
                    self.run.explain(failure.name, message, report=[f"{failure.name}: {message}"])
        self.listed = {}

    @on(
        rf"{_TAG}(?P<section>Results|Failures|Errors|Flakes|Flaked tests) ?: *+$",
        rf"{_TAG}(?P<section>Failed tests|Tests in error):(?P<first>.*)",
    )
    def section_started(self, match: re.Match[str]) -> None:
        self.section = match["section"]
        if self.section.startswith("Flake"):
            self.follow(self._flake)
        elif self.section == "Results":
            self.listed = {}
        elif not self.has_headings:
            self._entry(match.groupdict().get("first", ""))
            self.follow(self._entry)

    def _entry(self, line: str) -> bool:
        if _ENDS_LIST(line):
            return False
        match = _LISTED.match(line)
        entry = match and from_list(match[1].rstrip(), self.classes)
        if entry and len(self.listed) < _KEPT and self.run.passing_room.take([line]):
            self.listed.setdefault(*entry)
        return True

    def _flake(self, line: str) -> bool:
        if (match := re.match(rf"{_TAG}(\S.*)", line)) and len(self.flaky) < _KEPT:
            self.flaky.add(match[1])
        return not re.match(rf"{_TAG}(?:{_COUNTS}|BUILD )", line)

    @on(rf"(?=.*+(?<=!)){_FAILURE}")
    def failed(self, match: re.Match[str]) -> None:
        self.has_headings = True
        if len(self.failing) < _KEPT and self.run.passing_room.take([match["test"]]):
            self.failing.append(from_heading(match["test"], self.test_class))
            self.gather(match.string, _ENDS_REPORT, self._reported)

    def _reported(self, report: list[str]) -> None:
        test, frames = self.failing[-1], list(traces.frames_in(report))
        self.explain(test.name, traces.message_in(report[1:]), frames, report)
        if place := traces.place_in(test.unit or "", frames):
            self.failing[-1] = test._replace(file=self._path(place[0]), line=place[1])

    def _path(self, source: str) -> str:
        language = _LANGUAGES.get(source.rpartition(".")[2])
        if not language or (self.in_reactor and not self.folder):
            return source.rpartition("/")[2]
        return f"{self.folder}src/test/{language}/{source}"

    @on(rf"(?:\[[\w.-]++\] )?(?:\[ERROR\]|Error: ?) {traces.COMPILER_ERROR}")
    def not_compiled(self, match: re.Match[str]) -> None:
        self.compiler_error = self.compiler_error or traces.compiler_error(match)

    @on(rf"{_TAG}BUILD (?:SUCCESS|FAILURE)$")
    def build_ended(self, match: re.Match[str]) -> None:
        self.built = True

    @on(rf"{_TAG}Failed to execute goal (?P<goal>.*)")
    def goal_failed(self, match: re.Match[str]) -> None:
        goal, run = match["goal"], self.run
        if re.search(r"No tests (?:were executed|matching pattern|to run)", goal):
            run.empty = True
        elif re.search(r"surefire|failsafe", goal):
            if self.unannounced and not self.totals:
                self.totals.append((self.position, self.unannounced))
            run.crashed |= not any(counts[0] for _, counts in self.totals)
            run.stopped |= bool(re.search(r"forked VM terminated|There was a timeout", goal))
            run.stopped |= "failsafe" not in goal and not set(LATE_PHASES).isdisjoint(self.argv)
        elif _COVERAGE_GATE.search(goal) and self.totals:
            run.gated = True
        elif run.started or self.argv:
            run.crashed = True
            if self.compiler_error or "Compilation failure" in goal:
                run.fail_to_load(*self.compiler_error or traces.CompilerError("", "Compilation failure"))

    @on(rf"{_TAG}After correcting the problems")
    def resumable(self, match: re.Match[str]) -> None:
        """All that a quiet build says of its other modules."""
        self.run.stopped |= not self.in_reactor

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        return len({failure.name for failure in self.failing}), self.run.passed_so_far

    def end(self) -> None:
        run = self.run
        for _, counts in self.totals:
            run.add(*counts)
        flaky = self.flaky | {name.rpartition("(")[0] for name in self.flaky}
        for failure in self.failing:
            if failure.name in flaky:
                run.passed_on_retry(failure.name)
            else:
                run.fail(*failure)
                self._note_broken_set_up(failure)
        run.stopped |= self.building and not self.built
        run.empty |= self.built and not (self.totals or self.failing) and (run.started or bool(self.argv))
        if any("skipAfterFailureCount" in word for word in self.argv):
            run.finished_units.clear()

    def _note_broken_set_up(self, failure: Failure) -> None:
        owner = owner_of(failure.name) or failure.unit or ""
        if owner and (failure.name == owner or traces.is_set_up(failure.name[len(owner) + 1 :])):
            self.run.not_reached(f"{owner}.")
            self.run.not_reached(f"{owner}$")
            self.run.finished_units -= {owner, failure.unit}


def _counts(match: re.Match[str]) -> Counts:
    total, failures, errors, skipped = map(int, match.groups()[:4])
    return failures + errors, max(total - failures - errors - skipped, 0), skipped


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Surefire]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != Surefire.boss:
        return None
    name, nth = untwinned(failure.name)
    method = name.removeprefix(f"{failure.unit}.")
    spellings = "|".join(map(re.escape, (name, f"{method}({failure.unit})", method)))
    in_class = lines_from(lines, rf"{_TAG}{_COUNTS}.* in {re.escape(failure.unit or '')}$")
    return excerpt(in_class, rf"{_TAG}(?:{spellings}) (?:--)? Time elapsed", _AFTER_REPORT, nth=nth)
