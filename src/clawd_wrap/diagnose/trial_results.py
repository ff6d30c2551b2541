"""Reads from a run in the scratch copy what became of each test."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from clawd_wrap.base.text import shorten
from clawd_wrap.compare.reach import with_failing_children
from clawd_wrap.sdk.outcome import Failure, Outcome

State = Literal["passes", "fails", "is absent", "does not run"]

_ERROR = re.compile(r"\b[A-Z]\w{0,60}(?:Error|Exception)\b")
_OF_A_MISSING_NAME = ("NameError", "AttributeError", "ImportError", "ModuleNotFoundError", "ReferenceError")


class Finding(NamedTuple):
    state: State
    symptom: str | None = None
    """The same for two failures of one kind, whatever their values. None where the runner gives no message."""
    detail: str = ""
    """Why it does not run."""

    @property
    def told(self) -> str:
        return f"{self.state} ({shorten(self.detail, 200)})" if self.detail else self.state

    def is_like(self, other: "Finding") -> bool:
        return self.state == other.state and (None in (self.symptom, other.symptom) or self.symptom == other.symptom)


def failing(failure: Failure) -> Finding:
    if failure.cause is None or not failure.cause.message:
        return Finding("fails")
    message = failure.cause.message
    kind = match[0] if (match := _ERROR.match(message)) and "Assert" not in match[0] else ""
    if kind in _OF_A_MISSING_NAME:  # half of a renaming gives these too
        kind = " ".join(word for word in message.split()[:8] if "/" not in word)
    return Finding("fails", kind)


def findings(outcomes: Sequence[Outcome], tests: Sequence[Failure], last_words: str) -> dict[str, Finding]:
    """`outcomes` are those of all the commands that it took to run `tests`."""
    failures = {failure.name: failure for outcome in outcomes for failure in outcome.failures}
    parents = with_failing_children({test.name for test in tests}, failures)
    passed = {name for outcome in outcomes for name in outcome.passed_names}
    skipped = {name for outcome in outcomes for name in outcome.skipped_names}
    unreached = tuple({start for outcome in outcomes for start in outcome.unreached})
    unnamed = _of_the_unnamed(outcomes, last_words)

    def finding(name: str) -> Finding:
        if name in failures or name in parents:
            return failing(failures.get(name, Failure(name)))
        if name in passed or name in skipped:
            return Finding("passes" if name in passed else "is absent")
        if unnamed.state == "passes" and name.startswith(unreached):
            return Finding("does not run", detail="its set-up fails")
        return unnamed

    return {test.name: finding(test.name) for test in tests}


def _of_the_unnamed(outcomes: Sequence[Outcome], last_words: str) -> Finding:
    """Many runners name no test that passes."""
    for part in (part for outcome in outcomes for part in outcome.unloaded):
        return Finding("does not run", detail=part.cause.message if part.cause else f"{part.name} does not load")
    if not outcomes or not all(map(_tells_all, outcomes)):
        return Finding("does not run", detail=last_words)
    ran_none = any(outcome.verdict == "empty" or outcome.passed == 0 == (outcome.failed or 0) for outcome in outcomes)
    return Finding("is absent" if ran_none or all(outcome.passed == 0 for outcome in outcomes) else "passes")


def _tells_all(outcome: Outcome) -> bool:
    if outcome.gated or outcome.verdict == "empty":
        return True
    return outcome.verdict != "crashed" and outcome.complete and (outcome.failed or 0) <= len(outcome.failures)
