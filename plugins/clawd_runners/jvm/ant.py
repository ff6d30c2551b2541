"""Ant."""

import re
from collections import Counter
from functools import partial

from clawd_runners._explaining import ExplainingReader
from clawd_runners.jvm import traces
from clawd_wrap.api import Arguments, Command, Reader, Selection, hookimpl, on, on_all

_TAG = r" *+\[(?:junit[\w-]*+|java|exec|testng)\] "
_UNTAGGED = re.compile(rf"^{_TAG}?")
_ENDS_REPORT = re.compile(rf"(?!{_TAG}?)|{_TAG}(?:Test(?:case:|suite:|s run:| \S++ FAILED)|Running |-{{13}} )").match
_ENDS_LAUNCHER_REPORT = re.compile(rf"(?!{_TAG}(?:    |[^ \n]))|{_TAG}Test run finished").match
_EXCEPTION = re.compile(r"[a-z]\w*+\.[\w.$]++(?::|$)")


def _select(arguments: Arguments) -> Selection:
    """Each build file has its own property for picking tests, and its own targets for parts of the suite."""
    properties = [f"-D{each}" for each in arguments.values("-D") if "test" in each.partition("=")[0].lower()]
    return arguments.selection(filters=[*properties, *([] if "test" in arguments.tasks else arguments.tasks)])


ANT = Command(
    "ANT",
    "ant",
    example="ant test",
    manifests="build.xml",
    tasks="test tests junit check test-* *-test *-tests runtest runtests",
    operands="ignored",
    options="-D= -lib= -l|-logfile= -logger= -listener= -propertyfile= -inputhandler= -nice= -main=",
    idle="-version -p|-projecthelp -diagnostics",
    chdir="-f|-file|-buildfile=",
    options_variable="ANT_ARGS",
    clusters=False,
    select=_select,
)


