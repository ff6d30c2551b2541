"""What the output says of one Go package, whose name plain output gives only at its end."""

import re
from collections.abc import Iterable, Iterator

from clawd_runners._shared import ReportLines
from clawd_runners.go.go_causes import Reason, has_timed_out, logged, panicked, tests_running

TESTS_PER_PACKAGE = 200_000
_LOG_CHARACTERS = 8_000_000
_LINES_PER_TEST = 200


class Package:
    def __init__(self) -> None:
        self.announced: set[str] = set()
        self.benchmarks: set[str] = set()
        self.results: dict[str, dict[str, None]] = {"FAIL": {}, "PASS": {}, "SKIP": {}}
        self.overflow = dict.fromkeys(self.results, 0)
        self.parents: set[str] = set()
        """The tests with a failing subtest. They do not count as failures themselves."""
        self.cut_short: set[str] = set()
        """Those of them that logged something afterwards, as t.Fatal does."""
        self.logs: dict[str, list[str]] = {}
        self.panic = ReportLines()
        self.ran_to_end = self.has_no_tests = False
        self.opened_at: int | None = None
        self._log_room = _LOG_CHARACTERS

    def announce(self, tests: Iterable[str]) -> None:
        if len(self.announced) < TESTS_PER_PACKAGE:
            self.announced.update(tests)

    def note(self, result: str, tests: list[str]) -> None:
        if self.logs and result != "FAIL":
            for test in [test for test in tests if test in self.logs and test not in self.results["FAIL"]]:
                self._log_room += sum(map(len, self.logs.pop(test)))
        kept = self.results[result]
        if len(tests) <= TESTS_PER_PACKAGE - len(kept):
            kept.update(dict.fromkeys(tests))
            return
        for test in tests:
            if len(kept) < TESTS_PER_PACKAGE:
                kept[test] = None
            else:
                self.overflow[result] += 1

    def fail(self, test: str, parents: Iterable[str] | None = None) -> None:
        """A subtest's own name may hold a slash, so by default its parents are the tests above it that are open."""
        if parents is None:
            parents = [above for above in prefixes(test) if "/" not in above or self._is_open(above)]
        if len(self.parents) < TESTS_PER_PACKAGE:
            self.parents.update(parents)
        self.note("FAIL", [test])

    def _is_open(self, test: str) -> bool:
        was_started = test in self.announced or not self.announced or test.startswith("Benchmark")
        return was_started and test not in self.results["FAIL"]

    def log(self, test: str, line: str) -> None:
        if self._log_room > 0 and len(lines := self.logs.setdefault(test, [])) < _LINES_PER_TEST:
            lines.append(line)
            self._log_room -= len(line)
        if test in self.parents:
            self.cut_short.add(test)

    def failures(self, panic: list[str]) -> dict[str, Reason]:
        """`panic` is what the binary printed as it died."""
        if has_timed_out(panic):
            running = tests_running(panic)
            self.parents.update(parents_of(running))
            self.note("FAIL", running)
        else:
            running = self.leaves("FAIL")[-1:] if any("testing.tRunner.func1" in line for line in panic) else []
        reasons = {test: logged(self.logs.get(test, ())) for test in self.leaves("FAIL")}
        return reasons | dict.fromkeys(reasons.keys() & running, panicked(panic)) if running else reasons

    def leaves(self, result: str) -> list[str]:
        parents = self.parents
        if result != "FAIL":
            parents = parents_of(test for group in self.results.values() for test in group if "/" in test)
        return [test for test in self.results[result] if test not in parents]

    def size(self, result: str) -> int:
        return len(self.leaves(result)) + self.overflow[result]

    @property
    def names_passes(self) -> bool:
        """Of tests: a benchmark that passes has no result, and is not counted."""
        has_results = bool(self.results["PASS"] or self.results["SKIP"])
        return has_results or not all(test.startswith("Benchmark") for test in self.announced)

    def passed_benchmarks(self) -> list[str]:
        started = self.benchmarks.union(test for test in self.announced if test.startswith("Benchmark"))
        return list(started.difference(self.results["FAIL"], self.results["SKIP"]))

    def without_processors(self, test: str) -> str:
        """A benchmark that fails after its first round has their number after its name."""
        bare = re.sub(r"-\d++$", "", test) if test.startswith("Benchmark") else test
        return bare if bare in self.benchmarks or bare in self.announced else test


def prefixes(test: str) -> Iterator[str]:
    while test := test.rpartition("/")[0]:
        yield test


def parents_of(tests: Iterable[str]) -> set[str]:
    parents: set[str] = set()
    for test in tests:
        while (test := test.rpartition("/")[0]) and test not in parents:
            parents.add(test)
    return parents
