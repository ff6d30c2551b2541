"""`python -m scripts.references` writes the references of commands, settings and runners from the program itself."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from clawd_wrap.cli import GROUPS, clawd
from clawd_wrap.cmdline.declarations import declared
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.settings.spec import catalog, spell

DOCS = Path(__file__).resolve().parents[1] / "docs"
RECORDINGS = DOCS.parent / "tests/corpus/runs"
MARK = "<!-- Below, written by `make docs`. -->\n"


def commands() -> Iterator[str]:
    root = click.Context(clawd, info_name="clawd", terminal_width=100, max_content_width=100)
    for title, names in GROUPS.items():
        yield f"## {title}\n"
        for name in names:
            yield from _help(clawd.get_command(root, name), name, root)


def _help(command: click.Command | None, name: str, parent: click.Context) -> Iterator[str]:
    assert command, f"{name} is in the help but is no command"
    context = click.Context(command, parent, name, help_option_names=[])
    yield f"### {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from _help(child, child_name, context)


def settings() -> Iterator[str]:
    yield "| Setting | Default | Values | Meaning |\n|---|---|---|---|"
    for setting in catalog().values():
        yield f"| `{setting.key}` | `{spell(setting.default)}` | {setting.expected} | {setting.help} |"


def runners() -> Iterator[str]:
    yield "| Boss | Example | Checked on |\n|---|---|---|"
    truths = [json.loads(path.read_bytes()) for path in sorted(RECORDINGS.glob("*/*.json"))]
    recorded = {
        found.boss for truth in truths if truth["verdict"] == "failed" for found in detect_line(truth["command"])
    }
    for command in sorted((each for each in declared().commands if each.example), key=lambda each: each.boss):
        checked = "real output" if command.boss in recorded else "**its documented format only**"
        yield f"| {command.boss} | `{command.example}` | {checked} |"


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
