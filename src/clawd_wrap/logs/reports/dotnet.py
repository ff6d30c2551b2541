"""The XML reports of .NET: TRX, NUnit 2 and 3, and xUnit.net. Tests are named as `dotnet test` prints them."""

import re
from typing import ClassVar, NamedTuple

from clawd_wrap.logs.reports.limits import clipped
from clawd_wrap.logs.reports.results import Case, Results, State
from clawd_wrap.logs.reports.traces import frames_in
from clawd_wrap.logs.reports.xml_stream import Attributes, number

_TEXTS = {"message": "message", "Message": "message", "stack-trace": "trace", "StackTrace": "trace"}


class _Element(NamedTuple):
    attributes: Attributes
    cases_before: int
    problems_before: int
    texts: dict[str, str]


class _Report:
    """Elements for cases, with a message and a trace somewhere inside, in elements for groups."""

    cases: ClassVar[tuple[str, ...]]
    groups: ClassVar[tuple[str, ...]]

    def __init__(self, results: Results) -> None:
        self.results = results
        self._open: list[_Element] = []
        self._reading = ""
        results.boss = "DOTNET"

    def case(self, attributes: Attributes) -> Case:
        raise NotImplementedError

    def group(self, tag: str, element: _Element) -> None:
        """A group has ended."""
        raise NotImplementedError

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in self.cases or tag in self.groups:
            self._open.append(_Element(attributes, self.results.cases, self.results.problems, {}))
        elif self._open and tag == "failure":
            self._open[-1].texts[tag] = ""
        elif self._open and (kind := _TEXTS.get(tag)) and kind not in self._open[-1].texts:
            self._open[-1].texts[kind], self._reading = "", kind

    def text(self, text: str) -> None:
        if self._reading:
            texts = self._open[-1].texts
            texts[self._reading] = clipped(texts.get(self._reading, "") + text)

    def end(self, tag: str) -> None:
        self._reading = ""
        if tag in self.cases:
            self._enter(self._open.pop())
        elif tag in self.groups:
            self.group(tag, self._open.pop())

    def broken(self, name: str, element: _Element) -> None:
        """Something failed that is no test: an assembly that did not load, or a fixture."""
        texts = element.texts
        self.results.add(Case(name, "unloaded", message=texts.get("message", ""), trace=texts.get("trace", "")))

    def _enter(self, element: _Element) -> None:
        case, results = self.case(element.attributes), self.results
        if "failure" in element.texts and case.state == "passed":
            case = case._replace(state="failed")
        has_rows = results.cases > element.cases_before
        if has_rows and (case.state != "failed" or results.problems > element.problems_before):
            return  # its rows of data count in its place
        if case.state == "failed":
            trace = element.texts.get("trace", "")
            file, line = next(iter(frames_in(trace)), ("", None))
            place = results.files.relative(file) or None
            case = case._replace(file=place, line=line, message=element.texts.get("message", ""), trace=trace)
        results.add(case)


class Trx(_Report):
    cases = ("UnitTestResult", "TestResult", "TestResultAggregation", "WebTestResult", "ManualTestResult")
    groups = ("TestRun", "ResultSummary", "Counters")

    _STATES: ClassVar[dict[str, State]] = {
        **dict.fromkeys(("Passed", "PassedButRunAborted", "Warning", "Completed"), "passed"),
        **dict.fromkeys(("NotExecuted", "NotRunnable", "Inconclusive", "Pending", "InProgress", "Aborted"), "skipped"),
    }

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._counters: Attributes = {}
        self._summary = ""

    def case(self, attributes: Attributes) -> Case:
        outcome = attributes.get("outcome", "Error")  # the schema's default, which is left out
        self.results.run.stopped |= outcome in ("PassedButRunAborted", "InProgress", "Aborted")
        return Case(attributes.get("testName", ""), self._STATES.get(outcome, "failed"))

    def group(self, tag: str, element: _Element) -> None:
        attributes, results = element.attributes, self.results
        if tag == "Counters":
            self._counters = attributes
        elif tag == "ResultSummary":
            self._summary = attributes.get("outcome", "")
        elif self._counters or self._summary or results.cases:  # the summary may come first
            failed = number(self._counters, "failed", "error", "timeout", "aborted")
            if not results.cases:
                results.add_unnamed(failed, number(self._counters, "passed"), number(self._counters, "notExecuted"))
            if failed or self._summary in ("Failed", "Error"):
                results.said_red()
            results.run.stopped |= self._summary in ("Aborted", "Timeout", "Disconnected", "InProgress")
        else:  # CppUnit has a root of the same name
            results.unknown_format = tag

    def text(self, text: str) -> None:
        super().text(text)
        self.results.run.stopped |= text.startswith("The active test run was aborted")


