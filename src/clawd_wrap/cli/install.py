"""Setting clawd up, and undoing that."""

import os

import click

from clawd_wrap.agents.adapter import AGENTS, DEFAULT_AGENT
from clawd_wrap.agents.claude.install import wiring
from clawd_wrap.agents.claude.locations import SCOPES
from clawd_wrap.cli.plans import carry_out, dry_run_option
from clawd_wrap.cli.screen import yes_option
from clawd_wrap.install import rc_file
from clawd_wrap.install.changes import Plan
from clawd_wrap.shells import saved
from clawd_wrap.shells.init import init_code
from clawd_wrap.shells.saved import SHELLS


@click.command("install")
@click.option("--agent", type=click.Choice(list(AGENTS)), help=f"Which coding agent. [default: {DEFAULT_AGENT}]")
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
def install_command(
    agent: str | None, scope: str | None, route: str | None, shell: str | None, yes: bool, dry_run: bool
) -> None:
    """Wire clawd into Claude Code, or into your shell.

    Shows what will change and keeps a backup. `clawd uninstall` undoes it.
    """
    if shell and (agent or scope or route):
        raise click.UsageError("--agent, --scope and --route are for a coding agent; run --shell on its own.")
    if shell:
        plan = rc_file.plan_install(rc_file.login_shell() if shell == "auto" else shell)
        done = "Installed. Open a new shell and run your tests as usual."
    else:
        chosen = AGENTS[agent or DEFAULT_AGENT]
        plan = chosen.installer.plan_install(scope, route)
        done = f"Installed. Start a new {chosen.title} session; `clawd doctor` checks the wiring."
    carry_out(plan, yes=yes, dry_run=dry_run, done=done, idle="Already installed: nothing to change.")


@click.command("uninstall")
@click.option("--agent", type=click.Choice(list(AGENTS)), help="Only from this coding agent.")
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
def uninstall_command(agent: str | None, scope: str | None, shell: str | None, yes: bool, dry_run: bool) -> None:
    """Take clawd out of Claude Code and your shell.

    Removes only what `clawd install` added. The pet and the ledger stay.
    """
    everywhere = not (agent or scope or shell)
    agents = list(AGENTS) if everywhere else [agent or DEFAULT_AGENT] if agent or scope else []
    shells = [name for name in SHELLS if everywhere or shell in (name, "all")]
    steps = [step for name in agents for step in AGENTS[name].installer.plan_uninstall(scope)]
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
