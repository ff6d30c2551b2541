"""Looking at the pet, petting it and hiding it."""

import os

import click

from clawd_wrap.base.text import inert, plural
from clawd_wrap.cli.screen import changing, echo_json, json_option, looking, open_screen, warn_of
from clawd_wrap.game.pet import Pet
from clawd_wrap.ledger.history import last_victory
from clawd_wrap.pet.card import write_card, write_victory_card
from clawd_wrap.pet.display import pet_rows
from clawd_wrap.pet.roster import pet_the_pet
from clawd_wrap.pet.scene import set_hidden
from clawd_wrap.render.creature import Creature, creature_for
from clawd_wrap.render.pet_sheet import facts, sheet
from clawd_wrap.repo.survey import check_in
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store import writing


def creature_of(pet: Pet, settings: Settings) -> Creature:
    """Names a bad `character` setting on stderr."""
    creature = creature_for(pet, settings)
    if creature.problem:
        click.echo(f"clawd: {creature.problem}; drawing the default", err=True)
    return creature


@click.command("pet")
def pet_command() -> None:
    """Pet the pet."""
    screen = open_screen()
    with changing() as (db, project):
        pet_the_pet(db, project, screen.now)
    scene = screen.scene()
    rows = pet_rows(scene._replace(hidden=False), screen.settings, screen.look, screen.now, screen.columns)
    click.echo(f"{rows[0]}\n{screen.look.safe(scene.pet.name)} has been petted {plural(scene.pet.pettings, 'time')}.")


@click.command("whoami")
@json_option
def whoami_command(as_json: bool) -> None:
    """Show the pet's full sheet."""
    screen = open_screen()
    scene = screen.scene()
    creature = creature_of(scene.pet, screen.settings)
    if as_json:
        echo_json(facts(creature, scene, screen.now))
    else:
        click.echo("\n".join(sheet(creature, scene, screen.now, screen.look, screen.columns)))


@click.command("hide")
def hide_command() -> None:
    """Hide the pet; it keeps earning XP."""
    with writing() as db:
        set_hidden(db, True)
    click.echo("The pet is hidden, and keeps earning XP. `clawd show` brings it back.")


@click.command("show")
def show_command() -> None:
    """Bring a hidden pet back."""
    with writing() as db:
        set_hidden(db, False)
    wanted = load_settings().flag("pet")
    click.echo("The pet is back." if wanted else "The setting pet is false; `clawd config set pet true` shows it.")


@click.command("card")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Where to write it; - is stdout. [default: clawd-card.svg or clawd-fight.svg]",
)
@click.option("--png", is_flag=True, help="Write a PNG instead of an SVG. Needs the png extra.")
@click.option("--fight", is_flag=True, help="Draw this project's last victory instead.")
def card_command(output: str | None, png: bool, fight: bool) -> None:
    """Write a share card of the pet and this repository."""
    destination = output or f"clawd-{'fight' if fight else 'card'}.{'png' if png else 'svg'}"
    if fight:
        with looking() as (db, project):
            victory = last_victory(db, project)
        write_victory_card(destination, os.getcwd(), victory, png=png)
    else:
        repository = check_in(os.getcwd())
        warn_of(repository.problems)
        write_card(destination, os.getcwd(), repository.vitals._asdict(), repository.mood, png=png)
    if destination != "-":
        click.echo(f"Wrote {inert(destination)}")
