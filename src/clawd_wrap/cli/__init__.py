"""The click commands: `clawd NAME` is `NAME_command` in the module of its topic, loaded on demand."""

import importlib

import click

from clawd_wrap import __version__
from clawd_wrap.base.boundary import within_boundary
from clawd_wrap.cli.wrapping import wrap_output

GROUPS = {
    "Fight": ("run", "status", "rematch", "watch", "demo"),
    "Diagnose": ("why", "blame", "verify", "flaky"),
    "Ledger": ("last", "history", "scan", "detect"),
    "Repository": ("repo", "card"),
    "Pet": ("hatch", "pet", "whoami", "roster", "notes", "hide", "show"),
    "Characters": ("gallery", "simulate"),
    "Agents": ("rule", "ask", "memory", "usage", "statusline", "hook"),
    "Set-up": ("install", "uninstall", "doctor", "shell-init", "config"),
    "Upkeep": ("plugins", "export", "import", "forget", "log"),
}

_SHARED_MODULES = {
    "agents": ("hook", "statusline", "mod"),
    "characters": ("gallery", "simulate"),
    "data": ("export", "import", "forget", "log"),
    "experiments": ("blame", "verify"),
    "install": ("uninstall", "shell-init"),
    "opinion": ("ask", "memory", "usage"),
    "pet": ("whoami", "hide", "show", "card"),
    "run": ("demo",),
    "runners": ("detect", "plugins"),
    "why": ("flaky",),
}
_MODULES = {name: name for names in GROUPS.values() for name in names} | {
    name: module for module, names in _SHARED_MODULES.items() for name in names
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        for each in getattr(command, "commands", {}).values():
            each.short_help = each.get_short_help_str(limit=200)  # or click cuts it to one line
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Names in groups, so that the help fits a screen and imports no command."""
        with formatter.section("Commands"):
            formatter.write_dl([(title, ", ".join(names)) for title, names in GROUPS.items()])


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="clawd")
@click.pass_context
def clawd(ctx: click.Context) -> None:
    """Turn failing tests into boss fights, and keep an honest ledger of them.

    Start with `clawd demo`, or `clawd run -- pytest`. Each command has --help.
    """
    from clawd_wrap.agents.catch_up import catch_up  # --help and --version open no store

    catch_up()
    if ctx.invoked_subcommand is None:
        from clawd_wrap.cli.status import status_command

        ctx.invoke(status_command)


def main() -> None:
    within_boundary(_run)


def _run() -> None:
    wrap_output()
    clawd(prog_name="clawd")
