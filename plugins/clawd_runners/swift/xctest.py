"""XCTest and Swift Testing, as `swift test` and xcodebuild print them. Neither's summary counts failing tests."""

import re

from clawd_runners._shared import shield_run
from clawd_wrap.api import Reader, hookimpl, on

_MARK = r"[^\x00-\x7f]{1,2} {1,2}"
_TEST = rf"""{_MARK}Test (?P<name>".*"|[^\s("]++\([^\s)]*+\))(?: \(aka '[^'\n]*+'\))?"""
_OBJECTIVE_C = re.compile(r"-\[(?:(?P<module>\w++)\.)?(?P<owner>\w++) (?P<test>.+)\]")
_LISTED = re.compile(r"\s++(-\[.+\]|[\w.]++\(\))$")
_REPORT_LINES = 50


class XCTest(Reader):
    boss = "SWIFT"
    also = ("XCODE",)
    wake = (
        r"Test [Ss]uite '.*' started ",
        r"Test case '.*' (?:passed|failed) on ",
        r"[◇◊\U00100000-\U0010ffff] +Test run started",
        r"\[1/\d+\] Testing \w+\.\w+/",
        r"Failing tests:$",
        r"\*\* TEST (?:EXECUTE |BUILD )?FAILED",
    )
    empty = (r"warning: No matching test cases were run", r"error: no tests found")
    crash = (r"\*\* (?:TEST )?BUILD FAILED", r"error: fatalError$", r"error: Exited with unexpected signal")

    def begin(self) -> None:
        self.running = ""
        self.issues: dict[str, list[re.Match[str]]] = {}
        self.compiler_error: re.Match[str] | None = None
        self.failed = self.skipped = 0
        self.in_swift_testing = self.hides_passes = self.said_red = self.lists_others = False

    def end(self) -> None:
        run = self.run
        run.stopped |= bool(self.running) or self.in_swift_testing
        if self.running and any("Fatal error" in issue[0] for issue in self.issues.get(self.running, ())):
            self._died()
        if (error := self.compiler_error) and not run.started and (run.crashed or self.said_red or self.argv):
            run.fail_to_load("", error["message"], _places([error]), [error.string])
        run.crashed |= self.said_red and not self.failed
        run.trusts_exit = self.hides_passes
        if run.finished:
            run.count(self.failed, None if self.hides_passes else run.passed_so_far, self.skipped)

    @on(r"Build complete!", r"Command line invocation:")
    def built(self, match: re.Match[str]) -> None:
        if self.run.finished:
            self.next_run()

    @on(r"(?:\[\d++/\d++\] )?Testing \w++\.\w++/\w")
    def parallel_test(self, match: re.Match[str]) -> None:
        self.run.started = self.hides_passes = True

    @on(r"Test [Ss]uite '.*' started ")
    def suite_started(self, match: re.Match[str]) -> None:
        self.run.started = True

    @on(r"Test Suite '(?:All|Selected) tests' (?P<result>passed|failed) ")
    def suite_ended(self, match: re.Match[str]) -> None:
        shield_run(self)
        self.run.finished = True
        self.said_red |= match["result"] == "failed"

    @on(r"Test Case '(?P<name>[^'\n]++)' started")
    def case_started(self, match: re.Match[str]) -> None:
        self.running, self.run.started = match["name"], True

    @on(r"Test Case '(?P<name>[^'\n]++)' (?P<result>passed|failed|skipped) \(")
    def case_ended(self, match: re.Match[str]) -> None:
        if match["name"] == self.running:
            self.running = ""
            self.case_result(match)

    @on(
        r"(?P<file>[^:\n]++):(?P<line>\d{1,9}): error: (?:(?:-\[[^\]\n]++\]|\S++) : )?(?P<message>.*)",
        r"(?:(?P<file>[^:\n]++):(?P<line>\d{1,9}): )?(?P<message>Fatal error.*)",
    )
    def assertion(self, match: re.Match[str]) -> None:
        if self.running:
            self._note(self.running, match)

    @on(r"(?P<file>/[^:\n]++):(?P<line>\d{1,9}):\d++: (?:fatal )?error: (?P<message>.*)")
    def not_compiled(self, match: re.Match[str]) -> None:
        self.compiler_error = self.compiler_error or match

    @on(r"Restarting after unexpected exit")
    def restarted(self, match: re.Match[str]) -> None:
        """xcodebuild goes on with the next test."""
        if self.running:
            self._died()

    def _died(self) -> None:
        printed, self.running = self.running, ""
        if _plain(printed) not in self.run.failures:
            self.fail(_plain(printed), printed)
        self.run.explain(_plain(printed), "The test crashed or timed out")

    @on(r"Failing tests:")
    def list_started(self, match: re.Match[str]) -> None:
        if not self.lists_others:
            self.follow(self._listed)

    def _listed(self, line: str) -> bool:
        """The only place that names every test that crashed."""
        if entry := _LISTED.match(line):
            name = ".".join(_plain(entry[1]).split(".")[-2:])
            if not {name, f"{name.replace('.', '/')}()", f"{name}()"} & self.run.failures.keys():
                self.fail(name, entry[1])
        return line[:1].isspace()

    @on(r"Test case '(?P<name>.+)' (?P<result>passed|failed|skipped) on '")
    def case_result(self, match: re.Match[str]) -> None:
        self.run.started = True
        name = _plain(match["name"])
        if match["result"] == "skipped":
            self.skipped += 1
            self.run.skips([name])
        elif match["result"] == "passed":
            self.run.passes([name])
            if "-retry-tests-on-failure" in self.argv and name in self.run.failures:
                del self.run.failures[name]
                self.run.passed_on_retry(name)
                self.failed -= 1
        elif name not in self.run.failures:
            self.fail(name, match["name"])
        self.issues.pop(match["name"], None)

    @on(rf"{_MARK}Test run started")
    def swift_testing_started(self, match: re.Match[str]) -> None:
        self.run.started = self.in_swift_testing = True

    @on(rf"{_MARK}Test run with \d++ tests?(?: in \d++ suites?)? (?P<result>passed|failed) after ")
    def swift_testing_ended(self, match: re.Match[str]) -> None:
        self.in_swift_testing = False
        self.suite_ended(match)

    @on(
        rf"{_TEST} recorded an issue (?:.{{0,1000}}? )?"
        r"at (?P<file>[^\s:]++):(?P<line>\d{1,9}):\d++(?:: (?P<message>.*))?"
    )
    def issue(self, match: re.Match[str]) -> None:
        self._note(match["name"], match)

    def _note(self, test: str, issue: re.Match[str]) -> None:
        if len(issues := self.issues.setdefault(test, [])) < _REPORT_LINES:
            issues.append(issue)

    @on(rf"{_TEST}(?: with \d++ test cases?)? (?P<result>passed after |failed after |skipped)")
    def function_ended(self, match: re.Match[str]) -> None:
        """Its suite is not printed, so a pass here cannot vouch for a failure of the same name."""
        if match["result"] == "failed after ":
            self.fail(match["name"].strip('"'), match["name"])
            # The closing list spells these tests in another way.
            self.lists_others = True
        self.issues.pop(match["name"], None)
        self.run.passed_so_far += match["result"] == "passed after "
        self.skipped += match["result"] == "skipped"

    @on(r"\*\* TEST (?:EXECUTE )?(?P<result>SUCCEEDED|FAILED) \*\*")
    def banner(self, match: re.Match[str]) -> None:
        """After retries, only this line says that all is well."""
        self.run.finished, self.said_red = True, match["result"] == "FAILED"
        if not self.said_red:
            self.failed, self.running = 0, ""
            for name in self.run.failures:
                self.run.passed_on_retry(name)
            self.run.forget_failures()

    def fail(self, name: str, printed: str) -> None:
        self.failed += 1
        issues, parts = self.issues.pop(printed, []), _OBJECTIVE_C.fullmatch(printed)
        places = _places(issues)
        file, line = places[0] if places else (None, None)
        self.run.fail(name, file, line, parts["module"] if parts else None)
        if issues:
            message = (issues[0]["message"] or "").removesuffix(" - ")
            self.run.explain(name, message, places, [issue.string for issue in issues])


def _places(issues: list[re.Match[str]]) -> list[tuple[str, int]]:
    """An error that a test throws has the line 0."""
    return [(issue["file"], int(issue["line"])) for issue in issues if int(issue["line"] or 0)]


def _plain(name: str) -> str:
    """`Class.test`, whether printed so, as `-[Module.Class test]` or as `Class.test()`."""
    if match := _OBJECTIVE_C.fullmatch(name):
        return f"{match['owner']}.{match['test']}"
    return name.removesuffix("()") if "." in name else name


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [XCTest]
