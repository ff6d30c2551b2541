import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress

import click

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import shorten
from clawd_wrap.cli.completion import complete_failing_test
from clawd_wrap.cli.screen import echo_exactly, echo_json, json_option, looking, open_screen, warn_of
from clawd_wrap.diagnose import experiment_views as views
from clawd_wrap.diagnose.blame import blame, question_about
from clawd_wrap.diagnose.rerun_step import RerunStep
from clawd_wrap.diagnose.trial_results import Finding
from clawd_wrap.diagnose.verify import claims_in, settle, verify
from clawd_wrap.render.look import GREEN, RED, YELLOW, look_for
from clawd_wrap.settings import Settings
from clawd_wrap.worktree.commits import commit_named, summary_of


@click.command("blame")
@click.argument("test", shell_complete=complete_failing_test)
@click.option("--since", metavar="REV", help="Search from this commit, not from the last pass or the base branch.")
@click.option("--hunks", is_flag=True, help="Narrow a commit down to its guilty hunks, however many runs it takes.")
@json_option
def blame_command(test: str, since: str | None, hunks: bool, as_json: bool) -> None:
    """Find the commit or the uncommitted hunks that broke a test.

    TEST is part of a failing test's name. It runs in a scratch copy, so your files and your repository stay as they
    are. The exit status is 1 if the answer is unknown.
    """
    screen = open_screen()
    with looking() as (db, project):
        question = question_about(db, project, test)
    commit = since and commit_named(project, since)
    if since is not None and not commit:
        raise ClawdError(f"--since: git knows no commit {shorten(since, 80)!r} here")
    with closing(_ProgressLines(screen.settings)) as progress:
        found, name = blame(question._replace(since=commit, narrow=hunks), progress), question.test.name
    if as_json:
        warn_of([found.reason] if found.verdict == "unknown" else [])
        echo_json(views.blame_fields(name, found))
    else:
        summary = summary_of(project, found.commit) if found.commit else ""
        click.echo("\n".join(views.blame_lines(name, found, summary, screen.look)))
        for line in views.hunk_lines(found, screen.look):
            echo_exactly(line)
    sys.exit(found.verdict == "unknown")


@click.command("verify")
@json_option
def verify_command(as_json: bool) -> None:
    """Run rewritten tests as they were against today's code.

    If they pass, what was held back is paid. If they fail, the boss is back. They run in a scratch copy, so your
    files stay as they are. The exit status is 1 if a test is refuted or has no answer.
    """
    screen = open_screen()
    with looking() as (db, project):
        claims = claims_in(db, project)
    with closing(_ProgressLines(screen.settings)) as progress:
        found = verify(claims, progress)
    settlement = settle(project, found)
    if as_json:
        warn_of(dict.fromkeys(reason for _, reason in found.unknown))
        echo_json(views.verify_fields(found, settlement))
    else:
        click.echo("\n".join(views.verify_lines(found, settlement, screen.look, game=screen.settings.flag("pet"))))
    sys.exit(bool(found.refuted or found.unknown))


class _ProgressLines:
    """Progress on standard error: a line for each run, which its result ends."""

    def __init__(self, settings: Settings) -> None:
        self._look, self._runs = look_for(settings, terminal=sys.stderr.isatty()), 0
        self._is_in_a_line = False

    def close(self) -> None:
        if self._is_in_a_line:
            with suppress(OSError):  # the terminal may be gone
                click.echo("stopped", err=True)

    def replaying(self, steps: Sequence[RerunStep]) -> None:
        for step in steps:
            command = self._look.safe(shorten(step.spelt(), 300))
            click.echo(self._look.paint(f"In a scratch copy: {command}", dim=True), err=True)

    def began(self, label: str) -> None:
        self._runs, self._is_in_a_line = self._runs + 1, True
        click.echo(self._look.paint(f"{self._runs:>3}  {label} ... ", dim=True), err=True, nl=False)

    def ended(self, found: Sequence[Finding], seconds: float) -> None:
        look, counts = self._look, Counter(each.state for each in found)
        results = [
            look.paint(state, {"passes": GREEN, "fails": RED}.get(state, YELLOW)) + f" ({count:,})" * (len(found) > 1)
            for state, count in counts.items()
        ]
        click.echo(", ".join(results) + look.paint(f"  {seconds:.1f} s", dim=True), err=True)
        self._is_in_a_line = False
