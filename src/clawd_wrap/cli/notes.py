import click

from clawd_wrap.base.text import plural
from clawd_wrap.cli.screen import echo_json, json_option, open_screen
from clawd_wrap.pet.note_sources import Source
from clawd_wrap.pet.notes import Recount, recount, sources
from clawd_wrap.render.look import BLUE, GREEN, Look

_HOW_TO_START = "Notes are off. Choose some with `clawd config set notes.source memory` or `... set notes.folder DIR`."


@click.command("notes")
@click.option("--from-zero", is_flag=True, help="Pay nothing for the notes that are there now.")
@json_option
def notes_command(from_zero: bool, as_json: bool) -> None:
    """Recount the notes that feed the pet."""
    screen = open_screen()
    counted, found = recount(from_zero=from_zero), sources(screen.settings)
    chosen = counted.source.name if counted.source else None
    if as_json:
        listed = [
            {"name": s.name, "place": s.place or None, "count": s.found, "reason": s.reason or None} for s in found
        ]
        echo_json({"source": chosen, "xp": counted.xp, "mark": counted.mark, "sources": listed})
        return
    for source in found:
        click.echo(_row(source, source.name == chosen, screen.look))
    click.echo(_verdict(counted, screen.look))


def _row(source: Source, chosen: bool, look: Look) -> str:
    head = f"{look.pick('▸', '>') if chosen else ' '} {source.name:<7}{plural(source.found, 'note'):<14}"
    detail = look.safe(": ".join(filter(None, (source.reason, source.place))))
    return look.paint(head, GREEN if chosen else None, bold=chosen) + look.paint(detail, dim=True)


def _verdict(counted: Recount, look: Look) -> str:
    if counted.source is None:
        return _HOW_TO_START
    if counted.xp:
        return look.paint(f"+{counted.xp:,} XP", BLUE, bold=True)
    if counted.mark is None:
        return "Nothing was counted."
    return f"No new XP. The high-water mark is {plural(counted.mark, 'note')}."
