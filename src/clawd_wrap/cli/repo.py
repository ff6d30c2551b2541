import os

import click

from clawd_wrap.cli.screen import echo_json, json_option, open_screen, warn_of
from clawd_wrap.pet.card import write_card
from clawd_wrap.render.vitals import terminal_view
from clawd_wrap.repo.report import as_fields, pay_and_report, write_report
from clawd_wrap.repo.survey import check_in

_FILE = click.Path(dir_okay=False, readable=False)


@click.command("repo")
@json_option
@click.option("--report", type=_FILE, help="Write a Markdown report, or JSON if FILE ends in .json.")
@click.option("--card", type=_FILE, help="Write the share card.")
@click.option("--github", is_flag=True, help="Ask GitHub whether the workflows pass. This uses the network.")
def repo_command(as_json: bool, report: str | None, card: str | None, github: bool) -> None:
    """Check in on this repository's four vitals."""
    printed = [as_json, report == "-", card == "-"].count(True)
    if printed > 1:
        raise click.UsageError("Only one of --json, --report - and --card - can have standard output.")
    settings, look, columns, now = open_screen()
    visit = check_in(os.getcwd(), settings, github=github)
    found = pay_and_report(visit, settings, now)
    warn_of(visit.problems)
    if as_json:
        echo_json(as_fields(found, now))
    elif not printed:
        click.echo("\n".join(terminal_view(found, look, now, columns)))
    if report:
        write_report(report, found, now)
    if card:
        write_card(card, visit.project, visit.vitals._asdict(), visit.mood)
