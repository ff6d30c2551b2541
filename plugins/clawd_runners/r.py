"""testthat, through R code on the command line."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from clawd_runners._explaining import ExplainingReader, Explanation, Place, first_paragraph, places
from clawd_runners._selecting import Answer, all_of, decided, searches, values
from clawd_wrap.api import Arguments, Command, Failure, Reader, Selection, hookimpl, on

_CALL = re.compile(
    r"(?<![\w.])(test|test_local|test_package|test_check|test_dir|test_file|test_active_file)\(([^()]*+)"
)
_FILTER = re.compile(r"""\b(filter|desc) ?= ?['"]([^'"]*+)""")
_FIRST_STRING = re.compile(r""" ?(?:path ?= ?)?['"]([^'"]*+)""")
_ENDS_REPORT = re.compile(
    r"(?:──|--|══|==) |[─-]{20}|(?:Failure|Error|Warning|Skip) \(|\[ FAIL |\S \|[ \d]++\| |Error: Test failures"
    r"|Execution halted|(?:\S )?Maximum number of "
).match
_FRAME = re.compile(r" *+\d++\. .* at (?P<file>[^\s:]++):(?P<line>\d{1,9})")
_PARSE_ERROR = re.compile(r"! (?:At ')?(?P<file>[^\s:']++):(?P<line>\d{1,9}):\d++'?: (?P<message>.*)")


def _select(arguments: Arguments) -> Selection | None:
    code = ";".join(arguments.values("-e"))
    call = _CALL.search(code)
    if not call or not ("testthat" in code or "devtools" in code):
        return None
    function, inside = call.groups()
    filters = [f"{name}={value}" for name, value in _FILTER.findall(inside)]
    filters += ["invert"] * ("invert" in inside)
    if function.endswith(("_file", "_dir")):
        path = found[1] if (found := _FIRST_STRING.match(inside)) else "$path"
        return arguments.selection(paths=[] if path.rstrip("/") == "tests/testthat" else [path], filters=filters)
    return arguments.selection(paths=(), filters=filters)


TESTTHAT = Command(
    "TESTTHAT",
    "Rscript R",
    example="Rscript -e 'devtools::test()'",
    manifests="DESCRIPTION",
    hints="*testthat* *devtools*",
    options="-e=",
    select=_select,
)


class Testthat(ExplainingReader):
    """Its summary counts expectations, so the failing tests are counted by name."""

    boss = "TESTTHAT"
    start = (r"[✔v] \| (?: ?OK )?F W ", r"(?:══|==) Testing \S")
    wake = (
        *start,
        r"\[ FAIL \d+ \| WARN ",
        r"(?:──|--) (?:\d+\. )?(?:Failure|Error) \(",
        r"(?:══|==) (?:Failed|DONE)",
        r"! No test files found",
    )
    empty = r"(?:! |Error.*: )?No test files found|No tests: no files in |(?:\S )?No testing infrastructure found"
    stop = r"(?:\S )?Maximum number of (?:\d++ )?failures (?:exceeded|reached)"

    def begin(self) -> None:
        self.reported = self.expectations = 0

    def end(self) -> None:
        if self.run.finished:
            self.run.failed = self.run.failed_so_far + max(self.expectations - self.reported, 0)

    @on(r"(?P<rule>(?:──|--) (?:\d++\. )?)?(?:Failure|Error) \('?(?P<place>[^()'\n]++)'?\): (?P<title>.+)")
    def problem(self, match: re.Match[str]) -> None:
        self.reported += 1
        title = match["title"].rstrip(match["rule"][0] if match["rule"] else "").strip()
        file, _, position = match["place"].partition(":")
        line = re.match(r"\d{1,9}", position)
        place: list[Place] = [(file, int(line[0]))] if line else []
        self.gather(match.string, _ENDS_REPORT, partial(self.problem_reported, title, place))

    def problem_reported(self, title: str, place: list[Place], report: list[str]) -> None:
        said = takewhile(lambda line: line != "Backtrace:", report[1:])
        explanation = Explanation(first_paragraph(said, 1), places(_FRAME.match, report)[::-1] + place, report)
        file, line = place[0] if place else (None, None)
        if title.startswith("(code run outside of"):
            self.run.fail_to_load(file or "", *explanation)
        elif (name := f"{file} › {title}" if file else title) not in self.run.failures:
            self.run.fail(name, file, line)
            self.run.explain(name, *explanation)

    @on(r"! Failed to load ")
    def package_not_loaded(self, match: re.Match[str]) -> None:
        self.gather(match.string, re.compile("Backtrace:|Execution halted").match, self.load_reported)

    def load_reported(self, report: list[str]) -> None:
        cause = [line for line in report if line.startswith("! ")][-1]
        parsing = _PARSE_ERROR.match(cause)
        self.run.fail_to_load(
            "", parsing["message"] if parsing else cause[2:], places(_PARSE_ERROR.match, [cause]), report
        )

    @on(r"\[ FAIL (\d{1,12}) \| WARN \d++ \| SKIP (\d{1,12}) \| PASS (\d{1,12}) \]")
    def totals(self, match: re.Match[str]) -> None:
        self.expectations, skipped, passed = map(int, match.groups())
        self.run.count(self.expectations, passed, skipped)
        if not self.expectations:
            self.run.forget_failures()

    @on(r"(?:══|==) DONE [═=]")
    def summary_reporter_ended(self, match: re.Match[str]) -> None:
        self.expectations = 0
        self.run.count(0)


@hookimpl
def clawd_commands() -> list[Command]:
    return [TESTTHAT]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Testthat]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != TESTTHAT.boss:
        return None
    is_known = all(word.startswith(("filter=", "desc=")) and "\\" not in word for word in selection.filters)
    return decided(failures, partial(_picks, selection)) if is_known else {}


def _picks(selection: Selection, failure: Failure) -> Answer:
    """testthat prints a file without its folder, and matches a filter without `test-` and the extension."""
    if not failure.file:
        return None
    file, title = posixpath.basename(failure.file), failure.name.partition(" › ")[2]
    subject = posixpath.splitext(file)[0].removeprefix("test").lstrip("-_")
    return all_of(
        [
            *(posixpath.basename(path) == file if path.lower().endswith(".r") else None for path in selection.paths),
            *(searches(pattern, subject) for pattern in values(selection, "filter")),
            *(wanted == title or None for wanted in values(selection, "desc")),
        ]
    )
