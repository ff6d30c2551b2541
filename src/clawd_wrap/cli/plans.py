"""Shows a plan of changes to the user's files, asks, and carries it out."""

import shutil
import textwrap
from pathlib import Path

import click

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import inert
from clawd_wrap.cli.screen import can_ask, open_screen
from clawd_wrap.install import changes
from clawd_wrap.install.changes import Plan

dry_run_option = click.option("--dry-run", is_flag=True, help="Show the exact lines and change nothing.")


def carry_out(plan: Plan, *, yes: bool, dry_run: bool, done: str, idle: str) -> None:
    if not plan.changes:
        click.echo(idle)
        _say(plan.notes)
        return
    _show(plan, dry_run)
    if dry_run:
        return
    if not yes:
        _ask()
    for backup in changes.apply(plan):
        click.echo(f"Backup: {tidy(str(backup))}")
    click.echo(done)


def tidy(text: str) -> str:
    """Inert, with ~ for the home folder."""
    return inert(f" {text}".replace(f" {Path.home()}/", " ~/")[1:])


def wrapped(text: str, indent: str = "") -> str:
    width = min(shutil.get_terminal_size().columns, 100)
    lines = textwrap.wrap(text, max(width - len(indent), 20), break_long_words=False, break_on_hyphens=False)
    return "\n".join(indent + line for line in lines)


def _show(plan: Plan, exact: bool) -> None:
    look = open_screen().look
    for change in plan.changes:
        verb = "Create" if change.before is None else "Delete" if change.after is None else "Change"
        click.echo(look.paint(f"{verb} {tidy(str(change.path))}", bold=True))
        diff = [f"  {inert(line)}" for line in change.diff()] if exact else []
        click.echo("\n".join(diff or ["  " + wrapped(tidy(line), "    ").lstrip() for line in change.summary]))
    _say(plan.notes)
    click.echo()


def _say(notes: list[str]) -> None:
    for note in notes:
        click.echo("\n" + wrapped(tidy(note)))


def _ask() -> None:
    if not can_ask():
        raise ClawdError("nothing was changed, as there is no terminal to ask on; run it again with --yes")
    if not click.confirm("Go ahead?", default=True):
        raise ClawdError("nothing was changed")
