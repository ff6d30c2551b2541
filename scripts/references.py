"""`python -m scripts.references` writes the references of commands, settings and runners from the program itself."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from clawd_wrap.cli import GROUPS, clawd
from clawd_wrap.cmdline.declarations import declared
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.registry.catalog import reader_infos
from clawd_wrap.settings.spec import catalog, spell

DOCS = Path(__file__).resolve().parents[1] / "docs"
RECORDINGS = DOCS.parent / "tests/corpus/runs"
PUBLIC_LOGS = DOCS.parent / "tests/corpus/public-logs.json"
_UNSPOKEN = ("[OPTIONS]", "[COMMAND] [ARGS]...")
_COMMON_OPTIONS = ("Print JSON.", "Ask nothing.")
_PLAIN_VALUES = ("text", "true or false", "a list", "a table")
MARK = "<!-- Below, written by `make docs`. -->\n"


def commands() -> Iterator[str]:
    root = click.Context(clawd, info_name="clawd")
    for title, names in GROUPS.items():
        yield f"## {title}\n"
        for name in names:
            yield from _help(clawd.get_command(root, name), name, root)


def _help(command: click.Command | None, name: str, parent: click.Context) -> Iterator[str]:
    assert command, f"{name} is in the help but is no command"
    context = click.Context(command, parent, name, help_option_names=[])
    operands = [piece for piece in command.collect_usage_pieces(context) if piece not in _UNSPOKEN]
    options = [record for each in command.params if (record := each.get_help_record(context)) and record[1]]
    plain = [f"[{flags}]" for flags, text in options if text in _COMMON_OPTIONS]
    about = " ".join((command.help or "").partition("\b")[0].split())
    yield f"**`{' '.join([context.command_path, *operands, *plain]).replace('-y, ', '')}`** {about}\n"
    if listed := [f"- `{flags}` {' '.join(text.split())}" for flags, text in options if text not in _COMMON_OPTIONS]:
        yield "\n".join(listed) + "\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from _help(child, child_name, context)


def settings() -> Iterator[str]:
    for setting in catalog().values():
        values = "" if setting.expected in _PLAIN_VALUES else f" ({setting.expected.removeprefix('one of ')})"
        yield f"- `{setting.key} = {spell(setting.default)}` {setting.help}{values}"


def runners() -> Iterator[str]:
    yield "| Boss | Example | Real runs | Public logs |\n|---|---|---|---|"
    examples = {info.boss: "any, by its output" for info in reader_infos() if not info.is_launcher}
    examples |= {command.boss: f"`{command.example}`" for command in declared().commands if command.example}
    versions, public = _recorded_versions(), json.loads(PUBLIC_LOGS.read_bytes())
    for boss, example in sorted(examples.items()):
        runs = ", ".join(versions[boss]) or ("none" if boss in public else "**none: its documented format only**")
        yield f"| {boss} | {example} | {runs} | {public.get(boss, '')} |"


def _recorded_versions() -> dict[str, list[str]]:
    """By boss, the tools of which the corpus holds a failing run."""
    commands = {command.boss for command in declared().commands}
    tools: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for truth in (json.loads(path.read_bytes()) for path in sorted(RECORDINGS.glob("*/*.json"))):
        called = [found.boss for found in detect_line(truth["command"])]
        tool = re.match(r".*? v?\d[\d.]*|.+", truth["tool"].replace("(", "").replace(",", ""))
        if truth["verdict"] == "failed" and tool:
            for boss in [boss for boss in truth["boss"] if boss not in commands] or called:
                tools[boss][tool[0].lower()] = tool[0]
    return defaultdict(list, {boss: _most_exact(named) for boss, named in tools.items()})


def _most_exact(tools: dict[str, str]) -> list[str]:
    return [tools[key] for key in sorted(tools) if not any(other.startswith(f"{key}.") for other in tools)]


def pages() -> dict[Path, str]:
    """Each page as it should be: what stands above the mark, then the generated part."""
    parts = {DOCS / "commands.md": commands(), DOCS / "settings.md": settings(), DOCS / "runners.md": runners()}
    return {
        path: f"{path.read_text(encoding='utf-8').partition(MARK)[0]}{MARK}\n" + "\n".join(lines).rstrip() + "\n"
        for path, lines in parts.items()
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
