"""dart test and flutter test."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader, Explanation, Place, first_paragraph
from clawd_runners._selecting import Answer, all_of, decided, in_paths, other_filters, passed_to, searches, values
from clawd_runners._shared import literal
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Launcher,
    Reader,
    Selection,
    counted,
    hookimpl,
    on,
    on_all,
    untwinned,
)

DART = Command(
    "DART",
    "dart",
    example="dart test",
    manifests="pubspec.yaml",
    verbs=("test", "run test", "pub run test"),
    options="""
        -r|--reporter= --file-reporter= -j|--concurrency= -c|--compiler= --timeout= --coverage=
        --coverage-path= --test-randomize-ordering-seed= --dart-define= --dart-define-from-file= -d|--device-id=
    """,
    filters="""
        -n|--name= -N|--plain-name= -t|--tags= -x|--exclude-tags= -P|--preset= --total-shards= --shard-index=
    """,
    shifting="--total-shards --shard-index",
    variants="-p|--platform= --flavor= --run-skipped",
    widening="--run-skipped",
    fail_fast="--fail-fast",
)
FLUTTER = DART._replace(
    boss="FLUTTER", programs="flutter", example="flutter test", verbs=("test",), options=f"{DART.options} --coverage"
)
FVM = Launcher("fvm", verbs=("", "exec"))
_COMMANDS = {DART.boss: DART, FLUTTER.boss: FLUTTER}


_COUNTER = r"\d++:\d\d \+(?P<passed>\d{1,12})(?: ~(?P<skipped>\d{1,12}))?(?: -(?P<failed>\d{1,12}))?: "
_IN_FILE = re.compile(r"(?P<platform>\[[^\]]++\] )?(?P<file>[^\s:]++)(?<=\.dart): (?P<name>.+)")
_LOADING = re.compile(r"(?:\[[^\]]++\] )?loading (?P<file>\S.*\.dart)$")
_GROUP = r"(?:::group::|##\[group\])?"
_PLATFORM = re.compile(r"^\[[^\]]++\] ")
_HOOK = re.compile(r"\((?:setUpAll|tearDownAll)\)$")
_ENDS_REPORT = re.compile(
    r"\d++:\d\d \+\d|(?:::|##\[)(?:group|endgroup|error)|[✅❌❎🎉]"
    r"|(?:Error: )?\d++ tests? passed|To run this test again"
).match
_FRAME = re.compile(
    r"(?: *+|#\d++ .* \()(?:file://)?(?P<file>(?:package:)?[^\s:(]++)(?<=\.dart)"
    r"[ :](?P<line>\d{1,9})(?::\d++)?(?:  |\)$|: )"
)
_FRAMEWORKS = re.compile(r"package:(?:test|test_api|test_core|matcher|flutter|flutter_test|stack_trace|fake_async)/")
_COMPILER_ERROR = re.compile(r".*?\.dart:\d++:\d++: (?P<message>Error: .*)")


class DartTest(ExplainingReader):
    boss = "DART"
    also = ("FLUTTER",)
    wake = (
        r"[0-9]\d:\d\d \+\d+(?: ~\d+)?(?: -\d+)?: ",
        r"::group::❌ ",
        r"##\[group\]❌ ",
        r"❌ .* \(failed\)$",
        r"🎉 \d+ tests? passed",
        r"No tests (?:ran\.|match |were found\.)",
    )
    empty = r"No tests (?:ran\.|match |were found\.)"

    def begin(self) -> None:
        self.seen: set[str] = set()
        self.unloaded = 0
        self.caught: list[str] = []

    @on(rf"{_COUNTER}(?:Some tests failed\.|All (?:other )?tests passed!|All tests skipped\.) *+$")
    def totals(self, match: re.Match[str]) -> None:
        self.take(*(int(match[kind] or 0) for kind in ("failed", "passed", "skipped")))

    @on(r"(?:🎉 |::error::|##\[error\]|Error: )?\d++ tests? passed(?>(?:, \d++ (?:failed|skipped))*)\.$")
    def github_totals(self, match: re.Match[str]) -> None:
        counts = counted(match[0])
        self.take(counts["failed"], counts["test passed"] + counts["tests passed"], counts["skipped"])

    @on(r"00:00 \+0: loading ")
    def loading(self, match: re.Match[str]) -> None:
        if self.run.finished and not self.argv:
            self.next_run()

    @on(rf"{_COUNTER}.* - did not complete \[E\]")
    def interrupted(self, match: re.Match[str]) -> None:
        self.run.stopped = True

    @on(rf"{_COUNTER}(?P<title>.+) \[E\] *+$", rf"{_GROUP}❌ (?P<title>.+) \(failed(?: after test completion)?\)$")
    def error(self, match: re.Match[str]) -> None:
        """Printed once per error. The file is printed only if several run, so it is no part of the name."""
        self.gather(match.string, _ENDS_REPORT, partial(self.reported, match["title"]))

    @on(r"══╡ EXCEPTION CAUGHT BY ")
    def flutter_exception(self, match: re.Match[str]) -> None:
        """A widget test's own report only points to this one."""
        if not self.caught:
            self.gather(match.string, _ENDS_REPORT, self.caught.extend)

    def reported(self, title: str, report: list[str]) -> None:
        parts = _IN_FILE.match(title)
        name, file = ((parts["platform"] or "") + parts["name"], parts["file"]) if parts else (title, None)
        explanation, self.caught = _explained(report, self.caught), []
        if any(line.strip().startswith("Retry: ") for line in report):
            self.run.passed_on_retry(name)
        elif title not in self.seen:
            self.seen.update(self.run.passing_room.take([title]))
            self.fail(name, file, explanation)

    def fail(self, name: str, file: str | None, explanation: Explanation) -> None:
        if loading := _LOADING.match(name):
            self.unloaded += 1
            self.run.fail_to_load(loading["file"], *explanation)
            return
        if (hook := _HOOK.search(name)) and "setUp" in hook[0]:
            self.run.not_reached(name[: hook.start()])
        self.run.fail(
            name, file, next((line for path, line in explanation.frames if file and path.endswith(file)), None)
        )
        self.explain(name, *explanation)

    @on_all(r"\d++:\d\d \+(\d{1,12})[ :]")
    def counters(self, passed: list[str]) -> None:
        self.run.started, self.run.passed_so_far = True, int(passed[-1])

    def take(self, failed: int, passed: int, skipped: int) -> None:
        """A file that does not compile is counted as a failed test."""
        self.run.count(max(failed - self.unloaded, 0), passed, skipped)


