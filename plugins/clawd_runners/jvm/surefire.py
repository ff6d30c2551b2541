"""Maven's output, with Surefire's and Failsafe's."""

import re
from collections.abc import Sequence

from clawd_runners._shared import lines_from
from clawd_wrap.api import Failure, Reader, excerpt, hookimpl, on, untwinned

LATE_PHASES = ("integration-test", "verify", "install", "deploy")

_KEPT = 100_000
# A level, which GitHub's logs respell; mvnd puts the module before it.
_TAG = r"(?>(?:\[[\w.-]++\] |(?:Error|Warning): {1,2}){0,2})"
_COUNTS = r"Tests run: (\d{1,12}), Failures: (\d{1,12}), Errors: (\d{1,12}), Skipped: (\d{1,12})"
_FAILURE = rf"{_TAG}(?P<test>\S.{{0,999}}) (?:--)? Time elapsed: [^<\n]{{1,40}}+<<< (?:FAILURE|ERROR)!"
_LANGUAGES = {"java": "java", "kt": "kotlin", "scala": "scala", "groovy": "groovy"}

Counts = tuple[int, int, int]


class Surefire(Reader):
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

    @on(rf"{_TAG}(?P<section>Results|Failures|Errors|Flakes|Flaked tests|Failed tests|Tests in error) ?: *+$")
    def section_started(self, match: re.Match[str]) -> None:
        self.section = match["section"]
        if self.section.startswith("Flake"):
            self.follow(self._flake)

    def _flake(self, line: str) -> bool:
        if (match := re.match(rf"{_TAG}(\S.*)", line)) and len(self.flaky) < _KEPT:
            self.flaky.add(match[1])
        return not re.match(rf"{_TAG}(?:{_COUNTS}|BUILD )", line)

    @on(rf"(?=.*+(?<=!)){_FAILURE}")
    def failed(self, match: re.Match[str]) -> None:
        if len(self.failing) < _KEPT and self.run.passing_room.take([match["test"]]):
            self.failing.append(_failure(match["test"], self.test_class))

    @on(r"\tat (?P<owner>[\w.$]++)\((?P<file>\w++\.(?P<language>java|kt|scala|groovy)):(?P<line>\d{1,9})\)")
    def frame(self, match: re.Match[str]) -> None:
        test = self.failing[-1] if self.failing else None
        if test and test.unit and not test.file and match["owner"].startswith(f"{test.unit}."):
            package = "".join(f"{part}/" for part in test.unit.split(".")[:-1])
            usual = f"{self.folder}src/test/{_LANGUAGES[match['language']]}/{package}"
            file = match["file"] if self.in_reactor and not self.folder else usual + match["file"]
            self.failing[-1] = test._replace(file=file, line=int(match["line"]))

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
        else:
            run.crashed |= run.started or bool(self.argv)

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
            if failure.name not in flaky:
                run.fail(*failure)
        run.stopped |= self.building and not self.built
        run.empty |= self.built and not (self.totals or self.failing) and (run.started or bool(self.argv))
        if any("skipAfterFailureCount" in word for word in self.argv):
            run.finished_units.clear()


def _counts(match: re.Match[str]) -> Counts:
    total, failures, errors, skipped = map(int, match.groups()[:4])
    return failures + errors, max(total - failures - errors - skipped, 0), skipped


def _failure(test: str, test_class: str) -> Failure:
    """Surefire 3 prints `Class.method`; 2 prints `method(Class)` for JUnit 4 and a bare `method` for JUnit 5."""
    if test == test_class or re.match(r"[\w$]++\.[\w$]", test):
        return Failure(test, unit=test_class or None)
    method, _, owner = test.removesuffix(")").rpartition("(")
    if not (method and (owner == test_class or re.fullmatch(r"\w++\.[\w.$]++", owner))):
        method, owner = test, test_class
    return Failure(f"{owner}.{method}".lstrip("."), unit=owner or None)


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
    end = rf"{_FAILURE}|{_TAG}(?:Running |Results|Tests run: |Failures: |Errors: )|\[INFO\] *$"
    return excerpt(in_class, rf"{_TAG}(?:{spellings}) (?:--)? Time elapsed", end, nth=nth)
