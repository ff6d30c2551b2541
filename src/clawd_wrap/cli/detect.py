import click

from clawd_wrap.cli._screen import echo_json
from clawd_wrap.reading.detect import detect_argv, detect_line
from clawd_wrap.render.detection import detection_fields, detection_lines


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON; the boss is null if there is none.")
@click.argument("line", nargs=-1, required=True)
def command(line: tuple[str, ...], as_json: bool) -> None:
    """Say which boss a shell command line would fight.

    LINE is one quoted shell line, or -- and then a command with its arguments. Nothing is run.
    """
    found = detect_line(line[0]) if len(line) == 1 else detect_argv(line)
    if as_json:
        echo_json(detection_fields(found))
    else:
        click.echo("\n".join(detection_lines(found)))
