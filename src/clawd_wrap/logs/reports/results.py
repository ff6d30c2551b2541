"""The cases of one report, whatever its format, to an outcome. Nothing that passes can hide what fails."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from clawd_wrap.logs.project_files import ProjectFiles
from clawd_wrap.logs.reports.traces import frames_in, headline
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.tally import FAILING_CHARACTERS, NAME_LIMIT, PASSING_CHARACTERS, Room, Tally

State = Literal["skipped", "passed", "failed", "unloaded"]

HELD_LIMIT = 50_000
"""How many cases are held while later ones may still change them."""

_WORST_LAST = ("skipped", "passed", "failed")
# Their tests have unique names, so a name that comes again is a rerun, or a teardown that failed too.
_UNIQUE_NAMES = ("PYTEST", "GO")
_SPELT_ALIKE = {"DART", "FLUTTER"}
_COLOUR = re.compile(r"(?:\x1b|#x1B)?\[[0-9;]{1,20}+m")


class Case(NamedTuple):
    name: str
    state: State
    file: str | None = None
    line: int | None = None
    message: str = ""
    trace: str = ""
    retried: bool = False
    """An earlier attempt failed."""


class Results:
    def __init__(self, keep: Callable[[bytes], None], files: ProjectFiles) -> None:
        self.boss = ""
        self.files = files
        self.run = Tally(Room(FAILING_CHARACTERS), Room(PASSING_CHARACTERS))
        self.cases = self.problems = 0
        """How many cases there were so far, and how many of them did not pass or load."""
        self.own_spelling = True
        """The tests are named as on the console of `boss`."""
        self.unknown_format = ""
        """The root element, if it looks like that of a report."""
        self._keep = keep
        self._counts: Counter[str] = Counter()
        self._held: dict[str, Case] = {}

    def add(self, case: Case) -> None:
        self.cases += 1
        if len(case.name) > NAME_LIMIT:
            case = case._replace(name=case.name[:NAME_LIMIT])
        if case.state in ("failed", "unloaded"):
            case = self._explained(case)
        if case.state == "unloaded":
            return
        if self.boss in _UNIQUE_NAMES:
            self._hold(case)
        else:
            self._count(case)

    def add_unnamed(self, failed: int = 0, passed: int = 0, skipped: int = 0) -> None:
        self._counts.update(failed=failed, passed=passed, skipped=skipped)
        self.cases += failed + passed + skipped
        self.problems += failed
        self.run.finished = True

    def totals(self, failed: int, passed: int, skipped: int) -> None:
        """The report's own. They stand in for its cases if it lists none, and else for those that it lost."""
        if not self.cases:
            self.add_unnamed(failed, passed, skipped)
        self.add_unnamed(failed=max(failed - self.problems, 0))

    def said_red(self, problems_before: int = 0) -> None:
        """The report says that a group of cases failed. If none of them did, something else went wrong."""
        self.run.crashed |= self.problems == problems_before

    def is_spelt_like(self, boss: str | None) -> bool:
        return self.own_spelling and (boss == self.boss or {boss, self.boss} == _SPELT_ALIKE)

    def outcome(self) -> Outcome | None:
        self._release()
        if not (self.cases or self.run.recognised):
            return None
        self.run.count(self._counts["failed"], self._counts["passed"], self._counts["skipped"])
        return self.run.outcome(exited_zero=False)._replace(boss=self.boss)

    def _explained(self, case: Case) -> Case:
        """Takes the texts off a case, and gives it the line of its file that the trace shows."""
        self.problems += 1
        message, trace = (_COLOUR.sub("", text).replace("\r", "").strip("\n") for text in (case.message, case.trace))
        report = trace if message.strip() in trace else f"{message}\n{trace}"
        frames = [(self.files.relative(file), line) for file, line in frames_in(report)]
        tell = self.run.fail_to_load if case.state == "unloaded" else self.run.explain
        tell(case.name, headline(message or trace), frames, report.split("\n"))
        self._keep(f"\nFAILED {case.name}\n{report}\n".encode(errors="replace"))
        line = next((line for file, line in frames if file == case.file), None)
        return case._replace(message="", trace="", line=case.line or line)

    def _hold(self, case: Case) -> None:
        earlier = self._held.get(case.name)
        if not earlier or _WORST_LAST.index(case.state) > _WORST_LAST.index(earlier.state):
            self._held[case.name] = case
        if len(self._held) > HELD_LIMIT:
            self._release()

    def _release(self) -> None:
        parents = _go_parents(self._held.values()) if self.boss == "GO" else set()
        for case in self._held.values():
            if not parents or (case.name, case.state == "failed") not in parents:
                self._count(case)
        self._held.clear()

    def _count(self, case: Case) -> None:
        self._counts[case.state] += 1
        if not case.name:
            return
        if case.state == "failed":
            self.run.fail(case.name, case.file, case.line)
        elif case.state == "skipped":
            self.run.skips((case.name,))
        else:
            self.run.passes((case.name,))
            if case.retried:
                self.run.passed_on_retry(case.name)


def _go_parents(cases: Iterable[Case]) -> set[tuple[str, bool]]:
    """The names, each with whether it failed, that only stand for their subtests."""
    found = set()
    for case in cases:
        name, failed = case.name, case.state == "failed"
        while (name := name.rpartition("/")[0]) and (name, failed) not in found:
            found |= {(name, failed), (name, False)}
    return found
