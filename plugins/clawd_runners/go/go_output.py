"""go test: plain and -v. It reads -json too, with which these lines can be mixed."""

import re
from functools import partial

from clawd_runners._shared import ReportLines
from clawd_runners.go.go_causes import NOT_IN_A_STACK, PANIC, PLACE
from clawd_runners.go.go_events import EVENT, GoEvents
from clawd_runners.go.go_package import TESTS_PER_PACKAGE, Package, prefixes
from clawd_wrap.api import Reader, hookimpl, on, on_all

_DURATION = r" \([\d.]++(?:s| seconds)\)"
# A test's output that ends without a newline leads the result on the same line. `.*` rules out most lines fastest.
_LEFTOVER = r'(?! {4})(?=.*--- )(?!=== |\{"Time|\{"Action) {0,3}+[^\s-][^\n-]*+(?>(?:-(?!-- )[^\n-]*+)*)'
_KINDS = ("Test", "Example", "Benchmark", "Fuzz")


class GoTest(GoEvents):
    boss = "GO"
    sleeps_again = True
    wake = (
        r"=== RUN ",
        rf"--- FAIL: \S++{_DURATION}",
        r"--- FAIL: Benchmark",
        r"ok  \t",
        r"ok  ++\S++ ++(?:[\d.]++s|\(cached\))$",
        r"FAIL\t",
        r"\?   \t",
        r"goos: ",
        r"panic: ",
        r"# \S++ \[[^\s\]]++\]$",
        r"# [\w.-]++/\S++$",
        r"[TEBF](?:est|xample|enchmark|uzz)[A-Z_]\w*+$",
        rf"{EVENT}(?:start|run|output)",
        r'\{"ImportPath":"',
    )

    def begin(self) -> None:
        super().begin()
        self.test = ""
        self.open_failures: list[str] = []
        """The latest failure and the tests above it, by their indentation."""
        self.listing = self.benchmarking = self.past_tests = False

    @on_all(r"=== (?:RUN|CONT|NAME) ++(\S{1,1000}+)")
    def announced(self, tests: list[str]) -> None:
        self.test, self.open_failures = tests[-1], []
        self.current.announce(tests)
        if self.current.opened_at is None:
            self.run.started, self.current.opened_at = True, self.position

    @on_all(r"[^\n-]*+--- PASS: (\S{1,1000}+) \(")
    def passed(self, tests: list[str]) -> None:
        self.current.note("PASS", tests)

    @on(
        r"(?P<lead>(?>(?:    |\t)*))--- (?P<result>FAIL|SKIP): (?P<test>\S{1,1000}+)(?: \(| *+$)",
        rf"(?P<lead>{_LEFTOVER})--- (?P<result>FAIL|SKIP): (?P<test>\S{{1,1000}}+)(?:{_DURATION})? *+$",
    )
    def result(self, match: re.Match[str]) -> None:
        package, lead = self.current, match["lead"]
        if lead.startswith("Benchmark"):
            package.benchmarks.add(re.sub(r"-\d++$", "", match["test"]))
        test = package.without_processors(match["test"])
        if test.startswith("Benchmark"):
            self._take(match["result"], test, lead)
        elif 0 < len(package.announced) < TESTS_PER_PACKAGE:
            if test in package.announced and not (self.past_tests and test.startswith("Test")):
                self._take(match["result"], test, lead)
        elif not lead.strip():
            is_nested = any(above in package.results["FAIL"] for above in prefixes(test))
            if "(" in match[0] and (is_nested if lead else not (self.past_tests and test.startswith("Test"))):
                self._take(match["result"], test, lead)
        elif test.startswith(_KINDS) and lead.endswith((" ", '"', "'", "`")):
            self.follow(partial(self._confirm, test))
        elif test.startswith(_KINDS):
            self._take(match["result"], test, lead)

    def _confirm(self, test: str, line: str) -> bool:
        """Text that quotes a result is not followed by a report."""
        if line.startswith(("    ", "panic: ")):
            self._take("FAIL", test, "")
        return False

    def _take(self, result: str, test: str, lead: str) -> None:
        self.test, self.run.started = test, True
        depth = 0 if lead.strip() else len(lead.expandtabs(4)) // 4
        parents = [above for above in self.open_failures[:depth] if test.startswith(f"{above}/")]
        self.open_failures = [*parents, test]
        if result == "SKIP":
            self.current.note(result, [test])
            return
        self.current.fail(test, parents or None)
        if test.startswith("Example"):  # Examples run after the tests.
            self.past_tests = True
            self.follow(self._example_output)

    def _example_output(self, line: str) -> bool:
        logs = self.current.logs.get(self.test, ())
        is_wanted = any(one.startswith("want") for one in logs)
        if not (logs or line.startswith("got:")) or line.startswith("FAIL\t") or len(logs) >= 200:
            return False
        if is_wanted and re.match(r"FAIL *$|--- FAIL: Example|=== RUN ", line):
            return False
        self.current.log(self.test, line)
        return True

    @on(rf"(?P<indent>     *+|\t++){PLACE}")
    def message(self, match: re.Match[str]) -> None:
        depth = len(match["indent"].expandtabs(4)) // 4
        test = self.open_failures[:depth][-1] if self.open_failures else self.test
        self.current.log(test, match.string)
        if self.open_failures or match.string.rstrip().endswith(":"):
            self.follow(partial(self._continuation, test, match["indent"]))

    def _continuation(self, test: str, indent: str, line: str) -> bool:
        if goes_on := line.startswith((f"{indent}    ", f"{indent}\t")):
            self.current.log(test, line)
        return goes_on

    @on(r"goos: ")
    def benchmarks(self, match: re.Match[str]) -> None:
        self.benchmarking = True

    @on(r"(?:(?:Test|Example|Fuzz)\w*+|Benchmark\S{0,1000}+)$")
    def listed(self, match: re.Match[str]) -> None:
        self.listing = not self.benchmarking
        if self.benchmarking and len(self.current.benchmarks) < TESTS_PER_PACKAGE:
            self.test, self.open_failures = match[0], []
            self.current.benchmarks.add(match[0])

    @on(r"(?:FAIL|PASS) *+$")
    def binary_ended(self, match: re.Match[str]) -> None:
        self.current.ran_to_end = True

    @on(rf"{PANIC}|signal: ")
    def panic(self, match: re.Match[str]) -> None:
        self.current.ran_to_end, self.current.panic = False, ReportLines()
        self.current.panic.add(match.string)
        self.follow(self._stack)

    def _stack(self, line: str) -> bool:
        if is_part := not NOT_IN_A_STACK.match(line):
            self.current.panic.add(line)
        return is_part

    @on(r"# (?P<package>[^\s\[]++)(?: \[[^\s\]]++\])?$")
    def compiler_heading(self, match: re.Match[str]) -> None:
        self._compiled(match[0])
        self.follow(self._compiler_line)

    def _compiler_line(self, line: str) -> bool:
        if is_part := bool(re.match(r"[^\s:]++:\d|vet: |# \[|\t|package ", line)):
            self._compiled(line)
        return is_part

    # With -cover, a package without tests leaves its line unfinished. Pasted logs have spaces for tabs.
    @on(
        r"(?>(?:\t\S++\t\t)*)(?P<result>ok  |FAIL|\?   )\t(?P<package>\S++)(?P<rest>.*)",
        r"(?P<result>ok|FAIL|\?)  ++(?P<package>\S++) ++(?P<rest>(?:[\d.]++s\b|\(cached\)|\[[nbs]).*)",
        r"(?P<result>ok|FAIL) (?P<package>\S++)\t(?P<rest>[\d.]++s\b.*)",  # an editor squeezed the white space
    )
    def package_line(self, match: re.Match[str]) -> None:
        if " failed]" in match["rest"]:
            self._not_built(match["package"])
            return
        package, self.current = self.current, Package()
        only_listed = self.listing and not package.announced and (not self.argv or self._has_flag("list"))
        package.has_no_tests = "[no test" in match["rest"] or only_listed
        self.open_failures, self.past_tests = [], False
        if package.opened_at is not None:
            self.shield(package.opened_at)
        self._settle(match["package"], package, green=match["result"] != "FAIL")


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [GoTest]
