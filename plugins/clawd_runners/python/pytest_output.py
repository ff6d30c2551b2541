"""pytest, with xdist, sugar, rerunfailures and subtests."""

import posixpath
import re
from collections import Counter
from itertools import islice

from clawd_runners._shared import shield_run, with_marks
from clawd_wrap.api import Reader, counted, hookimpl, on, on_all

_WORDS = "passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?"
_TIME = r" in [\d.]+(?:s| seconds)"
_CLOSING = rf"(?P<counts>no tests ran|(?=\d+ (?:{_WORDS})\b)[\w ,]+?){_TIME}"
_MARKS = "[.FEsxXRu,y-]"
_PERCENT = r"\[ *+\d+(?:%|/\d+)\]"
_ALL_DONE = re.compile(r"\[(?:100%|(\d++)/\1)\]")
_RESULTS = "PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS"
_DETAIL_LIMIT = 50_000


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
    )
    crash = r"INTERNALERROR> |ImportError while loading conftest"
    routine = r"[a-z][^ \n:]*+::[^ ]{0,300}+ PASSED"  # `re` runs over one excluded character four times as fast

    watching = False

    def begin(self) -> None:
        self.has_header = self.reporting = self.listing = self.ran_to_end = self.collection_failed = False
        self.depth = 0
        """How many sessions that tests started are open."""
        self.listed = self.unloaded = 0
        self.title = self.file = self.section = ""
        self.titles: list[str] = []
        self.teardowns: set[str] = set()
        """Tests whose teardown failed: they count as passed too."""
        self.failing_files: list[str] = []
        self.lines: dict[tuple[str, str], int] = {}
        self.announced: dict[str, None] = {}
        self.sugar: Counter[str] = Counter()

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

    @on(rf"(?:(?P<file>[^ \n:]++) (?={_MARKS}))?(?P<marks>{_MARKS}++) ++(?P<done>{_PERCENT})")
    def dots(self, match: re.Match[str]) -> None:
        if not match["file"] and (self.run.finished or (self.ran_to_end and self.listed and not self.has_header)):
            self.next_run()
        if self.reporting and not self.has_header:
            self.depth = self.depth or 1
        if self.reporting or self.depth:
            return
        self.run.started = True
        marks, self.file = match["marks"], match["file"] or self.file
        self.run.failed_so_far += marks.count("F") + marks.count("E")
        self.run.passed_so_far += marks.count(".")
        self.ran_to_end = bool(_ALL_DONE.match(match["done"]))
        if len(self.failing_files) < _DETAIL_LIMIT:
            self.failing_files += [self.file] * marks.count("F")

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        match = None if self.reporting else re.match(rf"(?:\S+ )?({_MARKS}+)(?: |$)", unfinished_line)
        return with_marks(super().so_far(unfinished_line), match[1] if match else "")

    @on_all(r"([^ \n:]++::[^ \n]*+(?:|(?: [^ \n]++)+?))(?:| <- \S++) PASSED(?![^ \n]).*+")
    def verbose_passes(self, names: list[str]) -> None:
        if not (self.depth or self.reporting):
            self.run.passes(names)

    def skim(self, lines: int) -> bool:
        no_room_for_names = self.run.passing_room.left <= 0
        if no_room_for_names and not (self.depth or self.reporting):
            self.run.passed_so_far += lines
        return no_room_for_names

    @on(
        r"(?P<name>[^ \n:]++::[^ \n]*+(?! PASSED).*?) (?P<result>FAILED|ERROR|SKIPPED|XFAIL)(?: |$)",
        rf"\[gw\d+\] (?:{_PERCENT} )?(?P<result>{_RESULTS}) (?P<name>.+)",
    )
    def verbose_result(self, match: re.Match[str]) -> None:
        name, result = match["name"].partition(" <- ")[0].rstrip(), match["result"]
        if self.depth or self.reporting:
            return
        if result == "PASSED":
            self.run.passes([name])
        elif result not in ("FAILED", "ERROR"):
            self.run.skips([name])
        elif len(self.announced) < _DETAIL_LIMIT:
            self.announced[name[:1000]] = None
            self.run.failed_so_far += 1

    @on(r"=+ (?P<section>FAILURES|ERRORS|PASSES|short test summary info) =")
    def report_section(self, match: re.Match[str]) -> None:
        self.run.started = self.reporting = True
        self.section = self.section if self.depth else match["section"]
        self.listing = match["section"].startswith("short")
        if self.listing:
            self._forget_list()
            # A closing line before this one was printed by a test.
            self.run.finished, self.run.failed = False, None

    @on(r"[_―]++ (?!_ )(?:ERROR at \w+ of |\[doctest\] )?(?P<title>.{1,1000}) [_―]++$")
    def report_title(self, match: re.Match[str]) -> None:
        self.title = match["title"]
        if " ERROR at teardown of " in match[0] and not self.depth and len(self.teardowns) < _DETAIL_LIMIT:
            self.teardowns.add(self.title)
        if self.section == "FAILURES" and not self.depth and len(self.titles) < _DETAIL_LIMIT:
            self.titles.append(self.title)

    @on(r"(?P<file>[^ \n:]++):(?P<line>\d{1,9}):(?: |$)")
    def traceback_entry(self, match: re.Match[str]) -> None:
        if self.title and len(self.lines) < _DETAIL_LIMIT:
            self.lines.setdefault((self.title, match["file"]), int(match["line"]))

    @on(
        r"(?P<result>FAILED|ERROR|PASSED) (?P<rest>[^\s:]++(?:(?>(?: [^\s:-]++)*)::.*| - .*|$))",
        r"SUB(?P<result>FAIL)(?:ED)?\W(?:.*? )??(?P<rest>[^\s:]++::.*)",
    )
    def listed_result(self, match: re.Match[str]) -> None:
        name = self._node_id(match["rest"])
        if not (self.listing or ("::" in name and not self.reporting)):
            return
        if match["result"] == "PASSED":
            if not self.depth:
                self.run.passes([name])
        elif match["result"] == "ERROR" and "::" not in name:
            self.unloaded += 1
            if not self.depth:
                self.run.fail_to_load(name, match["rest"].partition(" - ")[2])
        else:
            if not self.listed:
                self.run.forget_failures()
            self.listed += 1
            self._fail(name)

    @on(r"!+ (?P<reason>.*(?:Interrupt|stopping after|Exit: ).*)")
    def interrupted(self, match: re.Match[str]) -> None:
        if not self.depth:
            self.run.stopped = True
            self.collection_failed = "during collection" in match["reason"]

    @on(r"=+ xdist: (?:worker \S++ crashed and|maximum crashed workers)")
    def workers_gone(self, match: re.Match[str]) -> None:
        self.run.stopped |= not self.depth

    @on(r"(?:FAIL Required test coverage of|ERROR: Coverage failure: )")
    def coverage_gate(self, match: re.Match[str]) -> None:
        self.run.gated |= not self.depth

    @on(rf"(?P<bar>=+ )?{_CLOSING}")
    def closing_line(self, match: re.Match[str]) -> None:
        if self.has_header and not match["bar"] and not self.run.finished:
            return
        if self.depth:
            self.depth, self.listing = self.depth - 1, False
            self._forget_list()
            return
        self._count(counted(match["counts"]))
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
            self.sugar.update(counted(line))
            self._count(self.sugar)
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

    def end(self) -> None:
        if self.run.finished:
            return
        if self.ran_to_end and not self.has_header and self.listed:
            self.run.count(len(self.run.failures))
        elif not self.listed:
            self._name_unlisted()
        self.run.trusts_exit = self.ran_to_end and self.run.passed_so_far > 0

    def _count(self, counts: Counter[str]) -> None:
        failed = counts["failed"] + counts["error"] + counts["errors"] - self.unloaded
        if self.listed == failed:
            failed = self.run.failed_so_far if failed else 0
        elif not self.listed:
            self._name_unlisted()
            failed -= len(self.teardowns.intersection(self.titles))  # counted as failed and as an error
        self.run.crashed |= bool(self.unloaded)
        ran = counts["passed"] or (None if not failed and counts["xfailed"] + counts["xpassed"] else 0)
        self.run.count(0 if self.collection_failed else max(failed, 0), ran, counts["skipped"])
        self.run.narrowed = bool(counts["deselected"])
        if counts["error"] + counts["errors"] and self.teardowns:
            self.run.tests_run = counts["passed"] + failed - len(self.teardowns.difference(self.titles))

    def _forget_list(self) -> None:
        if self.listed:
            self.run.forget_failures()
        self.listed = self.unloaded = 0

    def _node_id(self, rest: str) -> str:
        """What comes before " - message". Parameters may hold that separator too."""
        name = rest.partition(" - ")[0].rstrip()
        if "[" not in name.partition("::")[2]:
            return name
        candidates = [rest[: match.start() + 1] for match in islice(re.finditer(r"\](?: - | *$)", rest), 10)]
        titled = (candidate for candidate in candidates if report_of(candidate) in self.lines)
        return next(titled, candidates[0] if candidates else name)

    def _name_unlisted(self) -> None:
        """Without the short summary (-rN, -rs), names come from -v lines, or from titles, dots and tracebacks."""
        names = list(self.announced)
        if not names and self.file and len(self.titles) == len(self.failing_files):
            names = list(map(_titled, self.failing_files, self.titles))
        elif not names and not self.file:
            files = dict(reversed(self.lines.keys()))
            names = [_titled(files[title], title) for title in self.titles if title in files]
        self.run.forget_failures()
        for name in names:
            self._fail(name)

    def _fail(self, name: str) -> None:
        self.run.fail(name, name.partition("::")[0], self.lines.get(report_of(name)))


def report_of(name: str) -> tuple[str, str]:
    """The title of a test's report, and its file."""
    file, _, inside = name.partition("::")
    path, bracket, parameters = inside.partition("[")
    return path.replace("::", ".") + bracket + parameters, file


def _titled(file: str, title: str) -> str:
    path, bracket, parameters = title.partition("[")
    return f"{file}::{path.replace('.', '::')}{bracket}{parameters}"


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Pytest]
