"""go test: plain, -v and -json."""

import re
from collections.abc import Collection, Iterable, Sequence

from clawd_runners.go.modules import file_in
from clawd_wrap.api import Failure, Reader, hookimpl, json_string, on, on_all

_TESTS_PER_PACKAGE = 200_000
_STRING = r'(?>(?:[^"\\\n]++|\\.)*)'
_EVENT = r'\{(?:"Time":"[^"\n]*+",)?"Action":"'
_PACKAGE = r'","Package":"(?P<package>[^"\n]++)"'
PLACE = r"(?P<file>[\w./-]++):(?P<line>\d{1,9}): "
# A test's output that ends without a newline leads the result on the same line.
_LEFTOVER = r"""(?:[^\s-][^\n-]*+(?<![ "'`]))?"""


class Package:
    """The results of a package, whose name plain output gives only at its end."""

    def __init__(self) -> None:
        self.announced: set[str] = set()
        self.results: dict[str, dict[str, None]] = {"FAIL": {}, "PASS": {}, "SKIP": {}}
        self.overflow = dict.fromkeys(self.results, 0)
        self.places: dict[str, tuple[str, int]] = {}
        self.ran_to_end = self.has_no_tests = False
        self.opened_at: int | None = None

    def note(self, result: str, tests: list[str]) -> None:
        kept = self.results[result]
        room = _TESTS_PER_PACKAGE - len(kept)
        if len(tests) <= room:
            kept.update(dict.fromkeys(tests))
            return
        for test in tests:
            if len(kept) < _TESTS_PER_PACKAGE:
                kept[test] = None
            else:
                self.overflow[result] += 1

    def place(self, test: str, match: re.Match[str]) -> None:
        if len(self.places) < _TESTS_PER_PACKAGE:
            self.places.setdefault(test, (match["file"], int(match["line"])))

    def leaves(self, result: str) -> list[str]:
        """A parent counts as failed only if none of its children did."""
        groups = [self.results["FAIL"]] if result == "FAIL" else self.results.values()
        parents = parents_of(test for group in groups for test in group if "/" in test)
        return [test for test in self.results[result] if test not in parents]

    def size(self, result: str) -> int:
        return len(self.leaves(result)) + self.overflow[result]


def parents_of(tests: Iterable[str]) -> set[str]:
    parents: set[str] = set()
    for test in tests:
        while (test := test.rpartition("/")[0]) and test not in parents:
            parents.add(test)
    return parents


