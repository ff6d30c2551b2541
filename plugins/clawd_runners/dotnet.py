"""dotnet test."""

import re
from collections import Counter
from collections.abc import Sequence

from clawd_runners._shared import split_before
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Reader,
    Selection,
    excerpt,
    hookimpl,
    on,
    on_all,
    untwinned,
)

_NAME_LIMIT = 1000
_TIME = r"[<\d][\d hms]{1,20}+"


def _select(arguments: Arguments) -> Selection:
    projects = [word for word in arguments.operands if not word.endswith((".sln", ".slnx")) and not _is_switch(word)]
    return arguments.selection(paths=(), filters=[word for word in projects if word != "."])


def _is_switch(word: str) -> bool:
    """MSBuild's /p:Name=Value, or a run setting."""
    return "=" in word or (word.startswith("/") and ":" in word)


DOTNET = Command(
    "DOTNET",
    "dotnet",
    example="dotnet test",
    manifests="*.sln *.slnx *.csproj *.fsproj *.vbproj",
    verbs=("test",),
    forwards="options",
    options="""
        -c|--configuration= -l|--logger= -v|--verbosity= -r|--runtime= -o|--output= -s|--settings= -a|--arch=
        -d|--diag= -e|--environment= -p|--property= --os= --collect= --results-directory= --test-adapter-path=
        --artifacts-path= --solution= --blame-hang-timeout= --blame-hang-dump-type= --blame-crash-dump-type=
    """,
    filters="""
        --filter= -f|--framework= --project= --test-modules= --filter-class= --filter-method= --filter-namespace=
        --filter-trait= --treenode-filter=
    """,
    idle="-t|--list-tests",
    clusters=False,
    select=_select,
)


class DotnetTest(Reader):
    """VSTest's console logger at each verbosity, MSBuild's terminal logger, and Microsoft.Testing.Platform."""

    boss = "DOTNET"
    wake = (
        r"Test run for \S",
        r"Running tests from \S",
        r"Test (?:run )?summary: ",
        r"Test Run (?:Failed|Successful)\.",
        r"(?:Passed|Failed)! +- Failed: ",
        rf"Failed \S.* \[{_TIME}\]$",
        rf"failed \S.* \({_TIME}\)$",
        r"[^ /\n]++ test (?:\S++ )?failed with \d",
    )
    summary = (
        r"(?:Passed|Failed|Skipped)! +- Failed: +(?P<failed>\d{1,12}), Passed: +(?P<passed>\d{1,12}), "
        r"Skipped: +(?P<skipped>\d{1,12})"
    )
    summaries = "sum"
    failure = (
        rf"  Failed (?!to )(?P<name>\S.*?)(?: \[{_TIME}\])?$",
        rf"failed (?:\(canceled\) )?(?P<name>\S.*) \({_TIME}\)$",
    )
    skipping = (rf"  Skipped (?P<name>\S.*?)(?: \[{_TIME}\])?$", rf"skipped (?P<name>\S.*) \({_TIME}\)$")
    empty = r" *+No test (?:matches the given testcase filter|is available in )"
    stop = r" *+(?:Test Run (?:Aborted|Canceled)|The active test run was aborted)"

    def begin(self) -> None:
        self.overall: tuple[int, int, int] | None = None
        self.wrapped = ""
        self.uncompiled = False

    @on_all(rf"(?:  Passed|passed(?=.*s\)$)) (\S.*?)(?: [\[(]{_TIME}[\])])?$")
    def passed(self, names: list[str]) -> None:
        self.run.passes(names)

    @on(r"Test run for \S|Running tests from \S")
    def project_started(self, match: re.Match[str]) -> None:
        self.run.started = True

    @on(r"Total tests: \S++$", r"Test run summary: (?P<result>\w+)")
    def block_started(self, match: re.Match[str]) -> None:
        self.run.add(0, 0, 0)
        self.run.stopped |= match.groupdict().get("result") == "Aborted"
        self.follow(self._count)

    def _count(self, line: str) -> bool:
        if row := re.match(r" ++([Ff]ailed|Passed|succeeded|[Ss]kipped): (\d{1,12})$", line):
            counts = Counter({row[1].lower(): int(row[2])})
            self.run.add(counts["failed"], counts["passed"] + counts["succeeded"], counts["skipped"])
        return bool(row) or bool(re.match(r"$|  (?:total: |error: |\S.*\.(?:dll|exe) )", line))

    @on(r"Test summary: total: \d+[,;] failed: (\d{1,12})[,;] succeeded: (\d{1,12})[,;] skipped: (\d{1,12})")
    def build_counted(self, match: re.Match[str]) -> None:
        """The terminal logger's total repeats what a console logger beside it has printed."""
        self.overall = int(match[1]), int(match[2]), int(match[3])
        self.run.count(*self.overall)

    @on(r" ++\S[^:\n]*+(?::\\[^:\n]*+)?: error TESTERROR: ?(?P<rest>.*)")
    def error_started(self, match: re.Match[str]) -> None:
        self.wrapped = ""
        if self._wrapped_name(match["rest"]):
            self.follow(self._wrapped_name)

    def _wrapped_name(self, line: str) -> bool:
        """The terminal logger breaks lines at the window's edge."""
        self.wrapped += line.removeprefix(" " * 6)
        if test := re.match(rf"(.+?) \({_TIME}\):", self.wrapped):
            self.run.fail(test[1].strip())
        return (
            not test and len(self.wrapped) < _NAME_LIMIT and (not line or line.startswith(" ") or line == self.wrapped)
        )

    @on(r" ++at [^(\n]++\([^)\n]*+\) in (?P<file>.+):(?:line )?(?P<line>\d{1,9})$")
    def frame(self, match: re.Match[str]) -> None:
        if not match["file"].startswith("/_/"):
            self.run.locate(match["file"], int(match["line"]))

    @on(r"[^:\n]*+(?::\\[^:\n]*+)?: error (?:(?:CS|FS|BC|NU|NETSDK)\d|MSB(?!4181)\d|TESTRUNABORT)")
    def build_failed(self, match: re.Match[str]) -> None:
        self.uncompiled = True

    def end(self) -> None:
        if self.overall:
            self.run.count(*self.overall)
        self.run.crashed |= self.uncompiled and (self.run.recognised or bool(self.argv))


@hookimpl
def clawd_commands() -> list[Command]:
    return [DOTNET]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [DotnetTest]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    # Frameworks print the whole name or only the method's, and any arguments after it.
    methods = [re.match(r"([\w.+]++)(?: ?[(<]|$)", untwinned(failure.name)[0]) for failure in failures]
    if not boss == invocation.boss == DOTNET.boss or not all(methods):
        return None
    own, settings = split_before(Arguments.of(DOTNET, invocation).without("--filter"))
    picks = dict.fromkeys(f"FullyQualifiedName~{method[1]}" for method in methods if method)
    return [[*invocation.argv[: invocation.arguments_at], *own, "--filter", "|".join(picks), *settings]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != DOTNET.boss:
        return None
    name, nth = untwinned(failure.name)
    start = rf"(?:  Failed|failed| {{5}}) {re.escape(name)}(?: [\[(]{_TIME}[\])]|$)"
    end = r"  (?:Failed|Passed|Skipped) |(?:failed|passed|skipped) |Test |\w+! |\[xUnit|.*: error TESTERROR"
    return excerpt(lines, start, end, nth=nth)
