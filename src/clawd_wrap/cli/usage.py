import click

from clawd_wrap.claude.opinion import usage
from clawd_wrap.claude.opinion.usage_table import usage_lines
from clawd_wrap.cli._screen import echo_json, json_option, open_screen
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import reading


@click.command("usage")
@click.option(
    "--days", metavar="N", type=click.IntRange(1, usage.DAYS_KEPT), default=14, show_default=True, help="Days to show."
)
@json_option
def command(days: int, as_json: bool) -> None:
    """List the second opinion's calls, tokens and cost."""
    screen = open_screen()
    with reading() as db:
        entries = usage.since(db, usage.day_of(screen.now - (days - 1) * DAY))
    if as_json:
        echo_json({"usage": [{"day": day, "kind": kind, **spent._asdict()} for day, kind, spent in entries]})
    else:
        click.echo("\n".join(usage_lines(entries, screen.settings, screen.look, screen.now)))
