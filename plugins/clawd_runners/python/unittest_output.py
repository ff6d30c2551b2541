"""What unittest prints, as do Django, nose and nose2."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._shared import ReportLines, with_marks
from clawd_runners._volatile_names import SteadyNames
from clawd_runners.python.tracebacks import Traceback, native
from clawd_runners.python.unittest_names import FIXTURE, Title, parsed
from clawd_wrap.api import Failure, Reader, excerpt, hookimpl, on, on_all, untwinned

_TEST = r"[\w.]++ \([\w.<>]++\)"
_KIND = "(?:FAIL|ERROR|UNEXPECTED SUCCESS): "
_RESULT = r"ok|FAIL|ERROR|skipped .*|expected failure|unexpected success"
_RULE = "=" * 70
_RAN = r"Ran (?P<ran>\d{1,12}) tests? in [\d.]+s$"
_REPORT_END = re.compile(rf"{_RULE}$|{_RAN}")
_NOT_LOADED = ("unittest.loader._FailedTest", "unittest.loader.ModuleImportFailure", "nose2.loader.")


class Unittest(Reader):
    boss = "UNITTEST"
    also = ("NOSE", "NOSE2", "DJANGO")
    wake = (
        r"Ran \d+ tests? in [\d.]+s$",
        rf"{_KIND}{_TEST}",
        rf"{_RULE}$",
        r"test\w*+ \([\w.]++\)(?: \.\.\. |$)",
    )

    def begin(self) -> None:
        self.ran: int | None = None
        self.found = self.marks = self.reports = self.unloaded = self.namesakes = 0
        self.has_rules = self.set_up_failed = False
        self.running = ""
        self.failing_tests: set[str] = set()
        self.steady = SteadyNames()
        self.title = ""
        self.lines = ReportLines()

    @on(r"Found (?P<tests>\d{1,12}) test\(s\)\.$")
    def announced(self, match: re.Match[str]) -> None:
        self._open_run()
        self.found = int(match["tests"])

    @on_all(r"(\w++)(?: \(|(?=\.))([\w.]++)\)? \.\.\. ok$")
    def verbose_passes(self, tests: list[tuple[str, str]]) -> None:
        self._open_run()
        self.run.passes([_full_name(method, owner) for method, owner in tests])

    @on(
        rf"(?P<title>{_TEST}) \.\.\. (?!ok$)(?P<result>.*)",
        r"(?P<title>test\w*+(?! \([\w.]++\) \.|[\w.]*+ \.).*) \.\.\. (?P<result>ok$|skipped |SKIP\b)",
        r"(?P<title>\w++\.[\w.]++\(.*) \.\.\. (?P<result>ok$|SKIP\b)",
    )
    def verbose_result(self, match: re.Match[str]) -> None:
        self._open_run()
        self.running = parsed(match["title"]).test
        self._result(match["result"])

    @on(rf"{_TEST}$")
    def documented_test(self, match: re.Match[str]) -> None:
        """The result follows the first line of the docstring."""
        self._open_run()
        self.running = parsed(match[0]).test
        self.follow(self._documented_result)

    def _documented_result(self, line: str) -> bool:
        self._result(line.rpartition(" ... ")[2])
        return False

    @on(r"(?:ok|FAIL|ERROR|expected failure)$")
    def delayed_result(self, match: re.Match[str]) -> None:
        """What a test prints comes between its name and its result."""
        self._result(match[0])

    def _result(self, result: str) -> None:
        if not (self.running and re.fullmatch(rf"{_RESULT}|SKIP\b.*", result)):
            return
        name, self.running = self.steady.of(self.running), ""
        if result == "ok":
            self.run.passes([name])
        elif result.startswith(("skipped ", "SKIP")):
            self.run.skips([name])
        elif result in ("FAIL", "ERROR"):
            self.run.failed_so_far += 1

    @on(r"[.FEsxuSK]++$")
    def dots(self, match: re.Match[str]) -> None:
        self._open_run()
        self.marks += len(match[0])

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        is_progress = not unfinished_line.strip(".FEsxuSK")
        return with_marks(super().so_far(unfinished_line), unfinished_line if is_progress else "")

    @on(rf"{_RULE}$")
    def rule(self, match: re.Match[str]) -> None:
        self.follow(self._title_under_rule)

    def _title_under_rule(self, line: str) -> bool:
        if not (kind := re.match(_KIND, line)):
            return False
        self._open_run()
        if not self.has_rules:  # Any title before this one was printed by a test.
            self.has_rules, self.reports, self.namesakes = True, 0, 0
            self.failing_tests.clear()
        self.title = line[kind.end() :].rstrip()
        self.follow(self._report_line)
        return True

    def _report_line(self, line: str) -> bool:
        if _REPORT_END.match(line):
            self._close_report()
            return False
        self.lines.add(line)
        return True

    @on(rf"{_KIND}(?P<title>{_TEST}(?: [(\[].*)?)")
    def bare_title(self, match: re.Match[str]) -> None:
        """All that is left of a report when the output was filtered."""
        self._open_run()
        if not self.has_rules:
            self.title = match["title"]
            self._close_report()

    def _close_report(self) -> None:
        heading, self.title, lines = self.title, "", self.lines.drain()
        if not self.reports:
            self.run.forget_failures()
        self.reports += 1
        text = "\n".join(lines)
        traceback = native(text.partition("-" * 70)[2].removesuffix("-" * 70))
        # nose2 numbers the cases of a method, and gives its class on the next line.
        case = re.fullmatch(r"\w++:\d++", heading) and lines and re.search(r" \(([\w.]++:\d++)$", lines[0])
        title, report = parsed(case[1] if case else heading), [heading, text.removesuffix("-" * 70)]
        if title.owner.startswith(_NOT_LOADED) or heading.startswith("Failure: "):
            self.unloaded += 1
            self._fail_to_load(title.method if title.owner else "", traceback, report)
        else:
            self._fail(title, traceback, report)

    def _fail_to_load(self, module: str, traceback: Traceback, report: list[str]) -> None:
        loaded = [entry.file for entry in traceback.entries if entry.function in ("<module>", "")]
        path = module.replace(".", "/")
        own = [file for file in loaded if file.endswith((f"{path}.py", f"{path}/__init__.py"))]
        if own or traceback.entries or not traceback.message:
            name = own[0] if own else path and f"{path}.py"
            self.run.fail_to_load(name, traceback.message, traceback.frames, report)
        else:  # The command named a test that does not exist.
            self.run.crashed = True

    def _fail(self, title: Title, traceback: Traceback, report: list[str]) -> None:
        run, test = self.run, self.steady.of(title.test)
        name = self.steady.of(title.test + title.subtest)
        # Two subtests can have the same parameters; a method that is reported twice failed in its tearDown too.
        if name in run.failures and (title.subtest or not (title.owner and title.method.isidentifier())):
            self.namesakes += 1
        own = [entry for entry in traceback.entries if entry.function == re.split(r"[:(]", title.method)[0]]
        own = own or [entry for entry in traceback.entries if entry.function.startswith("test")]
        run.fail(name, own[0].file if own else None, own[0].line if own else None)
        run.explain(name, traceback.message, traceback.frames, report)
        if FIXTURE.search(test) or title.method == "_ErrorHolder":
            self._fixture_failed(title)
            return
        if not title.subtest:
            run.not_reached(f"{test} ")
        self.failing_tests.update(run.passing_room.take([name if not title.subtest else test]))

    def _fixture_failed(self, title: Title) -> None:
        if title.method.startswith("tearDown"):
            return
        self.set_up_failed = True
        if title.owner:
            self.run.not_reached(f"{title.owner}.")
        else:  # nose2 does not say whose it was.
            self.run.stopped = True

    @on(r"Traceback \(most recent call last\):$")
    def uncaught(self, match: re.Match[str]) -> None:
        """A module that the command names is imported before any test runs, and so are Django's apps."""
        if self.argv and not (self.runs or self.marks or self.reports or self.running or self.run.passed_so_far):
            self.lines.drain()
            self.follow(partial(_until_message, self.lines))

    @on(_RAN)
    def ran_line(self, match: re.Match[str]) -> None:
        self._open_run()
        self.ran, self.running = int(match["ran"]), ""
        # One command makes one run; and a run with fewer dots than tests began before the one that it encloses.
        if self.runs and (self.argv or 0 < self.marks < self.ran):
            self.runs.pop()

    @on(r"(?:OK|FAILED|NO TESTS RAN)(?: \((?P<counts>[\w =,]++)\))?$")
    def verdict_line(self, match: re.Match[str]) -> None:
        if self.ran is None or self.run.finished:
            return
        fields = re.findall(r"(?:^|, )([a-zA-Z ]+)=(\d{1,12})", match["counts"] or "")
        counts = {word: int(number) for word, number in fields}
        failed = sum(counts.get(word, 0) for word in ("failures", "errors", "unexpected successes"))
        failing_tests, skipped = failed, counts.get("skipped", 0) + counts.get("SKIP", 0)
        if self.reports == failed:
            failed = self.run.failed_so_far + self.namesakes if failed else 0
            failing_tests = len(self.failing_tests) + self.unloaded
        self.run.count(failed, max(self.ran - failing_tests - skipped, 0), skipped)
        self.run.tests_run = max(self.ran - skipped - counts.get("expected failures", 0), 0)
        # A class that is skipped or cannot be set up runs fewer tests too.
        self.run.stopped |= bool(failed) and self.ran < self.found and not (skipped or self.set_up_failed)
        self.run.crashed |= match[0].startswith("FAILED") and not failed
        self.follow(self._after_verdict)

    def _after_verdict(self, line: str) -> bool:
        if re.fullmatch(_RESULT, line):
            self.discard_run()
        return False

    def end(self) -> None:
        if self.title:
            self._close_report()
        elif self.ran is None and (lines := self.lines.drain()):
            traceback = native("\n".join(lines))
            files = [entry.file for entry in traceback.entries]
            if any(file.endswith("/loader.py") or "importlib" in file for file in files):
                self.run.fail_to_load("", traceback.message, traceback.frames, lines)

    def _open_run(self) -> None:
        if self.run.finished:
            self.next_run()


def _until_message(lines: ReportLines, line: str) -> bool:
    lines.add(line)
    return line.startswith(" ")


def _full_name(method: str, owner: str) -> str:
    """Before Python 3.11 the brackets hold only the class; a function of nose has no brackets."""
    if owner.startswith("."):
        return method + owner
    return owner if owner.endswith(f".{method}") else f"{owner}.{method}"


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Unittest]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss not in (Unittest.boss, *Unittest.also):
        return None
    name, nth = untwinned(failure.name)
    headings = (re.match(rf"{_KIND}(.+)", line) for line in lines)
    heading = next((one for one in headings if one and _is_title_of(name, one[1])), None)
    if not heading:
        return None
    found = excerpt(lines, rf"{_KIND}{re.escape(heading[1])}$", _REPORT_END.pattern, nth=nth)
    return found[:-2] if found and found[-2:] == ["", "-" * 70] else found


def _is_title_of(name: str, heading: str) -> bool:
    title = parsed(heading)
    return name == title.test + title.subtest or (":" in heading and name.endswith(f".{heading}"))