class Ant(ExplainingReader):
    """The junit, junitlauncher and testng tasks, and JUnit's console launcher under any task."""

    boss = "ANT"
    silent_pass = True
    summaries = "sum"
    wake = (
        r"\[(?:junit[\w-]*+|testng)\] ",
        r"\[(?:java|exec)\] (?:Failures \(\d|Test run finished after )",
    )
    summary = (
        rf"{_TAG}Total tests run: (?P<total>\d{{1,12}}), (?:Passes: \d++, )?Failures: (?P<failed>\d{{1,12}}), "
        r"Skips: (?P<skipped>\d{1,12})"
    )
    failure = r" *+\[testng\] FAILED: (?P<name>.+)"
    stop = r".{1,500}\.xml:\d++: Test \S++ failed"

    def begin(self) -> None:
        self.suite = self.case = self.named_suite = ""
        self.counts: tuple[int, int, int] | None = None
        self.counts_settled = self.built = self.red = False
        self.compiler_error: traces.CompilerError | None = None

    @on(r"Buildfile: ")
    def build_started(self, match: re.Match[str]) -> None:
        if self.built:
            self.next_run()

    @on(rf"{_TAG}(?P<how>Running|Testsuite:) (?P<name>[\w.$]{{1,500}}+)(?: in thread \d++)?$")
    def suite_started(self, match: re.Match[str]) -> None:
        """The summary and a formatter each announce a suite, and each print its counts."""
        if match["how"] == "Running" or match["name"] != self.suite or self.built:
            self._count_suite()
        self.suite, self.run.started, self.built = match["name"], True, False

    @on(
        rf"{_TAG}Tests run: (\d{{1,12}}), Failures: (\d{{1,12}}), (?:Errors: (\d{{1,12}})|Aborted: (\d{{1,12}})), "
        r"(?:Skipped: (\d{1,12}), )?(?:Aborted: (\d{1,12}), )?Time elapsed: (?P<rest>.*)"
    )
    def suite_counted(self, match: re.Match[str]) -> None:
        total, failures, errors, *left_out = (int(count or 0) for count in match.groups()[:6])
        counts = failures + errors, max(total - failures - errors - sum(left_out), 0), sum(left_out)
        if ", Thread: " in match["rest"]:
            self.run.add(*counts)
            self.counts, self.counts_settled = None, True
        elif not self.counts_settled:
            self.counts = counts

    @on(rf"{_TAG}(?:Output|Error): *+$")
    def summary_quotes_output(self, match: re.Match[str]) -> None:
        self.counts_settled |= self.counts is not None

    @on(rf"{_TAG}-{{13}} Standard (?:Output|Error) ")
    def formatter_quotes_output(self, match: re.Match[str]) -> None:
        self.follow(lambda line: not (line.rstrip().endswith("- ---------------") or line.startswith("BUILD ")))

    @on_all(rf"{_TAG}Testcase: (.+) took [\d.,]++ sec")
    def cases_ended(self, cases: list[str]) -> None:
        """The plain formatter puts a result other than a pass on the next line."""
        self.run.passes([self._name(case) for case in cases])
        self.case = cases[-1]

    @on(rf"{_TAG}(?:Testcase: (?P<case>.+):)?\s*+(?P<result>FAILED|Caused an ERROR|SKIPPED)(?:: .*)?$")
    def case_result(self, match: re.Match[str]) -> None:
        case, self.case = match["case"] or self.case, ""
        if not case:
            return
        name = self._name(case)
        self.run.passed_names.discard(name)
        if match["result"] == "SKIPPED":
            self.run.skips([name])
        else:
            self._fail(name)
            self.gather(match.string, _ENDS_REPORT, partial(self._reported, name))

    @on(
        rf"{_TAG} {{4}}(?:Method|Class)Source \[className = '(?P<owner>[^'\n]++)'"
        r"(?:, methodName = '(?P<method>[^'\n]++))?"
    )
    def launcher_failure(self, match: re.Match[str]) -> None:
        self.suite = match["owner"]
        name = self._name(match["method"] or self.suite)
        self._fail(name)
        self.gather(match.string, _ENDS_LAUNCHER_REPORT, partial(self._reported, name))

    @on(rf"{_TAG}\[ *+(?P<count>\d{{1,12}}) (?P<kind>containers failed|tests (?:failed|successful|skipped|aborted))")
    def launcher_counted(self, match: re.Match[str]) -> None:
        counts = Counter({match["kind"].split()[1]: int(match["count"])})
        self.run.add(counts["failed"], counts["successful"], counts["skipped"] + counts["aborted"])

    @on(rf"{_TAG}Test (?P<name>[\w.$]{{1,500}}+) FAILED(?P<died> \((?:crashed|timeout)\))?$")
    def suite_failed(self, match: re.Match[str]) -> None:
        """Where the reports go to files, the class is all that is named."""
        if match["died"]:
            self.run.not_reached(f"{match['name']}.")
        if match["name"] != self.named_suite:
            self.run.fail(match["name"], unit=match["name"])
        if not self.suite:
            self.run.add(1)

    @on(rf" *+\[\w++\] {traces.COMPILER_ERROR}")
    def not_compiled(self, match: re.Match[str]) -> None:
        self.compiler_error = self.compiler_error or traces.compiler_error(match)

    @on(r".{1,500}\.xml:\d++: (?P<message>Compile failed)")
    def compiler_failed(self, match: re.Match[str]) -> None:
        self.run.fail_to_load(*self.compiler_error or traces.CompilerError("", match["message"]))

    @on(r"BUILD (?P<result>SUCCESSFUL|FAILED) *+$", r"\[INFO\] BUILD (?P<result>SUCCESS|FAILURE)$")
    def build_ended(self, match: re.Match[str]) -> None:
        """Maven can run Ant's tasks too."""
        self.red |= match["result"].startswith("FAIL")
        self.built = True

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        failed, passed, _ = self.counts or (0, 0, 0)
        return (self.run.failed or 0) + failed, (self.run.passed or 0) + passed

    def end(self) -> None:
        self._count_suite()
        run = self.run
        run.stopped |= run.started and not self.built
        run.crashed |= self.red and not run.failed and (run.recognised or bool(self.argv))

    def _count_suite(self) -> None:
        if self.counts:
            self.run.add(*self.counts)
        self.counts, self.counts_settled = None, False

    def _name(self, case: str) -> str:
        """From `method(Class)`, `Class:method` after a crash, a bare method, or the class itself."""
        method, _, owner = case.removesuffix(")").rpartition("(")
        if method and (owner == self.suite or re.fullmatch(r"\w++\.[\w.$]++", owner)):
            return f"{owner}.{method}"
        return case if case == self.suite else f"{self.suite}.{case.removeprefix(f'{self.suite}:')}"

    def _fail(self, name: str) -> None:
        self.run.fail(name, unit=self.suite or None)
        self.named_suite = self.suite
        if name == self.suite or traces.is_set_up(name.removeprefix(f"{self.suite}.")):
            self.run.not_reached(f"{self.suite}.")

    def _reported(self, name: str, report: list[str]) -> None:
        """The bare message comes first, and then again with the exception's type."""
        report = [_UNTAGGED.sub("", line) for line in report]
        text = [line.strip().removeprefix("=> ") for line in report[1:]]
        start = next((at for at, line in enumerate(text) if _EXCEPTION.match(line)), 0)
        frames = list(traces.frames_in(report))
        self.explain(name, traces.message_in(text[start:]), frames, report)
        if place := traces.place_in(self.suite, frames):
            self.run.locate(*place)


@hookimpl
def clawd_commands() -> list[Command]:
    return [ANT]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Ant]
