"""Why the tests fail, and which are flaky."""

import sys

import click

from clawd_wrap.base.text import plural
from clawd_wrap.cli.completion import complete_failing_test
from clawd_wrap.cli.screen import echo_json, json_option, looking, open_screen
from clawd_wrap.diagnose.flaky import flaky_lines, flaky_tests
from clawd_wrap.diagnose.known_tests import current_suites
from clawd_wrap.diagnose.why import findings_for, findings_in
from clawd_wrap.diagnose.why_view import WhyView


@click.command("why")
@click.argument("test", required=False, shell_complete=complete_failing_test)
@click.option("--all", "show_all", is_flag=True, help="Show every cause and every test.")
@json_option
def why_command(test: str | None, show_all: bool, as_json: bool) -> None:
    """Group the failing tests by cause, largest first.

    With TEST, part of a failing test's name, show its cause. Nothing is run. On a pipe, each cause starts with
    FILE:LINE: MESSAGE, for an editor's list of errors.
    """
    _, look, columns, now = open_screen()
    with looking() as (db, project):
        current = current_suites(db, project)
    findings = findings_in(current) if test is None else findings_for(test, current)
    unnamed = sum(suite.unnamed for suite in current.values()) if test is None else 0
    view = WhyView(project, current, look, columns, show_all=show_all)
    if as_json:
        echo_json({"causes": [finding.fields() for finding in findings], "unnamed": unnamed})
        return
    if findings and sys.stdout.isatty():
        click.echo("\n".join(view.for_terminal(findings, now, in_detail=test is not None)))
    elif findings:
        click.echo("\n".join(view.for_pipe(findings)))
    elif not unnamed:
        click.echo("No test is known to fail in this project.")
    if unnamed:
        click.echo(f"The runner did not name {plural(unnamed, 'failure')}; `clawd last --log` shows its output.")


@click.command("flaky")
@json_option
def flaky_command(as_json: bool) -> None:
    """List the tests that both passed and failed on the same code.

    To find out about one, run `clawd rematch TEST --repeat 20`.
    """
    _, look, _, now = open_screen()
    with looking() as (db, project):
        tests = flaky_tests(current_suites(db, project), now)
    if as_json:
        echo_json({"flaky": [test.fields() for test in tests]})
    elif tests:
        click.echo("\n".join(flaky_lines(tests, look, now)))
    else:
        click.echo("No test is known to be flaky in this project. `clawd rematch --repeat 20` finds out.")
