"""What clawd makes of a command line, and the plugins that tell it."""

import textwrap

import click

from clawd_wrap.cli.screen import Screen, echo_json, json_option, open_screen
from clawd_wrap.cmdline.detect import detect_argv, detect_line
from clawd_wrap.registry.plugins import Plugin, Plugins
from clawd_wrap.render.detection import detection_fields, detection_lines
from clawd_wrap.render.look import RED


@click.command("detect")
@click.option("--json", "as_json", is_flag=True, help="Print JSON; the boss is null if there is none.")
@click.argument("line", nargs=-1, required=True)
def detect_command(line: tuple[str, ...], as_json: bool) -> None:
    """Say which boss a shell command line would fight.

    LINE is one quoted shell line, or -- and then a command with its arguments. Nothing is run.
    """
    found = detect_line(line[0]) if len(line) == 1 else detect_argv(line)
    if as_json:
        echo_json(detection_fields(found))
    else:
        click.echo("\n".join(detection_lines(found)))


_NAME_CELLS = 24


@click.command("plugins")
@json_option
def plugins_command(as_json: bool) -> None:
    """List the plugins, their bosses, and any that are broken."""
    found = sorted(Plugins().all, key=lambda plugin: (not plugin.built_in, _source(plugin), plugin.entry.name))
    if as_json:
        echo_json({"plugins": [_as_json(plugin) for plugin in found]})
        return
    screen = open_screen()
    cells = min(max((len(plugin.entry.name) for plugin in found), default=0), _NAME_CELLS)
    for source in dict.fromkeys(map(_source, found)):
        click.echo(screen.look.paint(screen.look.safe(source), bold=True))
        for plugin in found:
            if _source(plugin) == source:
                click.echo("\n".join(_lines(plugin, cells, screen)))


def _source(plugin: Plugin) -> str:
    package = plugin.entry.dist
    return f"{package.name} {package.version}" if package else plugin.entry.module


def _bosses(plugin: Plugin) -> list[str]:
    bosses = (getattr(offer, "boss", "") for answer in plugin.answers for offer in answer.offered)
    return list(dict.fromkeys(filter(None, bosses)))


def _as_json(plugin: Plugin) -> dict[str, object]:
    package = plugin.entry.dist
    return {
        "name": plugin.entry.name,
        "package": package and package.name,
        "version": package and package.version,
        "built_in": plugin.built_in,
        "switched_off": plugin.switched_off,
        "bosses": _bosses(plugin),
        "broken": plugin.broken,
    }


def _lines(plugin: Plugin, cells: int, screen: Screen) -> list[str]:
    look = screen.look
    lines = textwrap.wrap(look.safe(" ".join(_bosses(plugin))), max(screen.columns - cells - 5, 20))
    for name, reason in plugin.broken.items():
        part = "" if name == plugin.entry.name else f"{name} is "
        lines.append(look.paint(look.safe(f"{part}broken, skipped: {reason}"), RED))
    first, *rest = lines or [
        look.paint("switched off by CLAWD_DISABLE_PLUGINS" if plugin.switched_off else "no boss", dim=True)
    ]
    return [f"  {look.safe(plugin.entry.name):<{cells}}  {first}", *(" " * (cells + 4) + line for line in rest)]
