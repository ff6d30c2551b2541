import click

from clawd_wrap.cli.screen import echo_json, json_option, looking, open_screen
from clawd_wrap.ledger.status import status_of
from clawd_wrap.pet.display import pet_rows
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.failing import status_lines
from clawd_wrap.render.rows import legend


@click.command("status")
@json_option
def status_command(as_json: bool = False) -> None:
    """Show the pet and this project's bosses."""
    settings, look, columns, now = open_screen()
    with looking() as (db, project):
        scene = load_scene(db, project, settings, now)
        status = status_of(db, project, scene, now)
    if as_json:
        echo_json(status)
    else:
        rows = pet_rows(scene, settings, look, now, columns)
        lines = status_lines(rows, status["bosses"], project, look, columns)
        click.echo("\n".join(lines if scene.hidden else [*lines, legend(scene.pet, look)]))
