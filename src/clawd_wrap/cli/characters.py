"""Previews of species and forms."""

import os

import click

from clawd_wrap.cli.pet import creature_of
from clawd_wrap.cli.screen import open_screen
from clawd_wrap.game.identity import SPECIES
from clawd_wrap.game.pet import FORMS
from clawd_wrap.game.scene import MOODS
from clawd_wrap.render import gallery
from clawd_wrap.render.characters.loader import built_in, load_character
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.pet_sheet import next_form, portrait, with_xp
from clawd_wrap.render.sprites import Expression


@click.command("gallery")
@click.argument("character", required=False)
@click.option(
    "--form", type=click.Choice(FORMS[1:]), default="kid", show_default=True, help="The form that shows each mood."
)
@click.option(
    "--mood", type=click.Choice(MOODS), default="content", show_default=True, help="The mood that each form wears."
)
@click.option("--bosses", is_flag=True, help="Show the bosses instead.")
def gallery_command(character: str | None, form: str, mood: str, bosses: bool) -> None:
    """Show every species, form and mood.

    CHARACTER is a species, the name of one of your own characters, or the path of a character file to check.
    """
    _, look, columns, _ = open_screen()
    if bosses:
        if character:
            raise click.UsageError("--bosses takes no CHARACTER.")
        click.echo("\n".join(gallery.bosses(look, columns)[:-1]))
        return
    characters = [load_character(character, os.getcwd())] if character else [built_in(name) for name in SPECIES]
    lines = [] if character else gallery.eggs(look, columns)
    for each in characters:
        lines += gallery.growth(each, Expression("moods", mood), look, columns)
    lines += gallery.moods(Creature(characters[0], form), look, columns)
    click.echo("\n".join(lines[:-1]))


@click.command("simulate")
@click.argument("xp", type=click.IntRange(0, 10**9))
def simulate_command(xp: int) -> None:
    """Preview the pet with this much XP in all.

    The preview takes the pet to be old enough for its level, and changes nothing.
    """
    screen = open_screen()
    scene = screen.scene()
    pet = with_xp(scene.pet, xp, screen.now)
    creature = creature_of(pet, screen.settings)
    click.echo("\n".join(portrait(creature, scene._replace(pet=pet), screen.now, screen.look, screen.columns)))
    click.echo(f"\nNext: {next_form(pet, screen.now)}.\nA preview at {xp:,} XP; the pet still has {scene.pet.xp:,}.")
