"""The commands that an agent's client calls."""

import click

from clawd_wrap.agents import hook
from clawd_wrap.agents.adapter import AGENTS, DEFAULT_AGENT
from clawd_wrap.agents.claude import install
from clawd_wrap.agents.claude.display import main as statusline
from clawd_wrap.agents.claude.display.view import LAYOUTS
from clawd_wrap.agents.claude.mod import main as mod


@click.command("hook")
@click.option("--agent", type=click.Choice(list(AGENTS)), default=DEFAULT_AGENT, show_default=True, help="Whose hook.")
@click.option(
    "--route",
    type=click.Choice(install.ROUTES),
    default=install.DEFAULT_ROUTE,
    show_default=True,
    help="How Claude's test commands reach the wrapper.",
)
def hook_command(agent: str, route: str) -> None:
    """Answer a coding agent's hook.

    The agent runs this, with the event's payload on standard input; `clawd install` sets that up. It always exits
    with status 0, and its faults go to the log.
    """
    hook.main(["--agent", agent, "--route", route])


@click.command("statusline")
@click.option("--layout", type=click.Choice(LAYOUTS), help="Draw this layout instead of the statusline.layout setting.")
def statusline_command(layout: str | None) -> None:
    """Print the pet for a status line.

    Reads Claude Code's payload on standard input if there is one, and always exits 0. The segment layout suits
    ccstatusline, tmux and starship.
    """
    statusline.main(["--layout", layout] if layout else [])


@click.command("mod", hidden=True)
def mod_command() -> None:
    """Answer a request of the Claude Code mod."""
    mod.main()
