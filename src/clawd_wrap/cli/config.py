import click

from clawd_wrap.base.folders import config_path
from clawd_wrap.base.text import inert
from clawd_wrap.cli.screen import echo_exactly, echo_json, json_option, open_screen
from clawd_wrap.render.characters.loader import load_character
from clawd_wrap.settings import editor, settings_path
from clawd_wrap.settings.spec import catalog, find, spell


def _complete_key(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [key for key in catalog() if key.startswith(typed)]


key_argument = click.argument("key", shell_complete=_complete_key)


@click.group("config", invoke_without_command=True)
@json_option
@click.pass_context
def config_command(ctx: click.Context, as_json: bool) -> None:
    """List, read and change the settings."""
    if ctx.invoked_subcommand:
        return
    settings, look, *_ = open_screen()
    if as_json:
        echo_json({"path": settings_path(), "settings": settings.values})
        return
    click.echo(look.paint(f"# {inert(settings_path())}", dim=True))
    for key, value in settings.values.items():
        click.echo(look.paint(inert(f"{key} = {spell(value)}"), bold=value != find(key).default))


@config_command.command("get")
@key_argument
def get(key: str) -> None:
    """Print a setting's value."""
    value = open_screen().settings.values[find(key).key]
    echo_exactly(inert(value if isinstance(value, str) else spell(value)))


@config_command.command("set", context_settings={"ignore_unknown_options": True})
@key_argument
@click.argument("value")
def set_(key: str, value: str) -> None:
    """Change a setting. The file's comments are kept."""
    if key == "character" and value:
        load_character(value, config_path())
    editor.set_value(key, editor.parse_value(key, value))


@config_command.command("unset")
@key_argument
def unset(key: str) -> None:
    """Go back to a setting's default."""
    editor.unset_value(key)


@config_command.command("path")
def path() -> None:
    """Print the path of the settings file."""
    echo_exactly(settings_path())
