"""Automake's test harness, behind `make check`."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from clawd_runners._c_errors import explained
from clawd_runners._explaining import ExplainingReader, Explanation
from clawd_runners._selecting import decided, other_filters, values
from clawd_wrap.api import Failure, Reader, Selection, excerpt, hookimpl, on

_KEPT = 100_000
_AFTER_LOG = re.compile(r"[A-Z]++ \S++ \(exit status: \d++\)$|={76}$")


class Folder:
    """One makefile's tests. Their names are kept back until a summary shows that they are automake's."""

    def __init__(self) -> None:
        self.results: list[tuple[str, str]] = []
        self.logs: dict[str, Explanation] = {}
        self.echoed_at: int | None = None
        self.rows: Counter[str] = Counter()
        self.path: str | None = None
        """From the top folder; printed only if a test failed."""
        self.entered = ""
        self.summarising = False


class Automake(ExplainingReader):
    boss = "MAKE"
    wake = (r"(?:PASS|FAIL|XFAIL|XPASS|SKIP|ERROR): \S", r"(?:gmake|make) +check-TESTS", r"Testsuite summary for ")

    def begin(self) -> None:
        self.folders: list[Folder] = []
        self.folder = Folder()
        self.entered = ""
        self.gave_up = self.kept_going = False

    @on(r"g?make\[\d+\]: Entering directory [`'](?P<path>.*)'$")
    def folder_entered(self, match: re.Match[str]) -> None:
        self.entered = match["path"]

    @on(r"(?P<result>PASS|FAIL|XFAIL|XPASS|SKIP|ERROR): (?P<name>\S.{0,999})")
    def test_ended(self, match: re.Match[str]) -> None:
        if self.folder.summarising:
            self.folder = Folder()
        if self.folder.path is None and len(self.folder.results) < _KEPT:
            self.folder.results.append((match["result"], match["name"]))
        elif len(self.folder.logs) < _KEPT:
            self.gather(match.string, _AFTER_LOG.match, partial(self.keep_log, match["name"]))

    def keep_log(self, test: str, log: list[str]) -> None:
        self.folder.logs.setdefault(test, self.held(explained(log)))

    # With VERBOSE=1 the log is echoed before the summary, and repeats the results among the tests' output.
    @on(r"(?:See|   \S.*:) (?P<log>\S*test-suite\.log)")
    def log_named(self, match: re.Match[str]) -> None:
        self.folder.path = posixpath.dirname(match["log"])
        self.folder.echoed_at = self.position

    @on(r"Testsuite summary for ")
    def summary_started(self, match: re.Match[str]) -> None:
        if self.folder.summarising:
            self.folder = Folder()
        if self.folder.echoed_at is not None:
            self.shield(self.folder.echoed_at)
        self.folder.summarising, self.folder.entered, self.run.started = True, self.entered, True
        if len(self.folders) < _KEPT:
            self.folders.append(self.folder)

    @on(r"# (?P<row>PASS|FAIL|XFAIL|XPASS|SKIP|ERROR): ++(?P<number>\d{1,12})$")
    def row(self, match: re.Match[str]) -> None:
        self.folder.rows[match["row"]] = int(match["number"])

    @on(r"g?make(?:\[\d+\])?: (?:\*\*\* \[[^\]\n]*check-recursive\]|(?P<kept_going>Target .* not remade))")
    def make_failed(self, match: re.Match[str]) -> None:
        self.gave_up = True
        self.kept_going |= bool(match["kept_going"])

    def end(self) -> None:
        red = next((folder for folder in self.folders if folder.path and folder.entered), None)
        top = red and red.entered.removesuffix(f"/{red.path}")
        for folder in self.folders:
            if folder.path is None and top and folder.entered:
                folder.path = posixpath.relpath(folder.entered, top)
            self._settle(folder)
        self.run.stopped = self.gave_up and not self.kept_going

    def _settle(self, folder: Folder) -> None:
        run, rows = self.run, folder.rows
        run.add(rows["FAIL"] + rows["XPASS"] + rows["ERROR"], rows["PASS"], rows["SKIP"])
        if folder.path is None:
            return
        run.finished_units.add(folder.path)
        for result, test in folder.results:
            name = test if folder.path in ("", ".") else f"{folder.path}/{test}"
            if result in ("PASS", "XFAIL"):
                run.passes([name])
            elif result == "SKIP":
                run.skips([name])
            else:
                run.fail(name, unit=folder.path)
                # A declared extension is left out of the log's heading.
                if log := folder.logs.get(test) or folder.logs.get(posixpath.splitext(test)[0]):
                    run.explain(name, *log)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Automake]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != Automake.boss:
        return None
    listed = [] if other_filters(selection, "TESTS") else " ".join(values(selection, "TESTS")).split()
    return decided(failures, lambda failure: True if failure.unit is not None and failure.name in listed else None)


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    """The test's section of its folder's log, which is echoed under VERBOSE=1."""
    if boss != Automake.boss or failure.unit is None:
        return None
    log, test = posixpath.join(failure.unit, "test-suite.log"), failure.name.removeprefix(f"{failure.unit}/")
    echoed = excerpt(lines, rf"   \S.*: {re.escape(log)}$", r"={76}$") or []
    titles = [at for at, (line, under) in enumerate(pairwise(echoed)) if line and under == "=" * len(line)]
    spellings = (test, posixpath.splitext(test)[0])  # a declared extension is left out
    sections = (echoed[start:end] for start, end in pairwise([*titles, len(echoed)]))
    return next((section for section in sections if section[0].partition(": ")[2] in spellings), None)
