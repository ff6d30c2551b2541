"""Rerunning and showing single pytest tests."""

import re
from collections.abc import Sequence

from clawd_runners._shared import split_before
from clawd_runners.python.hatch import HATCH
from clawd_runners.python.nox import NOX
from clawd_runners.python.pytest import PYTEST
from clawd_runners.python.pytest_output import report_of
from clawd_runners.python.tox import TOX
from clawd_wrap.api import Arguments, Failure, Invocation, excerpt, hookimpl, untwinned

_DROPPED = ("--exitfirst", "--maxfail", "--pyargs", "--cov-fail-under", "--verbosity")
# The ledger clears a test that a filtered run names as passed.
_NAME_PASSES = "--verbosity=1"
_ENVIRONMENTS = {"TOX": (TOX, ("-e", "-m", "-f")), "NOX": (NOX, ("--sessions", "--keywords", "--tags"))}
_SUGAR_PROGRESS = r" \S.*\d% [█▏▎▍▌▋▊▉ ]++$|Results \([\d.]++s"


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if boss != PYTEST.boss or not all("::" in failure.name for failure in failures):
        return None
    arguments = _arguments(invocation, list(dict.fromkeys(_node_id(failure.name) for failure in failures)))
    return [[*invocation.argv[: invocation.arguments_at], *arguments]] if arguments else None


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != PYTEST.boss:
        return None
    title, _ = report_of(untwinned(failure.name)[0])
    start = rf"[_―]+ (?:ERROR at \w+ of |\[doctest\] )?{re.escape(title)} [_―]+$"
    end = rf"[_―]++ (?!_ ).* [_―]++$|=+ [a-zA-Z\d].* =+$|\d+ failed.* in [\d.]+s|{_SUGAR_PROGRESS}"
    # Titles do not say which file they are about; tracebacks do.
    reports = [excerpt(lines[at:], start, end) or [] for at, line in enumerate(lines) if re.match(start, line)]
    place = re.compile(rf"(?:\S*/)?{re.escape((failure.file or '').lstrip('./'))}:\d")
    in_file = (report for report in reports if any(map(place.match, report)))
    return next(in_file, reports[0] if reports else None)


def _arguments(invocation: Invocation, tests: list[str]) -> list[str] | None:
    if invocation.boss == PYTEST.boss:
        return _for_pytest(Arguments.of(PYTEST, invocation), tests)
    if invocation.boss == HATCH.boss and (given := Arguments.of(HATCH, invocation)).verb:
        kept = given.without_selection(*_DROPPED) + given.spelt("-m", "--python", "--include", "--exclude")
        return [*kept, _NAME_PASSES, *tests]
    if invocation.boss not in _ENVIRONMENTS:
        return None
    launcher, choosing = _ENVIRONMENTS[invocation.boss]
    given = Arguments.of(launcher, invocation)
    own, _ = split_before(given.words)
    # Unless the user chose the environments or gave arguments, these would also go to linters and builds.
    is_safe = given.has(*choosing) or given.forwarded
    return [*own, "--", *_for_pytest(Arguments(PYTEST, given.forwarded), tests)] if is_safe else None


def _for_pytest(given: Arguments, tests: list[str]) -> list[str]:
    """-m stays, since it may overrule a configured one that leaves these tests out."""
    return [*given.without_selection(*_DROPPED), *given.spelt("-m"), _NAME_PASSES, *tests]


def _node_id(name: str) -> str:
    """Without xdist's group, or parameters that were cut short."""
    name = re.sub(r"@[\w-]+$", "", untwinned(name)[0])
    file, _, test = name.partition("::")
    if file.startswith(("-", "@")):  # pytest would take it for an option, or for a file of options
        file = f"./{file}"
    return f"{file}::{test if test.endswith(']') else test.partition('[')[0]}"
