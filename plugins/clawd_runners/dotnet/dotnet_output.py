"""The output of dotnet test."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader
from clawd_runners.dotnet import languages as words
from clawd_wrap.api import Failure, Reader, excerpt, hookimpl, on, on_all, untwinned

_TIME = r"[<\d][\d hms]{1,20}+"
_RESULT = f"{words.FAILED}|{words.PASSED}|{words.SKIPPED}"
_COLON = r"[ \xa0]?[:：]"
_LABEL = r"[^\d\n]{1,40}+"
_AFTER_REPORT = (
    rf"  (?:Failed|Passed|Skipped) |  (?:{_RESULT}|X) .*\]$|(?:{words.PLATFORM_FAILED}|passed|skipped) .*\)$"
    rf"|(?:{_RESULT})! |(?:{words.TOTAL_ROW}|{words.PLATFORM_SUMMARY}){_COLON}|{words.ABORTED}|The active test run"
    r"|Test (?:[Rr]un|summary)|Failed   \S|\[xUnit|.*: error |.* -> \S++\.dll$"
)
_ENDS_REPORT = re.compile(rf"(?! {{3,5}}at )(?:{_AFTER_REPORT})").match
_FRAME = re.compile(r"^ ++[^(\n]++\([^)\n]*+\) \w{1,6}:? (?!/_/)(\S[^\n]{0,500}):(?:\w{1,10} )?(\d{1,9})\.?$", re.M)
_BANNER = re.compile(r"  \S[^:\n]{1,40}+:$|Error Message:$|Test method \S++ threw exception: *+$")
_TIMED_NAME = re.compile(rf"(.{{1,1000}}?) \({_TIME}\): ?(?:[^:]{{1,30}}+: ?)?(.*)")
_ROW = re.compile(
    rf" ++(?:(?P<failed>{words.FAILED_ROW})|(?P<passed>{words.PASSED_ROW})|\D+){_COLON} (?P<n>\d{{1,12}})$"
)
_MARGIN = " " * 6
_NARROWEST = 40


class DotnetTest(ExplainingReader):
    """VSTest's console logger at each verbosity, MSBuild's terminal logger, and Microsoft.Testing.Platform."""

    boss = "DOTNET"
    wake = (
        r"Test run for \S",
        r"Running tests from \S",
        r"Test summary: ",
        rf"(?:{words.PLATFORM_SUMMARY}){_COLON}",
        r"Test Run (?:Failed|Successful)\.",
        rf"(?:{words.PASSED})! +[-–—:]",
        rf"(?:{words.FAILED})(?:! +[-–—:]| \S.* \[{_TIME}\]$)",
        rf"(?:{words.PLATFORM_FAILED}) \S.* \({_TIME}\)$",
        r"[^ /\n]++ test (?:\S++ )?failed with \d",
    )
    summary = (
        rf"(?:{_RESULT})! ++[-–—:]{_LABEL}(?P<failed>\d{{1,12}}){_LABEL}(?P<passed>\d{{1,12}})"
        rf"{_LABEL}(?P<skipped>\d{{1,12}}){_LABEL}\d",
        r"Total tests: \d++\. Passed: (?P<passed>\d{1,12})\. Failed: (?P<failed>\d{1,12})\. "
        r"Skipped: (?P<skipped>\d{1,12})",
    )
    summaries = "sum"
    failure = (
        rf"  Failed (?!to )(?P<name>\S.*?)(?: \[{_TIME}\])?$",
        rf"  (?:{words.FAILED}|X) (?P<name>\S.*) \[{_TIME}\]$",
        rf"(?:{words.PLATFORM_FAILED}) (?:\(canceled\) )?(?P<name>\S.*) \({_TIME}\)$",
        r"Failed   (?P<name>\S.*)",
    )
    skipping = (rf"  (?:{words.SKIPPED}) (?P<name>\S.*?)(?: \[{_TIME}\])?$", rf"skipped (?P<name>\S.*) \({_TIME}\)$")
    empty = r" *+No test (?:matches the given testcase filter|is available in )"
    stop = rf" *+(?:{words.ABORTED}|The active test run was aborted)"

    def begin(self) -> None:
        self.overall: tuple[int, int, int] | None = None
        self.rows: list[int] = []
        self.build_error: re.Match[str] | None = None

    def read_failure(self, match: re.Match[str]) -> None:
        super().read_failure(match)
        self.gather(match.string, _ENDS_REPORT, partial(self._reported, self.test_name(match)))

    def _reported(self, name: str, report: list[str]) -> None:
        frames = [(file, int(line)) for file, line in _FRAME.findall("\n".join(report))]
        self.explain(name, _message(report[1:]), frames, report)
        if frames:
            # The outermost is the test itself.
            self.run.locate(*next(frame for frame in frames if frame[0] == frames[-1][0]))

    @on_all(rf"(?:  (?:{words.PASSED})|passed(?=.*s\)$)) (\S.*?)(?: [\[(]{_TIME}[\])])?$")
    def passed(self, names: list[str]) -> None:
        self.run.passes(names)

    @on(r"Test run for \S|Running tests from \S")
    def project_started(self, match: re.Match[str]) -> None:
        self.run.started = True

    @on(rf"(?:{words.TOTAL_ROW}){_COLON} \S++$")
    def block_started(self, match: re.Match[str]) -> None:
        self.run.add(0, 0, 0)
        self.follow(self._row)

    def _row(self, line: str) -> bool:
        if row := _ROW.match(line):
            count = int(row["n"])
            self.run.add(*(count, 0, 0) if row["failed"] else (0, count, 0) if row["passed"] else (0, 0, count))
        return bool(row) or not line

    @on(rf"(?:{words.PLATFORM_SUMMARY}){_COLON} ?(?P<result>\w+)")
    def platform_block_started(self, match: re.Match[str]) -> None:
        self.run.stopped |= match["result"] == "Aborted"
        self.run.started, self.rows = True, []
        self.follow(self._platform_row)

    def _platform_row(self, line: str) -> bool:
        """In every language: the total, failed, passed and skipped tests, which a count of errors may precede."""
        if row := re.match(r"  \S[^\d:：]*+[:：] (\d{1,12})(?: \(.*)?$", line):
            self.rows = [*self.rows[-3:], int(row[1])]
            if len(self.rows) == 4 and self.rows[0] == sum(self.rows[1:]):
                self.run.add(*self.rows[1:])
                return False
        return not line or line.startswith("  ")

    @on(rf"[^\s\d:][^\d:!\n]{{1,50}}+: {_LABEL}(\d{{1,12}})" + rf"[,;] {_LABEL}(\d{{1,12}})" * 3 + r"[,;] \D")
    def build_counted(self, match: re.Match[str]) -> None:
        """The terminal logger's total repeats what a console logger beside it has printed."""
        total, failed, passed, skipped = map(int, match.groups())
        if match[0].startswith("Test summary: ") or (self.argv and total == failed + passed + skipped):
            self.overall = failed, passed, skipped
            self.run.count(*self.overall)

    @on(r" ++\S[^:\n]*+(?::\\[^:\n]*+)?: error TESTERROR: ?(?P<rest>.*)")
    def error_started(self, match: re.Match[str]) -> None:
        self.gather(_MARGIN + match["rest"], lambda line: line[:6].strip(), self._terminal_report)

    def _terminal_report(self, wrapped: list[str]) -> None:
        lines = _unwrapped(wrapped)
        if lines and (test := _TIMED_NAME.match(lines[0]) or _TIMED_NAME.match("".join(lines))):
            name, message = test[1].strip(), test[2].partition("Stack Trace:")[0]
            self.run.fail(name)
            self._reported(name, [name, message, *lines[1:]])

    @on(
        r" *+(?P<file>[^:(\n]*+(?::\\[^:(\n]*+)?)(?:\((?P<line>\d{1,9})[\d,]*+\)|\([^:\n]*+)? ?: error "
        r"(?P<message>(?:(?:CS|FS|BC|NU|NETSDK)\d|MSB(?!4181)\d|TESTRUNABORT).*)"
    )
    def build_failed(self, match: re.Match[str]) -> None:
        if match["message"].startswith("TESTRUNABORT"):
            self.run.stopped = True
        else:
            self.build_error = self.build_error or match

    @on(r"[^:\n]*+(?::\\[^:\n]*+)?: error (?:\w++)?: The \w++ (?:line|branch|method) coverage is below")
    def coverage_failed(self, match: re.Match[str]) -> None:
        self.run.gated = True

    def end(self) -> None:
        if self.overall:
            self.run.count(*self.overall)
        if (error := self.build_error) and (self.run.recognised or self.argv):
            frames = [(error["file"], int(error["line"]))] if error["line"] else []
            message = error["message"].rpartition(" [")[0] if error[0].endswith("proj]") else error["message"]
            self.run.fail_to_load("", message, frames, [error.string])


def _message(lines: Sequence[str]) -> str:
    """NUnit puts what it expected, and what it got, on a line each."""
    text = [line.strip() for line in lines[:8] if line.strip() and not _BANNER.match(line)]
    return " ".join(text[:2] if text and text[0].startswith("Expected:") else text[:1])


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """The terminal logger breaks lines at the window's edge, so the longest ones go on."""
    width = max(_NARROWEST, *map(len, lines))
    joined = "".join(line[len(_MARGIN) :] + "\n" * (len(line) < width) for line in lines)
    return joined.strip("\n").splitlines()


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [DotnetTest]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != DotnetTest.boss:
        return None
    name, nth = untwinned(failure.name)
    start = rf"(?:  (?:{words.FAILED}|X)|{words.PLATFORM_FAILED}| {{5}}) {re.escape(name)}(?: [\[(]{_TIME}[\])]|$)"
    return excerpt(lines, start, _AFTER_REPORT, nth=nth)
