"""JUnit XML from any tool."""

import re
from typing import NamedTuple

from clawd_wrap.logs.reports.junit_names import Tool, tool_of
from clawd_wrap.logs.reports.limits import clipped
from clawd_wrap.logs.reports.results import Case, Results, State
from clawd_wrap.logs.reports.xml_stream import Attributes, number

_SUITES = ("testsuites", "testsuite")
_PROBLEMS = ("failure", "error", "rerunFailure", "rerunError")
_BY_STATUS: dict[str | None, State] = {
    **dict.fromkeys(("notrun", "disabled", "skipped"), "skipped"),
    **dict.fromkeys(("fail", "failed", "failure", "error"), "failed"),
}
_OTHER_REPORT = re.compile(r"(?i:test(?!settings|lists|runconfiguration))|^(?:robot|Catch|Site|events)$")


class _Suite(NamedTuple):
    attributes: Attributes
    cases_before: int
    problems_before: int


class _OpenCase:
    problem: Attributes | None = None
    trace = ""
    todo = skipped = flaky = False

    def __init__(self, attributes: Attributes) -> None:
        self.attributes = attributes

    def state(self) -> State:
        """A failure stands whatever else the case says, but for Node's `todo`, which expects one."""
        if self.problem is not None and not self.todo:
            return "failed"
        state = _BY_STATUS.get(self.attributes.get("status"), "passed")
        return "skipped" if self.skipped and state == "passed" else state


class JUnit:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._tool = Tool(results.files)
        self._suites: list[_Suite] = []
        self._cases: list[_OpenCase] = []
        self._at_root = True
        self._in_problem = False
        results.boss = self._tool.boss

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._at_root:
            self._at_root = False
            # TestNG writes its own report beside the JUnit ones, and a green one hides nothing.
            if _OTHER_REPORT.search(tag) and attributes.get("failed") != "0":
                self._results.unknown_format = tag
        if tag == "testcase":
            self._cases.append(_OpenCase(attributes))
        elif self._cases:
            self._inside_case(self._cases[-1], tag, attributes)
        elif tag in _PROBLEMS and self._suites:
            self._results.add(Case("", "unloaded", message=attributes.get("message", "")))
        elif tag in _SUITES or tag == "property":
            self._before_cases(tag, attributes)

    def text(self, text: str) -> None:
        if self._in_problem:
            self._cases[-1].trace = clipped(self._cases[-1].trace + text)

    def end(self, tag: str) -> None:
        if tag == "testcase":
            self._in_problem = False
            self._enter(self._cases.pop())
        elif tag in _PROBLEMS:
            self._in_problem = False
        elif tag in _SUITES and not self._cases:
            self._close(self._suites.pop())

    def _before_cases(self, tag: str, attributes: Attributes) -> None:
        if not self._results.cases:
            self._tool = tool_of(attributes, self._tool)
            self._results.boss = self._tool.boss
        if tag in _SUITES:
            self._suites.append(_Suite(attributes, self._results.cases, self._results.problems))

    def _inside_case(self, case: _OpenCase, tag: str, attributes: Attributes) -> None:
        if tag in _PROBLEMS and case.problem is None:
            case.problem, self._in_problem = attributes, True
        elif tag == "skipped":
            case.skipped, case.todo = True, attributes.get("type") == "todo"
        elif tag in ("flakyFailure", "flakyError"):
            case.flaky = True

    def _enter(self, case: _OpenCase) -> None:
        tool, attributes, state = self._tool, case.attributes, case.state()
        suite = self._suites[-1].attributes if self._suites else {}
        name = tool.name(attributes, suite)
        if state != "failed":
            self._results.problems += case.problem is not None  # the totals count it, and it is accounted for
            self._results.add(Case(name, state, retried=case.flaky))
            return
        problem = case.problem or {}
        if (unloaded := tool.unloaded(attributes, suite, problem)) is not None:
            name, state = unloaded, "unloaded"
        file = name.partition(tool.after_file)[0] if tool.after_file else attributes.get("file", "")
        line, message = number(attributes, "line"), tool.message(problem, case.trace)
        self._results.add(
            Case(name, state, tool.files.relative(file) or None, line or None, clipped(message), case.trace)
        )

    def _close(self, suite: _Suite) -> None:
        attributes, results = suite.attributes, self._results
        if suite.cases_before == results.cases:  # a suite that lists no case may still give counts
            tests, skipped = number(attributes, "tests"), number(attributes, "skipped")
            failed = number(attributes, "failures", "errors" if tests else "")
            results.add_unnamed(failed, max(tests - failed - skipped, 0), skipped)
        if number(attributes, "failures", "errors"):
            results.said_red(suite.problems_before)
