"""pytest, with xdist, sugar, rerunfailures, subtests, live logs and coverage."""

import posixpath
import re
from collections.abc import Callable
from functools import partial

from clawd_runners._shared import ReportLines, shield_run, with_marks
from clawd_runners.python.pytest_reports import Report, without_subtest
from clawd_runners.python.pytest_results import Result, Results
from clawd_runners.python.tracebacks import Traceback, native
from clawd_wrap.api import Reader, counted, hookimpl, on, on_all

_WORDS = "passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?"
_TIME = r" in [\d.]+(?:s| seconds)"
_CLOSING = rf"(?P<counts>no tests ran|(?=\d+ (?:{_WORDS})\b)[\w ,]+?){_TIME}"
_MARKS = "[.FEsxXRu,y-]"
_PERCENT = r"\[ *+\d+(?:%|/\d+)\]"
_ALL_DONE = re.compile(r"\[(?:100%|(\d++)/\1)\]")
_NOT_PASSED = "FAILED|ERROR|SKIPPED|XFAIL|RERUN|SUBFAIL(?:ED)?"
# Parameters may hold spaces, and words such as PASSED.
_NAME = r"[^ \n:]++::[^ \n\[]*+(?:\[[^ \n]*+(?<=\])||\[.*\]| [^\n\[]*?)"
_FATAL = r"Fatal Python error: |(?<!\+)\+{5}+\+*+ Timeout \+"
SUGAR_PROGRESS = r" \S.*\d% [█▏▎▍▌▋▊▉ ]++$|Results \([\d.]++s"
# In old versions, a title that fills the line has no rule around it.
_BARE_TITLE = r" (?=.{75})(?:ERROR at (?P<phase>\w++) of )?(?P<title>[Tt]est[\w.]*+(?:\[.*\])?)(?: _?)?$"
_REPORT_END = re.compile(
    rf"[_―]++ (?!_ ).* [_―]++$|=+ \w.* =+$|-+ \w.* -+$|!!!|\d+ (?:{_WORDS})\b.*{_TIME}|{SUGAR_PROGRESS}"
    rf"|collected \d|[^ \n]*+ {_MARKS}*+ *+{_PERCENT}|(?:FAILED|ERROR) [^\s:]++::|INTERNALERROR> |Test session starts"
    rf"|{_BARE_TITLE}"
)


