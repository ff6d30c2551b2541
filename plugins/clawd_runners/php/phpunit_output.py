"""PHPUnit's own output."""

import re
from collections import Counter
from collections.abc import Sequence

from clawd_runners._explaining import ExplainingReader, first_text
from clawd_runners._shared import lines_from, shield_run, with_marks
from clawd_wrap.api import Failure, Reader, counted, excerpt, hookimpl, on, on_all

_ARGUMENTS = re.compile(r"""( with data set (?:#\d++|".*?")) \(.*| with data \(.*""")
_DURATION = re.compile(r" \[?[\d.]++ ms\]?$")
_FAILING_SECTIONS = ("error", "failure", "PHPUnit error")
_LABEL_LINES = 50
_AFTER_ENTRY = r"--$|FAILURES!|ERRORS!|Tests: \d++, Assertions: |There (?:was|were) \d|Time: [^,\n]++, Memory: "
_CLOSED_LABEL = re.compile(r'"(?: \(|(?: \[[\d.]++ ms\])?$)').search
_HAS_ARGUMENTS = re.compile(r" with data \(").search
_ENTRY = re.compile(r"\d++\) (?:[\w\\]++(?:::|$)|.+\.phpt$)").match
_ENDS_ENTRY = re.compile(_AFTER_ENTRY).match
_ENDS_EVENT = re.compile(r"--- |Time: |(?:OK|FAILURES|ERRORS) \(").match
_ENDS_TESTDOX = re.compile(rf" [✔✘↩∅☢⚠] |{_AFTER_ENTRY}|Summary of |PHPUnit \d").match
_FRAME = re.compile(r"(?:#\d++ )?((?:/|[A-Z]:\\)[^:(\n]++)[:(](\d{1,9})(?:$|\): )")
_THROWN_IN = re.compile(r" in ((?:/|[A-Z]:\\)[^:\s]++)(?::| on line )(\d{1,9})$")
_TEAMCITY_FIELD = re.compile(r" (name|message|details)='((?>(?:[^|']++|\|.)*))")
_BAD_PROVIDER = re.compile(r"The data provider (?:\S++ )?(?:specified )?for ([\w\\]++::\w++) is invalid")