def _explained(report: list[str], caught: list[str]) -> Explanation:
    said = caught[2:] if caught and "See exception logs above" in "".join(report[1:2]) else report[1:]
    compiled = next(filter(None, map(_COMPILER_ERROR.match, report[1:4])), None)
    message = compiled["message"] if compiled else first_paragraph((line for line in said if not _is_frame(line)), 3)
    return Explanation(message, _frames(said), caught + report)


def _is_frame(line: str) -> bool:
    return bool(_FRAME.match(line)) or line.lstrip().startswith(("package:", "dart:"))


def _frames(lines: list[str]) -> list[Place]:
    """A package's files are in its folder `lib`."""
    found = (match for match in map(_FRAME.match, lines) if match and not _FRAMEWORKS.match(match["file"]))
    return [(re.sub(r"^package:\w++", "lib", match["file"]), int(match["line"])) for match in found]


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [DART, FLUTTER, FVM]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [DartTest]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss not in _COMMANDS:
        return None
    own = passed_to(_COMMANDS[boss], selection, folder)
    if not own or other_filters(own, "--name", "--plain-name"):
        return {}
    return decided(failures, partial(_picks, own))


def _picks(selection: Selection, failure: Failure) -> Answer:
    """A test must match every name that is given. A hook runs if any test of its group does."""
    title = _title(failure)
    named = [
        *(searches(one, title) for one in values(selection, "--name")),
        *(one in title for one in values(selection, "--plain-name")),
    ]
    return None if named and _HOOK.search(title) else all_of([in_paths(selection, failure.file), *named])


def _title(failure: Failure) -> str:
    return _PLATFORM.sub("", untwinned(failure.name)[0])


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if boss not in _COMMANDS or boss != invocation.boss:
        return None
    launcher, arguments = invocation.argv[: invocation.arguments_at], Arguments.of(_COMMANDS[boss], invocation)
    kept = [*launcher, *arguments.without("--name", "--plain-name", "--total-shards", "--shard-index", "--fail-fast")]
    if any(failure.name.endswith(".dart") or _HOOK.search(failure.name) for failure in failures):
        return [kept]
    titles = dict.fromkeys(literal(_title(failure)) for failure in failures)
    return [[*kept, "--name", f"^({'|'.join(titles)})$"]]