class NUnit3(_Report):
    cases = ("test-case",)
    groups: ClassVar[tuple[str, ...]] = ("test-run", "test-suite")

    def case(self, attributes: Attributes) -> Case:
        self.results.run.stopped |= attributes.get("label") == "Cancelled"
        return Case(attributes.get("name", ""), self.state(attributes))

    def state(self, attributes: Attributes) -> State:
        result = attributes.get("result", "")
        if result in ("Skipped", "Inconclusive", ""):
            return "skipped"
        return "passed" if result in ("Passed", "Warning") else "failed"

    def group(self, tag: str, element: _Element) -> None:
        attributes, results = element.attributes, self.results
        failed = number(attributes, "failed", "failures", "errors", "invalid")
        if results.cases == element.cases_before:
            results.add_unnamed(failed, number(attributes, "passed"), number(attributes, "skipped"))
        if (failed or self.is_red(attributes)) and results.problems == element.problems_before:
            self.broken(attributes.get("name", "") if tag == "test-suite" else "", element)

    def is_red(self, attributes: Attributes) -> bool:
        return attributes.get("result", "").startswith("Failed") or attributes.get("runstate") == "NotRunnable"


class NUnit2(NUnit3):
    groups = ("test-results", "test-suite")

    _FAILED = ("Failure", "Error", "Cancelled")

    def case(self, attributes: Attributes) -> Case:
        """Its names are whole, and the console gives only the method and the arguments."""
        method, bracket, arguments = attributes.get("name", "").partition("(")
        short = method.rpartition(".")[2] if re.fullmatch(r"[\w.+`]++", method) else method
        self.results.run.crashed |= attributes.get("result") == "NotRunnable"
        return Case(short + bracket + arguments, self.state(attributes))

    def state(self, attributes: Attributes) -> State:
        not_run = attributes.get("executed", "").lower() == "false" and attributes.get("result") not in self._FAILED
        if not_run or attributes.get("result") in ("Ignored", "Skipped", "Inconclusive", "NotRunnable"):
            return "skipped"
        return "failed" if self.is_red(attributes) else "passed"

    def is_red(self, attributes: Attributes) -> bool:
        if "result" in attributes:
            return attributes["result"] in (*self._FAILED, "NotRunnable")
        return attributes.get("success", "").lower() == "false" and attributes.get("executed", "").lower() != "false"


class XUnit(_Report):
    cases = ("test",)
    groups = ("assemblies", "assembly", "collection", "class", "error")

    _STATES: ClassVar[dict[str, State]] = {"Pass": "passed", "Skip": "skipped", "NotRun": "skipped"}

    def case(self, attributes: Attributes) -> Case:
        name = attributes.get("name", "")
        if name.count('"') == name.count('\\"') > 0:  # xUnit.net's own writer escapes names once more
            name = re.sub(r'\\(["\\])', r"\1", name)
        return Case(name, self._STATES.get(attributes.get("result", ""), "failed"))

    def group(self, tag: str, element: _Element) -> None:
        attributes, results = element.attributes, self.results
        if tag == "error":
            self.broken(attributes.get("name", ""), element)
        elif results.cases == element.cases_before and ("total" in attributes or tag == "assemblies"):
            results.add_unnamed(*(number(attributes, key) for key in ("failed", "passed", "skipped")))
        if number(attributes, "failed", "errors"):
            results.said_red(element.problems_before)
