import os
import sys

import click

from clawd_wrap.cli.screen import echo_exactly, open_screen
from clawd_wrap.watch.frame import one_frame


@click.command("watch")
def watch_command() -> None:
    """Follow the fight live, and work on its failures.

    Choose a failure to read its report and source. One key reruns it (r), blames it (b), verifies (v) or opens it in
    $EDITOR (e); ? lists the rest. Off a terminal, print one plain frame.
    """
    screen = open_screen()
    if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from clawd_wrap.watch.app import watch  # Textual is slow to load

        watch(os.getcwd())
    else:
        echo_exactly("\n".join(one_frame(os.getcwd(), screen.columns)))
