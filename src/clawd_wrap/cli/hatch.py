from pathlib import Path

import click

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import inert, plural
from clawd_wrap.cli.pet import creature_of
from clawd_wrap.cli.screen import Screen, can_ask, changing, open_screen, yes_option
from clawd_wrap.pet import notes, roster
from clawd_wrap.pet.note_sources import NAMES, chosen_source
from clawd_wrap.render.pet_sheet import portrait
from clawd_wrap.settings import editor, load_settings
from clawd_wrap.store import documents, reading


@click.command("hatch")
@click.option("--name", help="What to call the pet.")
@click.option("--from-zero", is_flag=True, help="Notes that exist already earn no XP.")
@yes_option
def hatch_command(name: str | None, from_zero: bool, yes: bool) -> None:
    """Hatch the egg now, instead of at its first fight."""
    screen = open_screen()
    name = name if name is None else roster.checked_name(name)
    pet = screen.scene().pet
    if name and pet.hatched_at is not None:
        _rename(screen, pet.name, name, from_zero)
        return
    with reading() as db:
        first = not documents.get(db, "hatch asked")
    if first and can_ask() and not yes:
        from_zero = _ask_about_notes(screen, from_zero)
        name = name or _ask_name(screen)
    with changing() as (db, project):
        documents.put(db, "hatch asked", "", True)
        meal = roster.hatch(db, project, screen.now, name)
    fed = notes.recount(from_zero=from_zero).xp if first or from_zero else 0
    _introduce(screen, hatched=meal.hatched, fed=fed)


def _rename(screen: Screen, old: str, new: str, from_zero: bool) -> None:
    """The questions about notes wait for a plain `clawd hatch`."""
    with changing() as (db, project):
        roster.hatch(db, project, screen.now, new)
    if from_zero:
        notes.recount(from_zero=True)
    click.echo(f"{screen.look.safe(old)} had hatched already, and is now called {screen.look.safe(new)}.")


def _ask_about_notes(screen: Screen, from_zero: bool) -> bool:
    click.echo("Markdown notes can feed your pet. They are counted, never opened.")
    counts = {source.name: source.found for source in notes.sources(screen.settings)}
    click.echo(f"  memory  Claude Code's memory files ({counts['memory']:,} found)")
    click.echo("  folder  a folder of notes\n  vault   a folder with weights for its directories\n  off     no notes")
    choices = click.Choice([*NAMES, "off"])
    source = click.prompt("Which notes?", type=choices, default=chosen_source(screen.settings), show_choices=False)
    if source in ("folder", "vault"):
        editor.set_value("notes.folder", _ask_folder(screen.settings.text("notes.folder")))
    if source != chosen_source(load_settings()):
        editor.set_value("notes.source", source)
    found = next((each for each in notes.sources(load_settings()) if each.name == source and each.found), None)
    if from_zero or found is None:
        return from_zero
    return not click.confirm(f"Count the {plural(found.found, 'note')} already there ({found.xp:,} XP)?", default=True)


def _ask_folder(default: str) -> str:
    while not (folder := Path(click.prompt("Which folder?", default=default or None)).expanduser()).is_dir():
        click.echo(f"{inert(str(folder))} is not a folder.")
    return str(folder.absolute())


def _ask_name(screen: Screen) -> str | None:
    current = screen.scene().pet.name
    while True:
        answer = click.prompt("What is its name?", default=inert(current))
        try:
            return None if answer == current else roster.checked_name(answer)
        except ClawdError as error:
            click.echo(f"{str(error).capitalize()}.")


def _introduce(screen: Screen, *, hatched: bool, fed: int) -> None:
    scene = screen.scene()
    name = screen.look.safe(scene.pet.name)
    lines = portrait(creature_of(scene.pet, screen.settings), scene, screen.now, screen.look, screen.columns)
    news = f"{name} has hatched!" if hatched else f"{name} had hatched already; `clawd roster new` lays another egg."
    click.echo("\n".join([*lines, "", news + (f" Your notes fed it {fed:,} XP." if fed else "")]))
