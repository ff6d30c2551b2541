import os
import sys

import click

from clawd_wrap.cli.screen import open_screen
from clawd_wrap.watch.loop import one_frame, watch


@click.command("watch")
def watch_command() -> None:
    """Follow the fight live, in a spare pane.

    Off a terminal, print one plain frame.
    """
    screen = open_screen()
    if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        watch(os.getcwd())
    else:
        click.echo("\n".join(one_frame(os.getcwd(), screen.columns)))
