"""Setting clawd up, and undoing that."""

import os

import click

from clawd_wrap.agents.claude import wiring
from clawd_wrap.agents.claude.install import client
from clawd_wrap.agents.claude.install.settings_file import SCOPES, scopes_here
from clawd_wrap.cli.plans import carry_out, dry_run_option
from clawd_wrap.cli.screen import yes_option
from clawd_wrap.install import rc_file
from clawd_wrap.install.changes import Plan
from clawd_wrap.shells import saved
from clawd_wrap.shells.init import init_code
from clawd_wrap.shells.saved import SHELLS


@click.command("install")
@click.option("--scope", type=click.Choice(SCOPES), help="Which of Claude Code's settings to change. [default: user]")
@click.option(
    "--route",
    type=click.Choice(wiring.ROUTES),
    help="How Claude's test commands reach the wrapper. [default: functions, or the one installed]",
)
@click.option(
    "--shell",
    type=click.Choice([*SHELLS, "auto"]),
    is_flag=False,
    flag_value="auto",
    help="Wire clawd into your shell instead. Without a name, the one in SHELL.",
)
@yes_option
@dry_run_option
def install_command(scope: str | None, route: str | None, shell: str | None, yes: bool, dry_run: bool) -> None:
    """Wire clawd into Claude Code, or into your shell.

    Shows what will change and keeps a backup. `clawd uninstall` undoes it.
    """
    if shell and (scope or route):
        raise click.UsageError("--scope and --route are for Claude Code; run --shell on its own.")
    if shell:
        plan = rc_file.plan_install(rc_file.login_shell() if shell == "auto" else shell)
        done = "Installed. Open a new shell and run your tests as usual."
    else:
        plan = client.plan_install(scope or "user", route)
        done = "Installed. Start a new Claude Code session; `clawd doctor` checks the wiring."
    carry_out(plan, yes=yes, dry_run=dry_run, done=done, idle="Already installed: nothing to change.")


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
def uninstall_command(scope: str | None, shell: str | None, yes: bool, dry_run: bool) -> None:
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


@click.command("shell-init")
@click.argument("shell", type=click.Choice(saved.SHELLS))
@click.option("--save", is_flag=True, help="Also renew the saved copy that `clawd install --shell` loads.")
def shell_init_command(shell: str, save: bool) -> None:
    """Print the functions for a shell's start-up file.

    They send test commands through the wrapper and run all other commands directly.
    """
    click.echo(os.fsencode(init_code(shell)), nl=False)
    if save:
        saved.save(shell)
