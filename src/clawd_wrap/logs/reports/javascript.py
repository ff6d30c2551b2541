"""The JSON of Jest, of Vitest, which copies it, and of Mocha. Jest's lacks the names of projects."""

import re
from typing import ClassVar

from clawd_wrap.logs.reports.json_stream import Entry, JsonFormat
from clawd_wrap.logs.reports.results import Case, Results, State
from clawd_wrap.sdk.tally import FAILING_CHARACTERS, PASSING_CHARACTERS, Room

SEPARATORS = {"JEST": " › ", "VITEST": " > "}
_MOCHA_HOOK = re.compile(r'"(?:before|after) (?:all|each)" hook')


class Jest(JsonFormat):
    sign = re.compile(rb'"(?:num(?:Failed|Total)Test(?:Suite)?s|assertionResults)"\s*+:')
    keys = frozenset(
        {"testResults", "assertionResults", "name", "status", "message", "ancestorTitles", "title", "failureMessages"}
        | {"invocations", "meta", "success", "wasInterrupted", "numFailedTestSuites", "numRuntimeErrorTestSuites"}
        | {"numFailedTests", "numPassedTests", "numPendingTests"}
    )
    entries = ("/testResults", "/testResults/assertionResults")

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        results.boss = "JEST"
        self._tests: list[Case] = []
        """Those of the current file, whose name comes after them."""
        self._rooms = {True: Room(FAILING_CHARACTERS), False: Room(PASSING_CHARACTERS)}
        self._problems_before = 0

    def entry(self, path: str, entry: Entry) -> None:
        if path == "/testResults":
            self._file(entry)
        else:
            self._test(entry)

    def end(self, document: Entry) -> None:
        results = self.results
        if "testResults" not in document and "numFailedTests" not in document:
            return
        results.totals(*map(document.count, ("numFailedTests", "numPassedTests", "numPendingTests")))
        results.run.stopped |= bool(document.flag("wasInterrupted"))
        red_files = document.count("numFailedTestSuites") + document.count("numRuntimeErrorTestSuites")
        if red_files or (document.flag("success") is False and results.cases):
            results.said_red()

    def _test(self, test: Entry) -> None:
        if "meta" in test:
            self.results.boss = "VITEST"
        status = test.text("status")
        state: State = "failed" if status == "failed" else "passed" if status == "passed" else "skipped"
        name = SEPARATORS[self.results.boss].join(filter(None, [*test.texts("ancestorTitles"), test.text("title")]))
        messages = test.texts("failureMessages")
        trace = messages[0] if messages and state == "failed" else ""
        if not self._rooms[state == "failed"].take([name or " "]):
            self.results.add_unnamed(**{state: 1})
            return
        trace = trace if self._rooms[False].take([trace]) else ""
        self._tests.append(Case(name, state, trace=trace, retried=test.count("invocations") > 1 or bool(messages)))

    def _file(self, entry: Entry) -> None:
        results = self.results
        file = results.files.relative(entry.text("name"))
        for case in self._tests:
            results.add(case._replace(name=file + SEPARATORS[results.boss] + case.name, file=file))
        if entry.text("status") == "failed" and results.problems == self._problems_before:
            results.add(Case(file, "unloaded", trace=entry.text("message")))
        self._tests, self._problems_before = [], results.problems


class Mocha(JsonFormat):
    sign = re.compile(rb'"stats"\s*+:\s*+\{[^{}]{0,300}"passes"\s*+:')
    keys = frozenset(
        {"stats", "passes", "pending", "failures", "fullTitle", "file", "err", "stack", "message", "currentRetry"}
    )
    entries = ("/passes", "/pending", "/failures")

    _STATES: ClassVar[dict[str, State]] = {"/passes": "passed", "/pending": "skipped", "/failures": "failed"}

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        results.boss = "MOCHA"

    def entry(self, path: str, entry: Entry) -> None:
        name, error, state = entry.text("fullTitle"), entry.part("err"), self._STATES[path]
        file = self.results.files.relative(entry.text("file")) or None
        trace = error.text("stack") or error.text("message")
        self.results.add(Case(name, state, file, trace=trace, retried=entry.count("currentRetry") > 0))
        self.results.run.stopped |= state == "failed" and bool(_MOCHA_HOOK.search(name))

    def end(self, document: Entry) -> None:
        if "stats" in document:
            self.results.totals(*map(document.part("stats").count, ("failures", "passes", "pending")))
