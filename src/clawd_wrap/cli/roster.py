import time

import click

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import inert
from clawd_wrap.cli.screen import can_ask, changing, echo_json, json_option, open_screen, yes_option
from clawd_wrap.game.pet import Pet
from clawd_wrap.pet import roster
from clawd_wrap.pet.buddy import buddy_path, read_buddy
from clawd_wrap.pet.feeding import resident
from clawd_wrap.render.roster import roster_fields, roster_lines
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, pets

_EGG_LAID = "A new egg has the focus. It hatches at its first fight, or with `clawd hatch`."


@click.group("roster", invoke_without_command=True)
@json_option
@click.pass_context
def roster_command(ctx: click.Context, as_json: bool) -> None:
    """List, switch, rename and retire pets.

    PET is a name or a number from the list. No pet is ever deleted.
    """
    if ctx.invoked_subcommand:
        return
    screen = open_screen()
    with changing() as (db, project):
        here = resident(db, project, screen.now)
        fields = roster_fields(pets.every(db), pets.focus_map(db), here, screen.settings.text("name"))
    if as_json:
        echo_json({"pets": fields})
    else:
        click.echo("\n".join(roster_lines(fields, screen.look, screen.columns)))


@roster_command.command("new")
@click.option("--retire/--keep", default=None, help="Retire the current pet, or keep it waiting (the default).")
@yes_option
def new(retire: bool | None, yes: bool) -> None:
    """Lay a new egg, which takes the focus."""
    if retire is None and not yes:
        if not can_ask():
            raise ClawdError("say what becomes of the current pet: --keep (or --yes), or --retire")
        choice = click.Choice(["keep", "retire", "cancel"])
        answer = click.prompt("What becomes of the current pet?", type=choice, default="keep")
        if answer == "cancel":
            return
        retire = answer == "retire"
    with changing() as (db, project):
        roster.lay_new_egg(db, project, time.time(), retire_current=bool(retire))
    click.echo(_EGG_LAID)


@roster_command.command("focus")
@click.argument("pet", required=False)
@click.option("--here", is_flag=True, help="Only in this repository; with no PET, a new egg.")
@click.option("--unpin", is_flag=True, help="Undo --here for this repository.")
def focus(pet: str | None, here: bool, unpin: bool) -> None:
    """Choose the pet that gains XP, or call one back."""
    if not (pet or here or unpin):
        raise click.UsageError("Name a pet, or give --here or --unpin.")
    with changing() as (db, project):
        said = [_unpin(db, project)] if unpin else []
        if pet:
            said.append(_focus(db, project, _find(db, project, pet), here))
        elif here and project in pets.focus_map(db):
            said.append("This repository already has a pet of its own.")
        elif here:
            roster.lay_new_egg(db, project, time.time(), here=True)
            said.append(f"This repository has a pet of its own. {_EGG_LAID}")
    click.echo("\n".join(said))


@roster_command.command("retire")
@click.argument("pet", required=False)
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
def retire(pet: str | None) -> None:
    """Retire a pet, by default the focused one."""
    with changing() as (db, project):
        leaving = _find(db, project, pet)
        egg = roster.retire(db, leaving, time.time())
    click.echo(f"{_name(leaving)} has retired; `clawd roster focus` calls it back." + (f" {_EGG_LAID}" if egg else ""))


@roster_command.command("rename")
@click.argument("words", nargs=-1, required=True, metavar="[PET] NAME")
def rename(words: tuple[str, ...]) -> None:
    """Rename a pet, by default the focused one."""
    if len(words) > 2:
        raise click.UsageError("Put quotes around a name with spaces.")
    with changing() as (db, project):
        pet = _find(db, project, words[0] if len(words) == 2 else None)
        renamed = roster.rename(db, pet, words[-1])
    click.echo(f"{_name(pet)} is now called {_name(renamed)}.")


@roster_command.command("import-buddy")
def import_buddy() -> None:
    """Adopt the name and personality of Claude Code's old /buddy."""
    if (buddy := read_buddy()) is None:
        click.echo(f"There is no buddy in {inert(buddy_path())}.")
        return
    with changing() as (db, project):
        pet = roster.adopt(db, project, *buddy, time.time())
        focused = resident(db, project, time.time()).seed == pet.seed
    click.echo(f"{_name(pet)} has moved in." + ("" if focused else " It waits in the roster."))


def _find(db: Db, project: str, who: str | None) -> Pet:
    current = resident(db, project, time.time())
    return roster.find(db, who, load_settings().text("name")) if who else current


def _focus(db: Db, project: str, pet: Pet, here: bool) -> str:
    roster.focus(db, pet, project if here else pets.EVERYWHERE, time.time())
    if here:
        return f"{_name(pet)} has the focus in this repository."
    pinned = pets.focus_map(db).get(project, pet.seed) != pet.seed
    return f"{_name(pet)} has the focus" + (", except here: this repository has its own pet." if pinned else ".")


def _unpin(db: Db, project: str) -> str:
    had_one = roster.unpin(db, project)
    return "This repository follows the focus again." if had_one else "This repository has no pet of its own."


def _name(pet: Pet) -> str:
    return inert(pet.name or load_settings().text("name"))
