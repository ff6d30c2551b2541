import click

from clawd_wrap.faults import log_path, log_tail


@click.command("log")
@click.option(
    "--lines", "-n", metavar="N", type=click.IntRange(0), default=30, show_default=True, help="How many lines to show."
)
def command(lines: int) -> None:
    """Show the path and the end of clawd's own log."""
    click.echo("\n".join([log_path(), *(log_tail(lines) or ["(nothing to show)"])]))
