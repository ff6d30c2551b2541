import os
import shlex
import sys
import time

import click

from clawd_wrap.base.secrets import mask_command
from clawd_wrap.base.text import inert, shorten
from clawd_wrap.cli.screen import can_ask, echo_exactly, looking
from clawd_wrap.diagnose.rematch import Step, passed_since, plan_rematch
from clawd_wrap.diagnose.replay import environment_for
from clawd_wrap.run.again import run_wrapped


@click.command("rematch")
@click.argument("boss", required=False)
@click.option("--yes", "-y", is_flag=True, help="When they pass, run the whole suite without asking.")
@click.option("--dry-run", is_flag=True, help="Print the commands and run nothing.")
def rematch_command(boss: str | None, yes: bool, dry_run: bool) -> None:
    """Rerun only the failing tests.

    They run with the same folder, launcher and variables as before. The exit status is theirs.
    """
    with looking() as (db, project):
        plan = plan_rematch(db, project, boss)
    if plan is None:
        click.echo("No test is known to fail in this project.")
    elif dry_run:
        echo_exactly("\n".join(map(_spell, plan.steps)))
    else:
        started = time.time()
        _run(plan.steps)
        if plan.whole_suite != plan.steps and (yes or _offer(plan.whole_suite, _news_since(started))):
            _run(plan.whole_suite)


def _run(steps: list[Step]) -> None:
    """Exits with the first status that is not 0. A step that a signal ended is the last."""
    first_failure = 0
    environments = [environment_for(step.original) for step in steps]  # before any step runs
    for step, environment in zip(steps, environments, strict=True):
        click.echo(click.style(f"$ {shorten(_spell(step), 300)}", dim=True), err=True)
        status = run_wrapped(step.argv, step.cwd, environment=environment)
        first_failure = first_failure or status
        if status > 128:
            break
    if first_failure:
        sys.exit(first_failure)


def _news_since(started: float) -> str:
    """Many runners exit with 0 when they find no such test, or skip it."""
    with looking() as (db, project):
        return "They pass." if passed_since(db, project, started) else "Not all of them were seen to pass."


def _offer(steps: list[Step], news: str) -> bool:
    commands = "; ".join(map(_spell, steps))
    if can_ask():
        return click.confirm(f"{news} Run the whole suite for the K.O. ({commands})?", default=True)
    click.echo(f"{news} For the K.O., run the whole suite: {commands}", err=True)
    return False


def _spell(step: Step) -> str:
    folder = os.path.relpath(step.cwd)
    return inert(("" if folder == "." else f"cd {shlex.quote(folder)} && ") + mask_command(shlex.join(step.argv)))