class PHPUnit(ExplainingReader):
    boss = "PHPUNIT"
    also = ("PEST", "ARTISAN")
    start = (r"PHPUnit \d\S*+ (?:by Sebastian|#)", r"ParaTest v?\d")
    wake = (*start, r"Tests: \d+, Assertions: ", r"An error occurred inside PHPUnit", r"--- (?:FAILURE|ERROR): \S+::")
    failure = r"--- (?:FAILURE|ERROR): (?P<name>[\w\\]++::.+)"
    empty = r"No tests executed!"

    def begin(self) -> None:
        self.next_number = 0
        self.subject = self.section_kind = ""
        self.listed = self.showed_progress = self.reached_last = False
        self.fatal_error: list[str] = []

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        is_progress = self.run.started and not self.run.finished and not unfinished_line.strip(".FEWRSIDN")
        return with_marks(super().so_far(unfinished_line), unfinished_line if is_progress else "")

    def read_failure(self, match: re.Match[str]) -> None:
        self.gather(match.string, _ENDS_EVENT, lambda report: self._reported(match["name"], report))

    @on(r"(?P<marks>[.FEWRSIDN]++)(?: ++\d++ / \d++ \( *+(?P<percent>\d++)%\)|$)")
    def progress(self, match: re.Match[str]) -> None:
        self.showed_progress = True
        if match["percent"]:
            self.run.passed_so_far += match["marks"].count(".")
            self.reached_last = match["percent"] == "100"

    @on(r".*+(?<=\(100%\))")
    def progress_after_text(self, match: re.Match[str]) -> None:
        self.reached_last = True

    @on(r"[.FEWRSIDN]*+(?:PHP )?(?:Fatal|Parse) error: ++(?:Uncaught )?(?P<message>.*)")
    def fatal(self, match: re.Match[str]) -> None:
        self.run.crashed |= self.run.started
        self.fatal_error = self.fatal_error or [match["message"]]

    @on(r"An error occurred inside PHPUnit")
    def inner_error(self, match: re.Match[str]) -> None:
        self.run.crashed = True

    @on(r"(?:Message|Location): ++(?P<text>.+)")
    def inner_error_detail(self, match: re.Match[str]) -> None:
        if self.run.crashed and len(self.fatal_error) < 2:
            self.fatal_error.append(match["text"])

    @on(r"  Duration: ")
    def collision_ended(self, match: re.Match[str]) -> None:
        self.fatal_error = []

    @on(r"Time: [^,\n]++, Memory: ")
    def timing(self, match: re.Match[str]) -> None:
        """The tests are over, so any report before this line was printed by one of them."""
        self.run.crashed = self.run.finished = self.run.empty = False
        self.next_number, self.fatal_error = 0, []
        if self.listed:
            self.run.forget_failures()

    @on(r"There (?:was|were) \d++ (?P<kind>[\w ]++):$")
    def section(self, match: re.Match[str]) -> None:
        self.section_kind = match["kind"].removesuffix("s")
        self.next_number = int(self.section_kind in (*_FAILING_SECTIONS, "skipped test", "incomplete test"))

    @on(r"(?P<number>\d{1,9})\) (?P<name>[\w\\]++(?:::.+|$)|.+\.phpt$)")
    def entry(self, match: re.Match[str]) -> None:
        if int(match["number"]) != self.next_number:
            return
        self.next_number += 1
        if self.section_kind not in _FAILING_SECTIONS:
            self.run.skips([_without_arguments(match["name"])])
            return
        self.listed, following = True, f"{self.next_number}) "
        self.gather(
            match.string,
            lambda line: (line.startswith(following) and _ENTRY(line)) or _ENDS_ENTRY(line),
            lambda report: self._reported(match["name"], report),
        )

    def _reported(self, title: str, report: list[str]) -> None:
        title, body = _whole_title(title, report[1:])
        name = _without_arguments(title)
        if provider := _BAD_PROVIDER.match(first_text(body)):
            name, body = provider[1], body[1:]
            self.run.not_reached(f"{name} with data set ")
        test_class, _, method = name.partition("::")
        if not method or any("::setUpBeforeClass()" in line for line in body):
            self.run.not_reached(f"{test_class}::")
        self._fail(name, test_class.rpartition("\\")[2], body, report)

    def _fail(self, name: str, stem: str, body: list[str], report: list[str]) -> None:
        """`stem` is the end of the name of the test's file."""
        message, frames = _placed(first_text(body))
        frames += [(frame[1], int(frame[2])) for frame in map(_FRAME.match, body) if frame]
        self.run.fail(name, *next((frame for frame in frames if frame[0].endswith(f"{stem}.php")), (None, None)))
        self.explain(name, message, frames, report)

    @on(r"##teamcity\[testSuiteStarted name='[^'\n]*+' locationHint='php_qn://[^\n]*?::\\(?P<name>[\w\\]++)")
    def teamcity_suite(self, match: re.Match[str]) -> None:
        self.subject = match["name"]

    @on(r"##teamcity\[testFailed ")
    def teamcity_failure(self, match: re.Match[str]) -> None:
        fields = {key: _unescaped(value) for key, value in _TEAMCITY_FIELD.findall(match.string)}
        name = f"{self.subject}::{fields.get('name', '')}".replace("\n", r"\n")
        body = [line.strip() for key in ("message", "details") for line in fields.get(key, "").splitlines()]
        self._fail(name, self.subject.rpartition("\\")[2], body, [name, *body])

    @on(_BAD_PROVIDER.pattern)
    def provider_warning(self, match: re.Match[str]) -> None:
        self.run.not_reached(match[1])

    @on_all(r"([A-Z][^:\n]*+)$")
    def testdox_headings(self, headings: list[str]) -> None:
        self.subject = headings[-1]

    @on(r" ✘ (?P<title>.+)")
    def testdox_failure(self, match: re.Match[str]) -> None:
        self.gather(match.string, _ENDS_TESTDOX, lambda report: self._described(match["title"], report))

    def _described(self, title: str, report: list[str]) -> None:
        """What is neither behind the margin nor part of the title is the next class's heading."""
        title, rest = _whole_title(_DURATION.sub("", title), report[1:])
        name = f"{self.subject} › {_DURATION.sub('', title).strip()}"
        headings = [line for line in rest if re.fullmatch(r"[A-Z][^:]*+", line)]
        body = [line.lstrip(" │├┐┴╵") for line in rest if line.startswith(" ")]
        self._fail(name, "Test", body, [line for line in report if line not in headings[-1:]])
        self.subject = headings[-1] if headings else self.subject

    @on(r"Summary of (?:non-successful tests|tests with errors)")
    def testdox_recap(self, match: re.Match[str]) -> None:
        self.run.forget_failures()

    @on(r"Tests: \d++, Assertions: \d.*")
    def totals(self, match: re.Match[str]) -> None:
        fields = re.findall(r"(?:^|, )(\w++): (\d{1,12})", match[0])
        self.take(Counter({word.lower().removesuffix("s"): int(number) for word, number in fields}))

    @on(r"(?:OK|FAILURES|ERRORS) \(\d++ tests?, \d++ assertions?.*")
    def short_totals(self, match: re.Match[str]) -> None:
        self.take(Counter({words.removesuffix("s"): number for words, number in counted(match[0]).items()}))

    def take(self, counts: Counter[str]) -> None:
        failed, skipped = counts["error"] + counts["failure"], counts["skipped"] + counts["incomplete"]
        shield_run(self)
        self.run.count(failed, max(counts["test"] - failed - skipped, 0), skipped)
        self.run.stopped = bool(failed) and self.showed_progress and not self.reached_last

    def end(self) -> None:
        """A fatal error, wherever it is, takes the whole suite with it."""
        if self.fatal_error and not self.run.finished and (self.run.crashed or self.argv):
            message, frames = _placed(" in ".join(self.fatal_error))
            self.run.fail_to_load("", message, frames, self.fatal_error)


