"""testthat, through R code on the command line."""

import re

from clawd_wrap.api import Arguments, Command, Reader, Selection, hookimpl, on

_CALL = re.compile(
    r"(?<![\w.])(test|test_local|test_package|test_check|test_dir|test_file|test_active_file)\(([^()]*+)"
)
_FILTER = re.compile(r"""\b(filter|desc) ?= ?['"]([^'"]*+)""")
_FIRST_STRING = re.compile(r""" ?(?:path ?= ?)?['"]([^'"]*+)""")


def _select(arguments: Arguments) -> Selection | None:
    code = ";".join(arguments.values("-e"))
    call = _CALL.search(code)
    if not call or not ("testthat" in code or "devtools" in code):
        return None
    function, inside = call.groups()
    filters = [f"{name}={value}" for name, value in _FILTER.findall(inside)]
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


class Testthat(Reader):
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
    crash = r"! Failed to load "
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
        if title.startswith("(code run outside of"):
            self.run.crashed = True
        elif (name := f"{file} › {title}" if line else title) not in self.run.failures:
            self.run.fail(name, file if line else None, int(line[0]) if line else None)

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
