import sys
import time

import click

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import inert, shorten
from clawd_wrap.cli.completion import complete_recent_test
from clawd_wrap.cli.screen import can_ask, changing, echo_exactly, looking, open_screen
from clawd_wrap.diagnose.rematch import Rematch, passed_since, plan_rematch, runs_since
from clawd_wrap.diagnose.repeat import Repeats, count_lines, round_mark
from clawd_wrap.diagnose.replay import environment_for, was_run_here
from clawd_wrap.diagnose.rerun_step import RerunStep, with_arguments
from clawd_wrap.run.spawn import run_wrapped

_ARGUMENTS = "rematch arguments"
_MOST_REPEATS = 1000


class _Command(click.Command):
    """click would take the words after `--` for more tests."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGUMENTS] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- ARGS...]"]


@click.command("rematch", cls=_Command)
@click.argument("tests", nargs=-1, metavar="[TEST]...", shell_complete=complete_recent_test)
@click.option("--repeat", metavar="N", type=click.IntRange(1, _MOST_REPEATS), help="Run them N times, and count.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing. When they pass, run the whole suite.")
@click.option("--dry-run", is_flag=True, help="Print the commands and run nothing.")
@click.pass_context
def rematch_command(ctx: click.Context, tests: tuple[str, ...], repeat: int | None, yes: bool, dry_run: bool) -> None:
    """Rerun only the failing tests.

    TEST is part of a test's name, a file or a boss. They run with the same folder, launcher and variables as before,
    and with ARGS this once. The exit status is theirs.

    \b
    Examples:
      clawd rematch test_tax -- --pdb
      clawd rematch test_net --repeat 20
    """
    with looking() as (db, project):
        plan = plan_rematch(db, project, tests)
    if plan is None:
        click.echo("No test is known to fail " + (f"under {inert(', '.join(tests))}." if tests else "in this project."))
        return
    steps = [with_arguments(step, ctx.meta[_ARGUMENTS]) for step in plan.steps]
    for reason in dict.fromkeys(step.widened for step in steps if step.widened):
        click.echo(f"clawd: {inert(reason)}", err=True)
    if dry_run:
        echo_exactly("\n".join(step.spelt() for step in steps))
        return
    _confirm_those_of_agents(steps, yes)
    sys.exit(_repeat(plan, steps, repeat) if repeat else _once(plan, steps, yes))


def _confirm_those_of_agents(steps: list[RerunStep], yes: bool) -> None:
    if theirs := [step.spelt() for step in steps if not was_run_here(step.original)]:
        click.echo("clawd: only an agent's hook saw this command, so it runs with your shell's variables", err=True)
        if can_ask() and not yes:
            click.confirm(f"Run {'; '.join(theirs)}?", default=True, abort=True)


def _once(plan: Rematch, steps: list[RerunStep], yes: bool) -> int:
    started = time.time()
    status = _run(steps)
    is_partial = [step[:2] for step in plan.whole_suite] not in ([], [step[:2] for step in plan.steps])
    if status == 0 and is_partial and (yes or _offer(plan.whole_suite, _news_since(started))):
        return _run(plan.whole_suite)
    return status


def _run(steps: list[RerunStep], *options: str, announce: bool = True, silent: bool = False) -> int:
    """The first status that is not 0. A step that a signal ended is the last."""
    first_failure = 0
    environments = [environment_for(step.original) for step in steps]  # before any step runs
    for step, environment in zip(steps, environments, strict=True):
        if announce:
            _announce(step)
        added = [f"--added={step.added.start}:{step.added.stop}"] if step.added else []
        status = run_wrapped(step.argv, step.cwd, *options, *added, environment=environment, silent=silent)
        if status > 128:
            return status
        first_failure = first_failure or status
    return first_failure


def _announce(step: RerunStep) -> None:
    shown = shorten(step.spelt(), 300) if was_run_here(step.original) else step.spelt()
    click.echo(click.style(f"$ {shown}", dim=True), err=True)


def _repeat(plan: Rematch, steps: list[RerunStep], times: int) -> int:
    """A mark stands for each round's output, unless arguments were added, which may be about that output."""
    look, repeats, began = open_screen().look, Repeats(plan.tests), time.time()
    silent, first_failure = not any(step.added for step in steps), 0
    has_marks = silent and sys.stderr.isatty()
    for step in steps:
        _announce(step)
    for _ in range(times):
        started = time.time()
        status = _run(steps, "--quiet", announce=False, silent=silent)
        first_failure = status if status > 128 else first_failure or status
        with looking() as (db, project):
            failed = None if status > 128 else repeats.add_round(db, runs_since(db, project, started))
        if failed is None:
            break
        click.echo(round_mark(failed, look) if has_marks else "", nl=False, err=True)
    click.echo("\n" * has_marks, nl=False, err=True)
    with changing() as (db, project):
        repeats.note_flaky(db, runs_since(db, project, began))
    click.echo("\n".join(count_lines(repeats.counts, look)))
    if failed is None and first_failure <= 128:
        raise ClawdError("stopped, since a round told nothing of these tests; `clawd last --log` shows its output")
    return first_failure


def _news_since(started: float) -> str:
    """Many runners exit with 0 when they find no such test, or skip it."""
    with looking() as (db, project):
        return "They pass." if passed_since(db, project, started) else "Not all of them were seen to pass."


def _offer(steps: list[RerunStep], news: str) -> bool:
    commands = "; ".join(step.spelt() for step in steps)
    if can_ask():
        return click.confirm(f"{news} Run the whole suite for the K.O. ({commands})?", default=True)
    click.echo(f"{news} For the K.O., run the whole suite: {commands}", err=True)
    return False