class GoTest(Reader):
    boss = "GO"
    wake = (
        r"=== RUN   ",
        r"--- FAIL: \S++ \([\d.]+s\)",
        r"ok  \t",
        r"FAIL\t",
        r"\?   \t",
        r"[TEBF](?:est|xample|enchmark|uzz)[A-Z_]\w*+$",
        rf"{_EVENT}(?:start|run|output)",
    )

    def begin(self) -> None:
        self.packages: dict[str, Package] = {}
        self.current = Package()
        self.test = ""
        self.listing = self.any_ran = False

    @on_all(r"=== (?:RUN  |CONT |NAME ) (\S{1,1000}+)")
    def announced(self, tests: list[str]) -> None:
        self.test = tests[-1]
        if len(self.current.announced) < _TESTS_PER_PACKAGE:
            self.current.announced.update(tests)
        if self.current.opened_at is None:
            self.run.started, self.current.opened_at = True, self.position

    @on_all(r"[^\n-]*+--- PASS: (\S{1,1000}+) \(")
    def passed(self, tests: list[str]) -> None:
        self.current.note("PASS", tests)

    @on(rf"{_LEFTOVER}(?P<indent>(?>(?:    )*))--- (?P<result>FAIL|SKIP): (?P<test>\S{{1,1000}}+) \(")
    def result(self, match: re.Match[str]) -> None:
        test, package = match["test"], self.current
        if 0 < len(package.announced) < _TESTS_PER_PACKAGE:
            genuine = test in package.announced
        else:
            genuine = not match["indent"] or not parents_of([test]).isdisjoint(package.results["FAIL"])
        if genuine:
            self.test, self.run.started = test, True
            package.note(match["result"], [test])

    @on(rf"     *+{PLACE}")
    def message(self, match: re.Match[str]) -> None:
        self.current.place(self.test, match)

    @on(r"(?:Test|Example|Benchmark|Fuzz)\w*+$")
    def listed(self, match: re.Match[str]) -> None:
        self.listing = True

    @on(r"(?:FAIL|PASS)$")
    def binary_ended(self, match: re.Match[str]) -> None:
        self.current.ran_to_end = True

    @on(r"panic: |fatal error: |signal: ")
    def panic(self, match: re.Match[str]) -> None:
        self.current.ran_to_end = False

    # With -cover, a package without tests leaves its line unfinished.
    @on(r"(?>(?:\t\S++\t\t)*)(?P<result>ok  |FAIL|\?   )\t(?P<package>\S++)(?P<rest>.*)")
    def package_line(self, match: re.Match[str]) -> None:
        package, self.current = self.current, Package()
        only_listed = self.listing and not package.announced and (not self.argv or self._has_flag("list"))
        package.has_no_tests = "[no test" in match["rest"] or only_listed
        if package.opened_at is not None:
            self.shield(package.opened_at)
        if " failed]" in match["rest"]:
            self.run.fail_to_load(match["package"], match["rest"].strip(" []"))
        self._settle(match["package"], package, green=match["result"] != "FAIL")

    @on(rf'{_EVENT}(?P<action>pass|fail|skip){_PACKAGE}(?:,"Test":(?P<test>"{_STRING}"))?')
    def event(self, match: re.Match[str]) -> None:
        package = self._package(match["package"])
        if match["test"]:
            package.note(match["action"].upper(), [json_string(match["test"])])
            return
        package.has_no_tests |= match["action"] == "skip"
        self._settle(match["package"], self.packages.pop(match["package"]), green=match["action"] != "fail")

    @on(rf'{_EVENT}output{_PACKAGE},"Test":(?P<test>"{_STRING}"),"Output":"     *+{PLACE}')
    def message_event(self, match: re.Match[str]) -> None:
        self._package(match["package"]).place(json_string(match["test"]), match)

    @on(rf'{_EVENT}output{_PACKAGE},"Output":"(?:(?P<end>FAIL\\n")|testing: warning: no tests to run)')
    def package_event(self, match: re.Match[str]) -> None:
        package = self._package(match["package"])
        package.ran_to_end |= bool(match["end"])
        package.has_no_tests |= not match["end"]

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        going = [self.current, *self.packages.values()]
        failed = (self.run.failed or 0) + sum(package.size("FAIL") for package in going)
        return failed, (self.run.passed or 0) + sum(len(one.results["PASS"]) + one.overflow["PASS"] for one in going)

    def end(self) -> None:
        summarised = self.run.finished or self.current.ran_to_end
        for name, package in {"": self.current, **self.packages}.items():
            if package.results["FAIL"] or package.announced or name:
                self._settle(name, package, green=package.ran_to_end and not package.results["FAIL"])
        self.run.finished &= summarised
        self.run.empty = self.run.finished and not self.any_ran

    def _package(self, name: str) -> Package:
        self.run.started = True
        return self.packages.get(name) or self.packages.setdefault(name, Package())

    def _has_flag(self, name: str) -> bool:
        return any(word.lstrip("-").partition("=")[0] == name for word in self.argv if word.startswith("-"))

    def _settle(self, name: str, package: Package, *, green: bool) -> None:
        lead = f"{name}." if name else ""
        failed = 0 if green else package.size("FAIL")
        for test in [] if green else package.leaves("FAIL"):
            file, line = package.places.get(test, (None, None))
            file = file and file_in(name, file)
            self.run.fail(lead + test, file, line if file else None, name or None)
            self.run.not_reached(f"{lead}{test}/")
        self.run.passes(self._names(lead, package.results["PASS"]))
        self.run.skips(self._names(lead, package.results["SKIP"]))
        verbose = package.results["PASS"] or package.results["SKIP"] or package.announced
        self.run.add(failed, *((package.size("PASS"), package.size("SKIP")) if verbose else ()))
        self.any_ran |= not package.has_no_tests
        if green or (failed and package.ran_to_end and not self._has_flag("failfast")):
            self.run.finished_units.update(self.run.passing_room.take([name] if name else []))
        else:
            self.run.stopped = True

    def _names(self, lead: str, tests: Collection[str]) -> list[str]:
        return [lead + test for test in tests] if self.run.passing_room.left > 0 else []


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [GoTest]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != "GO":
        return None
    test = failure.name.removeprefix(f"{failure.unit}.")
    return _report_in_events(lines, failure.unit, test) or _report(_lines_of(failure.unit, lines), test)


def _report_in_events(lines: Sequence[str], package: str | None, test: str) -> list[str]:
    event = re.compile(rf'{_EVENT}output{_PACKAGE},"Test":(?P<test>"{_STRING}"),"Output":(?P<text>"{_STRING}")')
    events = (match for match in map(event.match, lines) if match and match["package"] == package)
    texts = (json_string(one["text"]) for one in events if json_string(one["test"]) == test)
    # Decoding may bring back escape sequences.
    return [
        re.sub(r"\x1b\[[\d;]*+m|[\x00-\x1f\x7f-\x9f]", "", line.expandtabs()) for line in "".join(texts).splitlines()
    ]


def _lines_of(package: str | None, lines: Sequence[str]) -> Sequence[str]:
    first = 0
    for at, line in enumerate(lines):
        if closing := re.match(r"(?:ok|FAIL|\?)\s++(\S++)", line):
            if closing[1] == package:
                return lines[first:at]
            first = at + 1
    return lines


def _report(lines: Sequence[str], test: str) -> list[str] | None:
    """With -v, the lines of parallel tests alternate, and each stretch is led by its test's name."""
    report, owner = [], ""
    for line in lines:
        if heading := re.match(r"(?:=== [A-Z]++ ++|[^-]*+--- [A-Z]++: )(\S++)|(?:FAIL|PASS)$", line):
            owner = heading[1]
        if owner == test and not line.startswith("=== "):
            report.append(line)
    return report or None
