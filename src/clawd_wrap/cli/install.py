"""Setting clawd up, and undoing that."""

import os
from contextlib import suppress

import click

from clawd_wrap.agents.adapter import AGENTS, DEFAULT_AGENT
from clawd_wrap.agents.claude import install
from clawd_wrap.agents.claude.locations import SCOPES
from clawd_wrap.agents.install.installer import OTHER_AGENTS, installer_of, is_on_this_machine
from clawd_wrap.base.errors import ClawdError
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
    type=click.Choice(install.ROUTES),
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
    """Wire clawd into a coding agent, or into your shell.

    Shows what will change and keeps a backup. `clawd uninstall` undoes it.
    """
    if shell and (agent or scope or route):
        raise click.UsageError("--agent, --scope and --route are for a coding agent; run --shell on its own.")
    _refuse_claudes_options(agent, scope, route)
    if shell:
        plan = rc_file.plan_install(rc_file.login_shell() if shell == "auto" else shell)
        done = "Installed. Open a new shell and run your tests as usual."
    else:
        plan = installer_of(agent).plan_install() if agent in OTHER_AGENTS else install.plan_install(scope, route)
        plan = plan._replace(notes=plan.notes + ([] if agent else _other_agents_found()))
        title = AGENTS[agent or DEFAULT_AGENT].title
        done = f"Installed. Start a new {title} session; `clawd doctor` checks the wiring."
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
    """Take clawd out of your coding agents and your shell.

    Removes only what `clawd install` added. The pet and the ledger stay.
    """
    everywhere = not (agent or scope or shell)
    _refuse_claudes_options(agent, scope)
    others = [name for name in OTHER_AGENTS if everywhere or name == agent]
    shells = [name for name in SHELLS if everywhere or shell in (name, "all")]
    steps = install.plan_uninstall(scope) if everywhere or agent == DEFAULT_AGENT or (scope and not agent) else []
    steps += [step for name in others for step in installer_of(name).plan_uninstall()]
    steps += [step for name in shells for step in rc_file.plan_uninstall(name)]
    done = "Uninstalled. Your pet and its ledger are kept."
    carry_out(Plan(steps, []), yes=yes, dry_run=dry_run, done=done, idle="Not installed: nothing to change.")


def _refuse_claudes_options(agent: str | None, scope: str | None, route: str | None = None) -> None:
    if agent in OTHER_AGENTS and (route or scope not in (None, "user")):
        raise click.UsageError(f"--scope and --route are for Claude Code; {agent} is wired in your user settings.")


def _other_agents_found() -> list[str]:
    notes = []
    for name in filter(is_on_this_machine, OTHER_AGENTS):
        with suppress(ClawdError, OSError):  # only a file that names clawd is parsed
            if installer_of(name).wiring() is None:
                notes.append(f"{AGENTS[name].title} is here too: `clawd install --agent {name}` wires it.")
    return notes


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
