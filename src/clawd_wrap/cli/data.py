"""What clawd keeps: moving it, deleting it, and the fault log."""

import os
import time
from typing import IO

import click

from clawd_wrap.base.ci_commands import disarmed
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.faults import log_path, log_tail
from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.text import inert, plural
from clawd_wrap.cli.screen import can_ask, looking, yes_option
from clawd_wrap.ledger.export import export, take_in
from clawd_wrap.ledger.forgetting import forget
from clawd_wrap.store.connection import damaged_copies


@click.command("export")
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--output", "-o", type=click.Path(dir_okay=False, allow_dash=True), help="The same as FILE.")
def export_command(file: str | None, output: str | None) -> None:
    """Write pets, ledger and settings to one file.

    Without FILE, or with -, they go to standard output. Logs and snapshots stay behind, and secrets are masked.
    """
    destination = output or file or "-"
    if not os.path.isdir(os.path.dirname(destination) or "."):
        raise ClawdError(f"cannot write {destination}: its folder does not exist")
    data, left_out = export()
    if destination == "-":
        click.echo(disarmed(data.decode()).encode(), nl=False)  # as bytes, or a terminal would get it wrapped
    else:
        write_atomically(destination, data, durable=True)
        click.echo("Exported. `clawd import FILE` takes it in on another machine.")
    if left_out:
        click.echo(f"clawd: to stay within 256 MiB, it lacks the oldest {plural(left_out, 'run')}", err=True)


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
def import_command(file: IO[bytes]) -> None:
    """Take in an export, beside what is here."""
    arrival = take_in(file, time.time())
    click.echo(f"Imported {plural(arrival.pets, 'new pet')} and {plural(arrival.runs, 'run')}. See `clawd roster`.")
    for name in arrival.kept_files:
        click.echo(f"This machine's {name} differs from the export's, and was kept.")


@click.command("forget")
@yes_option
def forget_command(yes: bool) -> None:
    """Delete all that is kept of this project.

    Its runs, logs, snapshots, fights, rules and chats go, for all of its branches and worktrees. The pet stays.
    """
    with looking() as (_, project):
        question = f"Delete the runs, logs, snapshots, fights and rules of {inert(project)}?"
    if not (yes or can_ask()):
        raise ClawdError("nothing was deleted: there is no terminal to ask on, so pass --yes")
    if not (yes or click.confirm(question)):
        click.echo("Nothing was deleted.")
        return
    runs, logs = forget(project)
    click.echo(
        f"Forgot {inert(project)}: {plural(runs, 'run')}, {plural(logs, 'log')}, its snapshots, fights and rules."
    )
    for path in damaged_copies():
        click.echo(f"The damaged store {inert(path)} may still hold some of it; that file is yours to delete.")


@click.command("log")
@click.option(
    "--lines", "-n", metavar="N", type=click.IntRange(0), default=30, show_default=True, help="How many lines to show."
)
def log_command(lines: int) -> None:
    """Show the path and the end of clawd's own log."""
    click.echo("\n".join([log_path(), *(log_tail(lines) or ["(nothing to show)"])]))
