"""go test -json."""

import re
from collections import defaultdict
from functools import partial

from clawd_runners._shared import ReportLines
from clawd_runners.go.go_causes import NOT_IN_A_STACK, PANIC
from clawd_runners.go.go_package import Package
from clawd_runners.go.go_run import GoRun
from clawd_wrap.api import json_string, on, on_all

_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"'
EVENT = r'\{(?:"Time":"[^"\n]*+",)?"Action":"'
_PACKAGE = r'","Package":"(?P<package>[^"\n]++)"'
OUTPUT_EVENT = rf'{EVENT}output{_PACKAGE}(?:,"Test":(?P<test>{_STRING}))?,"Output":(?P<text>{_STRING})'
_CLOSING = r'FAIL\\n"|testing: warning: no tests to run|FAIL\\t\S++ \[\w++ failed'


class GoEvents(GoRun):
    @on_all(rf'{EVENT}run{_PACKAGE},"Test":({_STRING})')
    def run_events(self, events: list[tuple[str, str]]) -> None:
        for package, tests in _by_package(events).items():
            self._package(package).announce(tests)

    @on_all(rf'{EVENT}pass{_PACKAGE},"Test":({_STRING})')
    def pass_events(self, events: list[tuple[str, str]]) -> None:
        for package, tests in _by_package(events).items():
            self._package(package).note("PASS", tests)

    @on(rf'{EVENT}(?P<action>fail|skip){_PACKAGE},"Test":(?P<test>{_STRING})')
    def test_event(self, match: re.Match[str]) -> None:
        package, test = self._package(match["package"]), json_string(match["test"])
        if match["action"] == "fail":
            package.fail(package.without_processors(test))
        else:
            package.note("SKIP", [test])

    @on(rf'{EVENT}(?P<action>pass|fail|skip){_PACKAGE}(?!,"Test")')
    def package_event(self, match: re.Match[str]) -> None:
        self._package(match["package"]).has_no_tests |= match["action"] == "skip"
        package = self.packages.pop(match["package"])
        if match["package"] not in self.unbuilt:
            self._settle(match["package"], package, green=match["action"] != "fail")

    @on(rf'(?={EVENT}output","Package":"[^"\n]++"(?:,"Test":{_STRING})?,"Output":"(?:{PANIC})){OUTPUT_EVENT}')
    def panic_event(self, match: re.Match[str]) -> None:
        self._package(match["package"]).panic = ReportLines()
        self._stack_event(match["package"], match.string)
        self.follow(partial(self._stack_event, match["package"]))

    def _stack_event(self, package: str, line: str) -> bool:
        event = re.match(OUTPUT_EVENT, line)
        text = json_string(event["text"]).rstrip("\n") if event and event["package"] == package else "FAIL"
        if is_part := not NOT_IN_A_STACK.match(text):
            self._package(package).panic.add(text)
        return is_part

    @on(
        rf'{EVENT}output{_PACKAGE},"Test":(?P<test>{_STRING}),"Output":(?="     *+[^-])(?P<text>{_STRING})',
        rf'{EVENT}output{_PACKAGE},"Test":(?="Example)(?P<test>{_STRING}),"Output":(?!"=== |"--- )(?P<text>{_STRING})',
    )
    def message_event(self, match: re.Match[str]) -> None:
        self._package(match["package"]).log(json_string(match["test"]), json_string(match["text"]).rstrip("\n"))

    @on(rf'{EVENT}output{_PACKAGE},"Output":"(?P<text>{_CLOSING})')
    def closing_event(self, match: re.Match[str]) -> None:
        package = self._package(match["package"])
        package.ran_to_end |= match["text"].startswith("FAIL\\n")
        package.has_no_tests |= match["text"].startswith("testing")
        if match["text"].endswith(" failed"):
            self._not_built(match["package"])

    @on(rf'\{{"ImportPath":"[^"\n]*+","Action":"build-output","Output":(?P<text>{_STRING})')
    def compiler_event(self, match: re.Match[str]) -> None:
        self._compiled(json_string(match["text"]).rstrip("\n"))

    def _package(self, name: str) -> Package:
        self.run.started = True
        return self.packages.get(name) or self.packages.setdefault(name, Package())


def _by_package(events: list[tuple[str, str]]) -> dict[str, list[str]]:
    tests = defaultdict(list)
    for package, test in events:
        tests[package].append(json_string(test) if "\\" in test else test[1:-1])
    return tests
