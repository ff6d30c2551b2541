"""Hspec, tasty and HUnit, inside the lines that Cabal and Stack print around each test suite."""

import re
import shlex
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from clawd_runners._explaining import ExplainingReader, Explanation, first_paragraph, places
from clawd_runners._selecting import Answer, any_of, decided, other_filters, values
from clawd_wrap.api import Failure, Reader, Selection, hookimpl, on, on_all

# Stack names the package on each line when it builds several, and on a terminal rubs out a progress line first.
_LEAD = r"(?>(?:Progress \d.* (?=[\w-]++ *+> ))?)(?:(?P<package>[\w-]++) *+> )?"
_LED = re.compile(rf"{_LEAD}(?P<text>.*)")
_PLACE = re.compile(r" *+(?:\w++, called at )?(?P<file>[^\s:]++)(?<=hs):(?P<line>\d{1,9})(?::|$)")
_AFTER_MESSAGE = re.compile(r" *+(?:CallStack |HasCallStack |Use -p |Use --quickcheck)")
_ENDS_HUNIT_REPORT = re.compile(rf"{_LEAD}(?:Cases: \d|### |Test suite )").match
_NOT_BUILT = (r"(?:Error: )?(?:cabal: )?Failed to build \S+-\d", r" *+(?:-- +)?While building package ")


class _Suite:
    """What one test suite has printed. Its last summary is the real one."""

    def __init__(self) -> None:
        self.counts: tuple[int, int, int] | None = None
        self.failures: list[tuple[Failure, Explanation]] = []
        self.place: tuple[str, int] | None = None
        self.groups: list[tuple[int, str]] = []
        self.listing = self.timed = False


class HaskellSuites(ExplainingReader):
    boss = "CABAL"
    also = ("STACK",)
    wake = (
        r"Test suite \S+: RUNNING",
        r"[a-zA-Z][^ />\n]*+ *+> test \(suite: ",
        r"Progress \d.*> test \(suite: ",
        r"\d+ out of \d+ tests failed \(",
        r"Finished in [\d.]+ seconds(?:$|, used )",
    )

    def begin(self) -> None:
        self.suites: dict[str, _Suite] = {}
        self.hidden = False
        self.compiler_error: Explanation | None = None

    def end(self) -> None:
        for suite in self.suites.values():
            self.take(suite)
        if self.hidden:
            self.run.passed = self.run.skipped = None

    @on(rf"{_LEAD}(?P<file>[^\s:]++):\(?(?P<line>\d{{1,9}})[\d:,()-]*+ error:")
    def compiler_failed(self, match: re.Match[str]) -> None:
        def keep(report: list[str]) -> None:
            said = [report[0].rpartition("error:")[2].rpartition("]")[2], *map(_text, report[1:])]
            place = match["file"], int(match["line"])
            self.compiler_error = Explanation(first_paragraph(said, 1).removeprefix("• "), [place], report)

        if not self.compiler_error:
            self.gather(match.string, partial(_is_outside, match["package"], 0), keep)

    @on(*_NOT_BUILT)
    def not_built(self, match: re.Match[str]) -> None:
        self.run.fail_to_load("", *self.compiler_error or Explanation(match.string))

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
            for failure, explanation in suite.failures[: suite.counts[0]]:
                self.run.fail(*failure)
                self.explain(failure.name, *explanation)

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
            failure = Failure(match["name"].strip(), *suite.place or (None, None))
            self.gather(match.string, partial(_is_outside, match["package"], 2), partial(self.note, suite, failure))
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
        ends = partial(_is_outside, match["package"], len(match["indent"]))
        self.gather(match.string, ends, partial(self.note, suite, Failure(".".join([*path, match["name"]]))))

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

    @on(rf"{_LEAD}### (?:Failure|Error) in: ++(?P<path>\S.*)")
    def hunit_failure(self, match: re.Match[str]) -> None:
        """The numbers in a path are places in lists, which change as tests are added."""
        path = match["path"].rstrip()
        name = ":".join(part for part in path.split(":") if not part.isdigit()) or path
        self.gather(match.string, _ENDS_HUNIT_REPORT, partial(self.note, self.suite(match["package"]), Failure(name)))

    @on(rf"{_LEAD}Cases: \d++  Tried: (\d{{1,12}})  Errors: (\d{{1,12}})  Failures: (\d{{1,12}})")
    def hunit_totals(self, match: re.Match[str]) -> None:
        tried, errors, failures = map(int, match.groups()[1:])
        self.suite(match["package"]).counts = errors + failures, max(tried - errors - failures, 0), 0

    def note(self, suite: _Suite, failure: Failure, report: list[str]) -> None:
        body = list(map(_text, report[1:]))
        said = takewhile(lambda text: not _AFTER_MESSAGE.match(text), body)
        message = first_paragraph(text for text in said if not _PLACE.match(text))
        frames = [*places(_PLACE.match, body), *([(failure.file, failure.line)] if failure.file else [])]
        if self.run.passing_room.take([failure.name]):
            suite.failures.append((failure, self.held(Explanation(message, frames, report))))


def _text(line: str) -> str:
    return led["text"] if (led := _LED.match(line)) else line


def _is_outside(package: str | None, indent: int, line: str) -> bool:
    """A report is indented under its heading. GHC's has the numbers of source lines in its margin."""
    led = _LED.match(line)
    if not led or led["package"] != package:
        return True
    return bool(led["text"][: indent + 1].strip()) and not re.match(r"\d++ \|", led["text"])


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [HaskellSuites]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    """Judges Hspec's --match alone: tasty's patterns are a language of their own."""
    if boss not in (HaskellSuites.boss, *HaskellSuites.also):
        return None
    options = ("--test-options", "--test-arguments")
    try:
        words = [word for value in values(selection, *options) for word in shlex.split(value)]
    except ValueError:
        return {}
    words = [part for word in words for part in (word.split("=", 1) if word.startswith("--match=") else [word])]
    if other_filters(selection, *options) or not words or len(words) % 2 or set(words[::2]) - {"-m", "--match"}:
        return {}
    return decided(failures, lambda failure: any_of(map(partial(_matches, failure.name), words[1::2])))


def _matches(name: str, pattern: str) -> Answer:
    """A pattern is looked for in the name as shown, and in its parts joined by slashes."""
    if pattern in name or pattern.strip("/").replace("/", " ") == name:
        return True
    return None if "/" in pattern else False
