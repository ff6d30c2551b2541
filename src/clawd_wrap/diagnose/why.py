"""The causes of a project's failing tests. Nothing is run."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from clawd_wrap.compare.causes import group_by_cause
from clawd_wrap.compare.suite import FailingTest, Suite
from clawd_wrap.diagnose.known_tests import failing_in, named
from clawd_wrap.sdk.cause import Frame
from clawd_wrap.store.keys import SuiteKey


class Finding(NamedTuple):
    """One cause in one suite."""

    key: SuiteKey
    message: str
    """Empty where the runner gave none."""
    place: Frame | None
    """From the top of the project."""
    tests: list[FailingTest]
    """The first is the one whose message and place these are."""
    loads: bool = True
    """If not, `tests` are the files and packages that do not load. An empty name is the whole suite."""

    @property
    def names(self) -> list[str]:
        return [test.name for test in self.tests]

    @property
    def origin(self) -> str | None:
        """If it fails a test that passed beside the inherited failures, it came later than they did."""
        origins = {test.origin for test in self.tests} - {None}
        if not self.message and any(test.origin is None for test in self.tests):
            return None
        if len(origins) > 1:
            return "yours" if self.message and any(t.origin == "yours" and t.passed for t in self.tests) else None
        return origins.pop() if origins else None

    @property
    def callers(self) -> list[Frame]:
        """How the first test got to the place, innermost first."""
        cause = self.tests[0].failure.cause
        frames = [_from_top(self.key, frame) for frame in dict.fromkeys(cause.frames if cause else ())]
        return frames[frames.index(self.place) + 1 :] if self.place and self.place in frames else []

    def fields(self) -> dict[str, Any]:
        file, line = self.place or (None, None)
        return {
            "message": self.message or None,
            "file": file,
            "line": line,
            "origin": self.origin,
            "tests": self.names if self.loads else [],
            "unloaded": [] if self.loads else self.names,
            "boss": self.key.boss,
        }


def findings_in(current: dict[SuiteKey, Suite]) -> list[Finding]:
    """What does not load, since it hides the rest, and then the largest cause first."""
    found = []
    for key, suite in current.items():
        found += _grouped(key, suite.unloaded.values(), loads=False) + _grouped(key, suite.failing.values(), loads=True)
    return sorted(found, key=lambda finding: (finding.loads, not finding.message, -len(finding.tests)))


def findings_for(words: str, current: dict[SuiteKey, Suite]) -> list[Finding]:
    """The causes of the tests that `words` names, each told by one of those, with all the tests that share it."""
    meant = {(key, test.name) for key, test in named(words, failing_in(current))}
    found = []
    for finding in findings_in(current):
        tests = sorted(finding.tests, key=lambda test: (finding.key, test.name) not in meant)
        if (finding.key, tests[0].name) in meant:
            (own,) = _grouped(finding.key, tests[:1], loads=finding.loads)
            found.append(own._replace(tests=tests) if own.message else own)
    return found


def _grouped(key: SuiteKey, tests: Iterable[FailingTest], *, loads: bool) -> list[Finding]:
    by_name = {test.name: test for test in tests}
    return [
        Finding(
            key, group.message, group.place and _from_top(key, group.place), [by_name[n] for n in group.names], loads
        )
        for group in group_by_cause(test.failure for test in by_name.values())
    ]


def _from_top(key: SuiteKey, frame: Frame) -> Frame:
    return frame._replace(file=os.path.normpath(os.path.join(key.root, frame.file)))