class Pytest(Reader):
    boss = "PYTEST"
    wake = (
        r"==*+ (?:test session starts|FAILURES|ERRORS|short test summary info) =",
        rf"==*+ (?:\d+ (?:{_WORDS})|no tests ran)",
        rf"\d+ (?:{_WORDS})(?>(?:, \d+ [a-z]+(?: passed)?)*){_TIME}",
        rf"[.FEsxXu]{_MARKS}*+ ++{_PERCENT}",
        r"Test session starts \(",
        r"no tests ran in ",
        r"FAILED [^\s:]++::",
        r"ImportError while loading conftest ",
        r"Fatal Python error: ",
        r"[.FEsx][.FEsx]*Fatal Python error: ",
    )
    crash = r"INTERNALERROR> "
    # `re` runs over one excluded character four times as fast as over a set.
    routine = r"[a-z][^ \n:]*+::[^ ]{0,300}+ PASSED(?! [^ \[\d]|[^ \n])"

    watching = False

    def begin(self) -> None:
        self.results = Results()
        self.has_header = self.reporting = self.listing = self.ran_to_end = self.collection_failed = False
        self.has_coverage = False
        self.depth = 0
        """How many sessions that tests started are open."""
        self.distributed = 0
        """How many tests xdist set out to run."""
        self.file = self.section = self.running = ""
        self.last_words = ReportLines()
        """What the interpreter printed as it died."""

    @on(r"=+ test session starts =", r"Test session starts \(")
    def session(self, match: re.Match[str]) -> None:
        if self.run.finished or self.run.crashed:
            self.next_run()
        if self.run.started:
            self.depth += 1
        else:
            self.run.started = self.has_header = True

    @on(r"testpaths: (?P<paths>.+)")
    def configured_paths(self, match: re.Match[str]) -> None:
        paths = [posixpath.normpath(path) for path in match["paths"].split(", ")]
        if not self.depth and not any(re.search(r"[*?\[]|^\.$", path) for path in paths):
            self.run.roots = tuple(paths)

    @on(r"\d+ workers? \[(?P<tests>\d{1,12}) items?\]", r"gw0 \[(?P<tests>\d{1,12})\]")
    def workers(self, match: re.Match[str]) -> None:
        if not (self.depth or self.reporting):
            self.distributed = int(match["tests"])

    @on(rf"(?:(?P<file>[^ \n:]++) (?={_MARKS}))?(?P<marks>{_MARKS}++) ++(?P<done>{_PERCENT})")
    def dots(self, match: re.Match[str]) -> None:
        was_quiet_and_whole = self.ran_to_end and self.results.listed and not self.has_header
        if not match["file"] and (self.run.finished or was_quiet_and_whole):
            self.next_run()
        if self.reporting and not self.has_header:
            self.depth = self.depth or 1
        if not (self.reporting or self.depth):
            self.run.started, self.ran_to_end = True, bool(_ALL_DONE.match(match["done"]))
            self.marks(match)

    @on(rf"(?P<file>[^ \n:]++)(?<=\.py) (?P<marks>{_MARKS}++)$")
    def marks(self, match: re.Match[str]) -> None:
        """There is no percentage with -s, or in the classic style."""
        if not (self.reporting or self.depth):
            counts = self.run.failed_so_far, self.run.passed_so_far
            self.run.failed_so_far, self.run.passed_so_far = with_marks(counts, match["marks"])
            self.file = match["file"] or self.file
            self.results.mark(self.file, match["marks"])

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        match = None if self.reporting else re.match(rf"(?:\S+ )?({_MARKS}+)(?: |$)", unfinished_line)
        return with_marks(super().so_far(unfinished_line), match[1] if match else "")

    @on_all(rf"({_NAME})(?:| <- \S++) PASSED(?![^ \n]).*+")
    def verbose_passes(self, names: list[str]) -> None:
        if not (self.depth or self.reporting):
            self.running = ""
            self.run.passes(self.results.steady.of_all(names))

    def skim(self, lines: int) -> bool:
        no_room_for_names = self.run.passing_room.left <= 0
        if no_room_for_names and not (self.depth or self.reporting):
            self.run.passed_so_far += lines
        return no_room_for_names

    @on(
        rf"(?P<name>{_NAME})(?:| <- \S++) (?P<result>{_NOT_PASSED})(?![^ \n(\[])",
        rf"\[gw\d+\] (?:{_PERCENT} )?(?P<result>PASSED|{_NOT_PASSED})(?:[(\[].*?)? (?P<name>[^ \n:]++::.+)",
        r"(?P<result>RERUN) (?P<name>[^ \n:]++::.+)",
    )
    def verbose_result(self, match: re.Match[str]) -> None:
        self._result(match["name"].partition(" <- ")[0].rstrip(), match["result"])

    @on(r"(?P<name>[^ \n:]++::(?!.* PASSED)\w[\w:]*+(?:\[.*?\])?)(?: (?P<printed>.*)|$)")
    def verbose_start(self, match: re.Match[str]) -> None:
        """Live logs, and with -s whatever the test prints, come between its name and its result."""
        self.running = "" if self.depth or self.reporting else match["name"]
        if result := re.search(r"(?:PASSED|FAILED)$", match["printed"] or ""):
            self._result(self.running, result[0])
        elif fatal := re.search(_FATAL, match["printed"] or ""):
            self._start_last_words(fatal.string[fatal.start() :])

    @on(rf"(?P<result>PASSED|{_NOT_PASSED})(?: \(.*\))? *+(?:{_PERCENT})?$")
    def delayed_result(self, match: re.Match[str]) -> None:
        self._result(self.running, match["result"])

    def _result(self, name: str, result: str) -> None:
        self.running = ""
        if self.depth or not name:
            return
        if result == "RERUN":
            self.results.retry(name)
        elif self.reporting:
            return
        elif result == "PASSED":
            self.run.passes([self.results.steady.of(name)])
        elif result in ("SKIPPED", "XFAIL"):
            self.run.skips([self.results.steady.of(name)])
        else:
            self.results.steady.of(name)  # numbered in the order of running, as passes are
            self.results.announce(name)
            self.run.failed_so_far += 1

    @on(rf"(?=[^ ])(?:[^ \n:]++ )?{_MARKS}*?(?P<words>(?:{_FATAL}).*)")
    def fatal(self, match: re.Match[str]) -> None:
        self._start_last_words(match["words"])

    def _start_last_words(self, line: str) -> None:
        self.last_words = ReportLines()
        self.last_words.add(line)
        self.follow(self._last_word)

    def _last_word(self, line: str) -> bool:
        is_part = not line or line.startswith(("  ", "Current thread ", "Thread 0x", "~~~"))
        if is_part:
            self.last_words.add(line)
            self.run.started |= "/_pytest/" in line
        return is_part

    @on(r"ImportError while loading conftest ")
    def broken_conftest(self, match: re.Match[str]) -> None:
        if not (self.depth or self.reporting):
            self.run.crashed = True
            self.results.listed_files[""] = match.string
            self._follow_report(self.results.reports.open("", "collecting"))

    @on(r"=+ (?P<section>FAILURES|ERRORS|PASSES|XFAILURES|XPASSES|short test summary info) =")
    def report_section(self, match: re.Match[str]) -> None:
        self.run.started = self.reporting = True
        self.section = self.section if self.depth else match["section"]
        self.listing = match["section"].startswith("short")
        if self.listing:
            self.results.forget_list()
            # A closing line before this one was printed by a test.
            self.run.finished, self.run.failed = False, None

    @on(
        r"[_―]++ (?!_ )(?:ERROR (?:at )?(?P<phase>\w+)(?: of)? |\[doctest\] )?(?P<title>.{1,1000}) [_―]++$", _BARE_TITLE
    )
    def report_title(self, match: re.Match[str]) -> None:
        title, phase = match["title"], match["phase"] or "call"
        if title.startswith("coverage: "):
            self.has_coverage = True
        elif title == "summary" and self.run.finished:
            return  # tox 3 draws its own heading like a report's
        elif not self.depth and (self.section in ("FAILURES", "ERRORS") or not self.reporting):
            self._follow_report(self.results.reports.open(title, phase))

    def _follow_report(self, report: Report | None) -> None:
        if report:
            self.follow(partial(self._report_line, report.lines.add))

    def _report_line(self, add: Callable[[str], None], line: str) -> bool:
        if _REPORT_END.match(line):
            self.results.reports.close()
            return False
        add(line)
        return True

    @on(r"(?P<file>(?:[A-Z]:)?[^ \n:]++):(?P<line>\d{1,9}): (?P<message>.+)")
    def one_line_report(self, match: re.Match[str]) -> None:
        if self.section == "FAILURES" and not self.depth:
            self.results.reports.add_one_line(match["file"], int(match["line"]), match["message"])

    @on(
        r"(?P<result>FAILED|ERROR|PASSED) (?P<rest>[^\s:]++(?:(?>(?: [^\s:-]++)*)::.*| - .*|$))",
        r"SUB(?P<result>FAIL)(?:ED)?\W(?:.*? )??(?P<rest>[^\s:]++::.*)",
    )
    def listed_result(self, match: re.Match[str]) -> None:
        results = self.results
        if not (self.listing or ("::" in results.node_id(match["rest"]) and not self.reporting)):
            return
        if match["result"] != "PASSED":
            results.add_listed(match["rest"], is_error=match["result"] == "ERROR")
        elif not self.depth:
            self.run.passes([results.steady.of(results.node_id(match["rest"]))])

    @on(r"!+ (?P<reason>.*)", r"=+ xdist: (?P<reason>worker \S++ crashed and|maximum crashed workers)")
    def interrupted(self, match: re.Match[str]) -> None:
        is_known = re.search(r"Interrupt|stopping after|Exit: |session-timeout|crashed", match["reason"])
        if (is_known or self.listing) and not self.depth:
            self.run.stopped = True
            self.collection_failed = "during collection" in match["reason"]

    @on(r"-+ coverage: platform ")
    def coverage(self, match: re.Match[str]) -> None:
        self.has_coverage = True

    @on(r"FAIL Required test coverage of ", r"Tests pass, but maximum allowed warnings", r"\d.* snapshots? unused\.")
    def gate(self, match: re.Match[str]) -> None:
        if not self.depth:
            self.run.gated_if_red = True
            self.run.gated |= self.has_coverage and match[0].startswith("FAIL")

    @on(rf"(?P<bar>=+ )?{_CLOSING}")
    def closing_line(self, match: re.Match[str]) -> None:
        if self.has_header and not match["bar"] and not self.run.finished:
            return
        if self.depth:
            self.depth, self.listing = self.depth - 1, False
            self.results.forget_list()
            return
        self.results.counts = counted(match["counts"])
        self._finish()
        shield_run(self)
        if self.watching:
            self.next_round()

    @on(r"(?:=+ )?(?:no|[\d/]+) tests? collected\b")
    def only_collected(self, match: re.Match[str]) -> None:
        self.run.empty = not self.depth

    @on(r"Results \([\d.]+s\b.*\):")
    def sugar_results(self, match: re.Match[str]) -> None:
        self.follow(self._sugar_count)

    def _sugar_count(self, line: str) -> bool:
        if re.fullmatch(r" +\d+ [a-z]+", line):
            self.results.counts.update(counted(line))
            self._finish()
        return line.startswith(" ")

    @on(r"#+ waiting for changes #")
    def loop_on_fail(self, match: re.Match[str]) -> None:
        self.next_round()
        self.run.partial = True

    @on(r"\[[^\]\n]*+\] Running: py\.?test|\[ptw\] |pytest-watcher version")
    def watcher(self, match: re.Match[str]) -> None:
        self.watching = True
        if self.run.finished:
            self.next_round()

    def _finish(self) -> None:
        """The counts as printed. `end` puts them right, since only then is it known that no test printed them."""
        counts = self.results.counts
        self.run.count(counts["failed"] + self.results.errors, counts["passed"], counts["skipped"])

    def end(self) -> None:
        run, results = self.run, self.results
        results.reports.close()
        unloaded, failures = results.unloaded(), results.failures()
        if run.finished and not results.counts["failed"] + results.errors:
            failures = []
        for name, message, report in unloaded:
            run.fail_to_load("" if name == "test session" else name, *_cause(message, report))
        self._name(failures)
        if run.finished:
            self._count(failures, len(unloaded))
        elif self.ran_to_end and not self.has_header and results.listed:
            run.count(run.failed_so_far)
        else:
            self._name_the_dead()
            run.trusts_exit = self.ran_to_end and run.passed_so_far > 0

    def _name(self, failures: list[Result]) -> None:
        self.run.forget_failures()
        for result in failures:
            if result.name:
                name, file = self.results.steady.of(result.name), result.name.partition("::")[0]
                if name not in self.run.failures:
                    self.run.fail(name, file, result.report.line_in(file) if result.report else None)
                if result.message or result.report:
                    self.run.explain(name, *_cause(result.message, result.report))

    def _name_the_dead(self) -> None:
        """Only -v says in full which test was running."""
        lines = self.last_words.drain()
        self.run.stopped |= bool(lines) and self.run.started
        if lines and self.running:
            name = self.results.steady.of(self.running)
            frames = native("\n".join(line for line in lines if line.startswith(" "))).frames
            if lines[0].startswith("Fatal"):  # faulthandler prints the innermost first.
                frames.reverse()
            self.run.fail(name, self.running.partition("::")[0])
            self.run.explain(name, lines[0].strip("+ "), frames, lines)

    def _count(self, failures: list[Result], unloaded: int) -> None:
        run, results, counts = self.run, self.results, self.results.counts
        failed = counts["failed"] + max(results.errors - unloaded, 0)
        if len(failures) == failed:  # Subtests and a teardown are counted beside their test.
            nameless = {without_subtest(report.title) for name, _, report in failures if report and not name}
            failed = run.failed_so_far + len(nameless)
        ran = counts["passed"] or (None if not failed and counts["xfailed"] + counts["xpassed"] else 0)
        run.count(0 if self.collection_failed else failed, ran, counts["skipped"])
        run.narrowed = bool(counts["deselected"])
        run.stopped |= results.counted < self.distributed
        phases = [(report.phase, report.title) for report in results.reports.of_tests]
        teardowns = {title for phase, title in phases if phase == "teardown"}
        if results.errors and teardowns:  # Their tests count as passed too.
            run.tests_run = counts["passed"] + failed - len(teardowns - {t for phase, t in phases if phase == "call"})
        if len(run.failures) >= failed and not run.stopped:
            for name in results.retried:
                run.passed_on_retry(results.steady.of(name))


def _cause(message: str, report: Report | None) -> tuple[str, list[tuple[str, int]], list[str]]:
    traceback = report.traceback if report else Traceback()
    return traceback.message or message, traceback.frames, [report.text] if report else []


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Pytest]
