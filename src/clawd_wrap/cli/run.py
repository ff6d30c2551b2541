"""Running tests, and the demo."""

import sys

import click

from clawd_wrap.cli.screen import open_screen
from clawd_wrap.run.demo import play
from clawd_wrap.run.main import run
from clawd_wrap.run.options import Options


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option("--pty/--no-pty", default=None, help="Give the command a terminal for its output, or never do.")
@click.option("-q", "--quiet", is_flag=True, help="Print nothing after the run.")
@click.option("--runner", metavar="NAME", help="Read the output as this runner's.")
@click.option("--report", type=click.Path(readable=False), metavar="FILE", help="Write the outcome here as JSON.")
@click.argument("argv", nargs=-1, required=True, metavar="[--] COMMAND...", type=click.Path(readable=False))
def run_command(argv: tuple[str, ...], pty: bool | None, quiet: bool, runner: str | None, report: str | None) -> None:
    """Run a test command and fight its failures.

    The command's output, exit status and signals are its own. Its output is a terminal only where yours is.

    \b
    Example:
      clawd run -- pytest -x tests/
    """
    run(Options(list(argv), pty=pty, quiet=quiet, runner=runner, report=report))


@click.command("demo")
@click.option("--fast", is_flag=True, help="Do not pause between steps.")
def demo_command(fast: bool) -> None:
    """Watch a real fight, its cause and a false win, in a throw-away store."""
    settings, look, columns, _ = open_screen()
    play(settings, look, columns, click.echo, pause=3 if sys.stdout.isatty() and not fast else 0)
