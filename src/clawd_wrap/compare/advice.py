"""Finds the command, among those already typed, that would finish what a green run left."""

import posixpath
import shlex
from collections.abc import Collection

from clawd_wrap.compare.evidence import SuiteRun
from clawd_wrap.compare.reach import must_include
from clawd_wrap.compare.selections import count_distinct, covers
from clawd_wrap.compare.suite import Attempt, Suite
from clawd_wrap.sdk.selection import Selection

_ANY_TOP = "/top" * 50  # deep enough for a folder above the work tree
_CANDIDATES = 20


def to_clear(suite: Suite, run: SuiteRun) -> tuple[str, int]:
    """The one that must include the most of what still fails, and how many tests that is."""
    latest_first = _commands(suite)[::-1]
    widest_first = sorted(latest_first, key=lambda each: (bool(each.filters), bool(each.paths)))
    best, most = None, 0
    for selection in widest_first[:_CANDIDATES]:
        if most < suite.hp and (count := _included(suite, selection)) > most and selection != run.selection:
            best, most = selection, count
    return ("", 0) if best is None else (_as_typed_here(suite.attempts[best], run), most)


def to_cover(suite: Suite, run: SuiteRun, wanted: Collection[Selection]) -> str:
    """The latest that is as wide as all of `wanted`; nothing if there is none."""
    wide = [each for each in _commands(suite) if all(covers(each, other) for other in wanted)]
    return _as_typed_here(suite.attempts[wide[-1]], run) if wide else ""


def _commands(suite: Suite) -> list[Selection]:
    return [selection for selection, attempt in suite.attempts.items() if attempt.command and not attempt.shifting]


def _included(suite: Suite, selection: Selection) -> int:
    attempt = suite.attempts[selection]
    unnamed = count_distinct({other: one.unnamed for other, one in suite.attempts.items() if covers(selection, other)})
    return unnamed + sum(must_include(suite, selection, attempt, test) for test in suite.failing.values())


def _as_typed_here(attempt: Attempt, run: SuiteRun) -> str:
    """From the folder of `run`, and free of the variables that narrowed it."""
    there, here = (posixpath.normpath(posixpath.join(_ANY_TOP, each.folder)) for each in (attempt, run))
    move = "" if there == here else f"cd {shlex.quote(posixpath.relpath(there, here))} && "
    unset = "".join(f"{name}= " for name in run.narrowing_variables if f"{name}=" not in attempt.command)
    return move + unset + attempt.command
