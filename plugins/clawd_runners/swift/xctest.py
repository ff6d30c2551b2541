"""XCTest and Swift Testing, as `swift test` and xcodebuild print them. Neither's summary counts failing tests."""

import re

from clawd_runners._shared import shield_run
from clawd_wrap.api import Reader, hookimpl, on

_MARK = r"[^\x00-\x7f]{1,2} {1,2}"
_TEST = rf"""{_MARK}Test (?P<name>".*"|[^\s("]++\([^\s)]*+\))(?: \(aka '[^'\n]*+'\))?"""
_OBJECTIVE_C = re.compile(r"-\[(?:\w++\.)?(\w++) (.+)\]")


class XCTest(Reader):
    boss = "SWIFT"
    also = ("XCODE",)
    wake = (
        r"Test [Ss]uite '.*' started ",
        r"Test case '.*' (?:passed|failed) on ",
        r"[◇◊\U00100000-\U0010ffff] +Test run started",
        r"\[1/\d+\] Testing \w+\.\w+/",
        r"\*\* TEST (?:EXECUTE |BUILD )?FAILED",
    )
    empty = (r"warning: No matching test cases were run", r"error: no tests found")
    crash = (r"\*\* (?:TEST )?BUILD FAILED", r"error: fatalError$", r"error: Exited with unexpected signal")

    def begin(self) -> None:
        self.running = ""
        self.place: tuple[str, int] | None = None
        self.issues: dict[str, tuple[str, int]] = {}
        self.failed = self.skipped = 0
        self.in_swift_testing = self.hides_passes = self.said_red = False

    def end(self) -> None:
        run = self.run
        run.stopped |= bool(self.running) or self.in_swift_testing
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
        self.running, self.place = match["name"], None

    @on(r"(?P<file>/[^:\n]++):(?P<line>\d{1,9}): error: ")
    def assertion(self, match: re.Match[str]) -> None:
        self.place = self.place or (match["file"], int(match["line"]))

    @on(r"Test Case '(?P<name>[^'\n]++)' (?P<result>passed|failed|skipped) \(")
    def case_ended(self, match: re.Match[str]) -> None:
        if match["name"] == self.running:
            self.running = ""
            self.case_result(match)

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
                self.failed -= 1
        elif name not in self.run.failures:
            self.fail(name, self.place)

    @on(rf"{_MARK}Test run started")
    def swift_testing_started(self, match: re.Match[str]) -> None:
        self.run.started = self.in_swift_testing = True

    @on(rf"{_MARK}Test run with \d++ tests?(?: in \d++ suites?)? (?P<result>passed|failed) after ")
    def swift_testing_ended(self, match: re.Match[str]) -> None:
        self.in_swift_testing = False
        self.suite_ended(match)

    @on(rf"{_TEST} recorded an issue (?P<rest>.*)")
    def issue(self, match: re.Match[str]) -> None:
        if place := re.search(r"\bat ([^\s:]++):(\d{1,9}):\d", match["rest"]):
            self.issues.setdefault(match["name"], (place[1], int(place[2])))

    @on(rf"{_TEST}(?: with \d++ test cases?)? (?P<result>passed after |failed after |skipped)")
    def function_ended(self, match: re.Match[str]) -> None:
        """Its suite is not printed, so a pass here cannot vouch for a failure of the same name."""
        place = self.issues.pop(match["name"], None)
        if match["result"] == "failed after ":
            self.fail(match["name"].strip('"'), place)
        self.run.passed_so_far += match["result"] == "passed after "
        self.skipped += match["result"] == "skipped"

    @on(r"\*\* TEST (?:EXECUTE )?(?P<result>SUCCEEDED|FAILED) \*\*")
    def banner(self, match: re.Match[str]) -> None:
        """After retries, only this line says that all is well."""
        self.run.finished, self.said_red = True, match["result"] == "FAILED"
        if not self.said_red:
            self.failed, self.running = 0, ""
            self.run.forget_failures()

    def fail(self, name: str, place: tuple[str, int] | None) -> None:
        self.failed += 1
        self.run.fail(name, *place or (None, None))


def _plain(name: str) -> str:
    """`Class.test`, whether printed so, as `-[Module.Class test]` or as `Class.test()`."""
    if match := _OBJECTIVE_C.fullmatch(name):
        return f"{match[1]}.{match[2]}"
    return name.removesuffix("()") if "." in name else name


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [XCTest]
