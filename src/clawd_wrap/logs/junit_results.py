"""Counts the test cases of a JUnit report."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from clawd_wrap.logs.junit_names import Attributes, Tool, tool_of
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.tally import FAILING_CHARACTERS, NAME_LIMIT, PASSING_CHARACTERS, Room, Tally

_PENDING_LIMIT = 50_000
_NOT_RUN = ("notrun", "disabled", "skipped")

State = Literal["passed", "failed", "skipped", "unloaded"]


class _Suite(NamedTuple):
    attributes: Attributes
    cases_before: int


class Results:
    """A case that comes again in its suite is a rerun, and the last attempt counts."""

    def __init__(self, keep: Callable[[bytes], None]) -> None:
        self.depth = 0
        self._keep = keep
        self._tool = Tool()
        self._run = Tally(Room(FAILING_CHARACTERS), Room(PASSING_CHARACTERS))
        self._suites: list[_Suite] = []
        self._pending: dict[tuple[str, str | int], tuple[State, Attributes]] = {}
        self._case: Attributes | None = None
        self._state: State = "passed"
        self._cases = 0
        self._in_failure = False

    def start(self, tag: str, attributes: Attributes) -> None:
        self.depth += 1
        if tag == "testcase":
            self._case = attributes
            self._state = "skipped" if attributes.get("status") in _NOT_RUN else "passed"
        elif tag in ("failure", "error"):
            self._problem(attributes)
        elif tag == "skipped":
            self._state = "failed" if self._state == "failed" and attributes.get("type") != "todo" else "skipped"
        elif tag in ("testsuites", "testsuite", "property"):
            self._tool = self._tool if self._cases else tool_of(attributes, self._tool)
            if tag != "property":
                self._suites.append(_Suite(attributes, self._cases))

    def text(self, text: str) -> None:
        if self._in_failure:
            self._keep(text.encode())

    def end(self, tag: str) -> None:
        self.depth -= 1
        self._in_failure = False
        if tag == "testcase" and self._case is not None:
            self._enter(self._case)
            self._case = None
        elif tag in ("testsuites", "testsuite"):
            self._settle()
            self._close(self._suites.pop())

    def outcome(self) -> Outcome | None:
        self._settle()
        if not self._run.finished:
            return None
        outcome = self._run.outcome(exited_zero=False)
        return outcome._replace(boss=self._tool.boss)

    def _problem(self, attributes: Attributes) -> None:
        if self._case is None:
            self._run.crashed = True
            return
        if self._tool.did_not_load(self._case, attributes):
            self._state = "unloaded"
        elif self._state != "skipped" or self._tool.boss == "PYTEST":
            self._state = "failed"
        self._in_failure = True
        self._keep(f"\nFAILED {self._name(self._case)}\n{attributes.get('message', '')}\n".encode())

    def _name(self, case: Attributes) -> str:
        suite = self._suites[-1].attributes if self._suites else {}
        return self._tool.name(case, suite)[:NAME_LIMIT]

    def _enter(self, case: Attributes) -> None:
        self._cases += 1
        name = self._name(case)
        rerun = self._tool.reruns and not case.get("name", "").startswith("[")  # JUnit 5 numbers its arguments
        place: Attributes = {key: case[key][:NAME_LIMIT] for key in ("file", "line") if key in case}
        self._pending[name, place.get("line", "") if rerun else self._cases] = self._state, place
        if len(self._pending) > _PENDING_LIMIT:
            self._settle()

    def _settle(self) -> None:
        names: dict[State, list[str]] = {"passed": [], "failed": [], "skipped": [], "unloaded": []}
        parents = self._tool.parents((name, state == "failed") for (name, _), (state, _) in self._pending.items())
        for (name, _), (state, place) in self._pending.items():
            if (name, state == "failed") not in parents:
                names[state].append(name)
                if state == "failed":
                    self._run.fail(*self._failure(name, place))
        if self._pending:
            self._run.add(len(names["failed"]), len(names["passed"]), len(names["skipped"]))
        self._run.passes(names["passed"])
        self._run.skips(names["skipped"])
        self._run.crashed |= bool(names["unloaded"])
        self._pending.clear()

    def _failure(self, name: str, place: Attributes) -> Failure:
        file = name.partition(self._tool.after_file)[0] if self._tool.after_file else place.get("file")
        return Failure(name, file, _number(place, "line") or None)

    def _close(self, suite: _Suite) -> None:
        """A suite that lists no case may still give counts."""
        attributes = suite.attributes
        if suite.cases_before == self._cases:
            failed, errors = _number(attributes, "failures"), _number(attributes, "errors")
            skipped, tests = _number(attributes, "skipped"), _number(attributes, "tests")
            failed += errors if tests else 0
            self._run.add(failed, max(tests - failed - skipped, 0), skipped)
            self._run.crashed |= bool(errors and not tests)
            self._cases += bool(tests or failed)
        elif not self._suites and not self._run.failed and _number(attributes, "errors"):
            self._run.crashed = True


def _number(attributes: Attributes, key: str) -> int:
    text = attributes.get(key, "").strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0
