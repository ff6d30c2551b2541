import click

from clawd_wrap.claude.install import client, rc_file
from clawd_wrap.claude.install.changes import Plan
from clawd_wrap.claude.install.settings_file import SCOPES, scopes_here
from clawd_wrap.cli._plans import carry_out, dry_run_option
from clawd_wrap.cli._screen import yes_option
from clawd_wrap.shells.saved import SHELLS


@click.command("uninstall")
@click.option("--scope", type=click.Choice(SCOPES), help="Only from these settings of Claude Code.")
@click.option(
    "--shell",
    type=click.Choice([*SHELLS, "all"]),
    is_flag=False,
    flag_value="all",
    help="Only from this shell's start-up file. Without a name, from all shells.",
)
@yes_option
@dry_run_option
def command(scope: str | None, shell: str | None, yes: bool, dry_run: bool) -> None:
    """Take clawd out of Claude Code and your shell.

    Removes only what `clawd install` added. The pet and the ledger stay.
    """
    everywhere = not (scope or shell)
    scopes = scopes_here() if everywhere else filter(None, [scope])
    shells = [name for name in SHELLS if everywhere or shell in (name, "all")]
    steps = [step for name in scopes for step in client.plan_uninstall(name)]
    steps += [step for name in shells for step in rc_file.plan_uninstall(name)]
    done = "Uninstalled. Your pet and its ledger are kept."
    carry_out(Plan(steps, []), yes=yes, dry_run=dry_run, done=done, idle="Not installed: nothing to change.")
