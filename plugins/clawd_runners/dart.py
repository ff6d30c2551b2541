"""dart test and flutter test."""

import re

from clawd_wrap.api import Command, Launcher, Reader, counted, hookimpl, on, on_all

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
    variants="-p|--platform= --flavor= --run-skipped",
    widening="--run-skipped",
    fail_fast="--fail-fast",
)
FLUTTER = DART._replace(
    boss="FLUTTER", programs="flutter", example="flutter test", verbs=("test",), options=f"{DART.options} --coverage"
)
FVM = Launcher("fvm", verbs=("", "exec"))


_COUNTER = r"\d++:\d\d \+(?P<passed>\d{1,12})(?: ~(?P<skipped>\d{1,12}))?(?: -(?P<failed>\d{1,12}))?: "
_IN_FILE = re.compile(r"(?P<platform>\[[^\]]++\] )?(?P<file>[^\s:]++)(?<=\.dart): (?P<name>.+)")
_LOADING = re.compile(r"(?:\[[^\]]++\] )?loading \S.*\.dart$")
_GROUP = r"(?:::group::|##\[group\])?"


class DartTest(Reader):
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
        title = match["title"]
        if title in self.seen:
            return
        self.seen.update(self.run.passing_room.take([title]))
        if _LOADING.match(title):
            self.unloaded += 1
            self.run.crashed = True
        elif parts := _IN_FILE.match(title):
            self.run.fail((parts["platform"] or "") + parts["name"], parts["file"])
        else:
            self.run.fail(title)

    @on_all(r"\d++:\d\d \+(\d{1,12})[ :]")
    def counters(self, passed: list[str]) -> None:
        self.run.started, self.run.passed_so_far = True, int(passed[-1])

    def take(self, failed: int, passed: int, skipped: int) -> None:
        """A file that does not compile is counted as a failed test."""
        self.run.count(max(failed - self.unloaded, 0), passed, skipped)


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [DART, FLUTTER, FVM]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [DartTest]
