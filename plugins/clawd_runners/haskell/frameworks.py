"""Hspec, tasty and HUnit, inside the lines that Cabal and Stack print around each test suite."""

import re

from clawd_wrap.api import Failure, Reader, hookimpl, on, on_all

# Stack names the package on each line when it builds several, and on a terminal rubs out a progress line first.
_LEAD = r"(?>(?:Progress \d.* (?=[\w-]++ *+> ))?)(?:(?P<package>[\w-]++) *+> )?"


class _Suite:
    """What one test suite has printed. Its last summary is the real one."""

    def __init__(self) -> None:
        self.counts: tuple[int, int, int] | None = None
        self.failures: list[Failure] = []
        self.place: tuple[str, int] | None = None
        self.groups: list[tuple[int, str]] = []
        self.listing = self.timed = False


class HaskellSuites(Reader):
    boss = "CABAL"
    also = ("STACK",)
    wake = (
        r"Test suite \S+: RUNNING",
        r"[a-zA-Z][^ />\n]*+ *+> test \(suite: ",
        r"Progress \d.*> test \(suite: ",
        r"\d+ out of \d+ tests failed \(",
        r"Finished in [\d.]+ seconds(?:$|, used )",
    )
    crash = (r"(?:Error: )?(?:cabal: )?Failed to build \S+-\d", r" *+(?:-- +)?While building package ")

    def begin(self) -> None:
        self.suites: dict[str, _Suite] = {}
        self.hidden = False

    def end(self) -> None:
        for suite in self.suites.values():
            self.take(suite)
        if self.hidden:
            self.run.passed = self.run.skipped = None

    def suite(self, package: str | None) -> _Suite:
        return self.suites.get(package or "") or self.suites.setdefault(package or "", _Suite())

    @on(r"Test suite \S++ RUNNING", rf"{_LEAD}test \(suite: ")
    def suite_started(self, match: re.Match[str]) -> None:
        self.run.started = True

    @on(r"Test suite \S++ (?P<result>PASS|FAIL)$", rf"{_LEAD}Test suite \S++ (?P<result>passed|failed)$")
    def suite_ended(self, match: re.Match[str]) -> None:
        """Cabal hides the output of a suite that passes."""
        package = match.groupdict().get("package") or ""
        suite = self.suites.pop(package, None) or self.suites.pop("", None) or _Suite()
        if match["result"] in ("FAIL", "failed"):
            self.run.crashed |= not (suite.counts and suite.counts[0])
        elif not suite.counts or suite.counts[0]:
            self.run.add(0)
            self.hidden = True
            return
        self.take(suite)

    def take(self, suite: _Suite) -> None:
        if suite.counts:
            self.run.add(*suite.counts)
            for failure in suite.failures[: suite.counts[0]]:
                self.run.fail(*failure)

    @on(rf"{_LEAD}Failures:$")
    def hspec_list(self, match: re.Match[str]) -> None:
        suite = self.suite(match["package"])
        suite.listing, suite.failures = True, []

    @on(rf"{_LEAD}  (?P<file>[^\s:]++):(?P<line>\d{{1,9}}):\d++: ?$")
    def hspec_place(self, match: re.Match[str]) -> None:
        self.suite(match["package"]).place = match["file"], int(match["line"])

    @on(rf"{_LEAD}  \d++\) (?P<name>.+)")
    def hspec_failure(self, match: re.Match[str]) -> None:
        suite = self.suite(match["package"])
        if suite.listing:
            self.note(suite, Failure(match["name"].strip(), *suite.place or (None, None)))
            suite.place = None

    @on(rf"{_LEAD}Finished in [\d.]++ seconds(?:$|, used )")
    def hspec_timing(self, match: re.Match[str]) -> None:
        self.suite(match["package"]).timed = True

    @on(rf"{_LEAD}(\d{{1,12}}) examples?, (\d{{1,12}}) failures?(?:, (\d{{1,12}}) pending)?$")
    def hspec_totals(self, match: re.Match[str]) -> None:
        suite = self.suite(match["package"])
        if suite.timed:
            total, failed, pending = (int(number or 0) for number in match.groups()[1:])
            suite.counts, suite.timed = (failed, max(total - failed - pending, 0), pending), False

    @on(rf"{_LEAD}(?P<indent> *+)(?P<name>\S.*): ++(?:FAIL|TIMEOUT)(?: \(.*)?$")
    def tasty_failure(self, match: re.Match[str]) -> None:
        suite = self.suite(match["package"])
        path = [title for indent, title in suite.groups if indent < len(match["indent"])]
        self.note(suite, Failure(".".join([*path, match["name"]])))

    @on_all(r"(?:([\w-]++) *+> )?(  ++)(\S.*)")
    def tasty_groups(self, lines: list[tuple[str, str, str]]) -> None:
        """The outermost group is left out: what tests print at column 0 would pass for it."""
        if not self.run.started:
            return
        for package, indent, title in lines:
            groups = self.suite(package).groups
            while groups and groups[-1][0] >= len(indent):
                groups.pop()
            groups.append((len(indent), title.rstrip()))

    @on(rf"{_LEAD}(?:(?P<failed>\d{{1,12}}) out of|All) (?P<total>\d{{1,12}}) tests (?:failed|passed) \([\d.]++s\)")
    def tasty_totals(self, match: re.Match[str]) -> None:
        failed = int(match["failed"] or 0)
        self.suite(match["package"]).counts = failed, max(int(match["total"]) - failed, 0), 0

    @on(rf"{_LEAD}Cases: \d++  Tried: (\d{{1,12}})  Errors: (\d{{1,12}})  Failures: (\d{{1,12}})")
    def hunit_totals(self, match: re.Match[str]) -> None:
        tried, errors, failures = map(int, match.groups()[1:])
        self.suite(match["package"]).counts = errors + failures, max(tried - errors - failures, 0), 0

    def note(self, suite: _Suite, failure: Failure) -> None:
        if self.run.passing_room.take([failure.name]):
            suite.failures.append(failure)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [HaskellSuites]
