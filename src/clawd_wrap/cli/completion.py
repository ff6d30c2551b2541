"""Completes the names of tests in the shell."""

import click

from clawd_wrap.cli.screen import looking
from clawd_wrap.diagnose.known_tests import KnownTest, current_suites, failed_lately, failing_in
from clawd_wrap.diagnose.naming import completions

_RUNS_SEARCHED = 20


def complete_failing_test(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    with looking() as (db, project):
        return _offers(typed, failing_in(current_suites(db, project)))


def complete_recent_test(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    with looking() as (db, project):
        return _offers(typed, failing_in(current_suites(db, project)) + failed_lately(db, project, _RUNS_SEARCHED))


def _offers(typed: str, known: list[KnownTest]) -> list[str]:
    """The shell gets one name a line, and shows it as it is."""
    return completions(typed, (test.name for _, test in known if test.name.isprintable()))