def _unescaped(value: str) -> str:
    return re.sub(r"\|(.)", lambda escape: {"n": "\n", "r": ""}.get(escape[1], escape[1]), value)


def _placed(message: str) -> tuple[str, list[tuple[str, int]]]:
    """A message without the place at its end, and that place."""
    place = _THROWN_IN.search(message)
    return (message[: place.start()], [(place[1], int(place[2]))]) if place else (message, [])


def _whole_title(title: str, lines: list[str]) -> tuple[str, list[str]]:
    """A title with `\\n` for the breaks in its data set's label, and the lines after it."""
    _, quoted, label = title.partition(' with data set "')
    if quoted and not _CLOSED_LABEL(label):
        closes = _CLOSED_LABEL
    elif re.match(r"[\w\\]++::\w++@", title) and " with data (" not in title:
        closes = _HAS_ARGUMENTS
    else:
        return title, lines
    count = next((at + 1 for at, line in enumerate(lines[:_LABEL_LINES]) if closes(line)), 0)
    return r"\n".join([title, *lines[:count]]), lines[count:]


def _without_arguments(title: str) -> str:
    """A data set's values may change from run to run; its label does not."""
    name, mark, data_set = title.strip().partition(" with data ")
    match = _ARGUMENTS.match(mark + data_set)
    return name + ((match[1] or "") if match else mark + data_set)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [PHPUnit]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss not in (PHPUnit.boss, *PHPUnit.also):
        return None
    subject, _, title = failure.name.partition(" › ")
    if title:
        under_subject = lines_from(lines, f"{re.escape(subject)}$")
        return excerpt(under_subject, rf" ✘ {re.escape(title)}(?: \[?[\d.]+ ms\]?)? *$", r" ?\S")
    if r"\n" in failure.name:
        return failure.cause.report.splitlines() if failure.cause else None
    return excerpt(lines, rf"\d+\) {re.escape(failure.name)}(?: |$)", r"\d+\) [\w\\]+::|--$|FAILURES!|ERRORS!")
