import click

from clawd_wrap.claude import wiring
from clawd_wrap.claude.install import client, rc_file
from clawd_wrap.claude.install.settings_file import SCOPES
from clawd_wrap.cli._plans import carry_out, dry_run_option
from clawd_wrap.cli._screen import yes_option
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
def command(scope: str | None, route: str | None, shell: str | None, yes: bool, dry_run: bool) -> None:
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
