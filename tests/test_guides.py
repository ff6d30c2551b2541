"""The manual's commands: all of them parse, and those in a `console` block are typed into a real shell."""

import re
import shlex
from pathlib import Path

import click
import pytest

from clawd_wrap.cli import clawd
from clawd_wrap.settings.editor import parse_value
from tests.support.git import commit_all
from tests.support.terminal import PROMPT, Terminal
from tests.test_docs import DOCS, PAGES

BLOCK = re.compile(r"(?ms)^(?:`(?P<file>[\w./]+)`:\n\n)?```(?P<kind>\w*)\n(?P<text>.*?)^```")
CHAIN = ("getting-started.md", "fixing-failures.md", "pet.md")


def command_lines(page):
    text = page.read_text(encoding="utf-8")
    blocks = [block["text"] for block in BLOCK.finditer(text) if block["kind"] in ("sh", "console")]
    return re.findall(r"(?m)(?:^|\$ |\| )clawd (.+)", "".join(blocks))


def parse(command, words):
    if isinstance(command, click.Group) and words and not words[0].startswith("-"):
        child = command.get_command(click.Context(command), words[0])
        assert child, f"no command {words[0]}"
        return parse(child, words[1:])
    return command.make_parser(click.Context(command, **command.context_settings)).parse_args(words)[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_parses(page):
    for line in command_lines(page):
        words = shlex.split(line, comments=True)
        values = parse(clawd, list(words))
        if words[:2] == ["config", "set"]:
            parse_value(values["key"], values["value"])


@pytest.mark.parametrize("line", ["why --cause", "roster rehome", "fight"])
def test_a_wrong_command_is_caught(line):
    with pytest.raises((AssertionError, click.UsageError)):
        parse(clawd, line.split())


def test_the_guides_can_be_followed_in_order(project):
    """Each line that a guide shows under a command is on the screen, where `…` stands for any text."""
    blocks = [block for name in CHAIN for block in BLOCK.finditer((DOCS / name).read_text(encoding="utf-8"))]
    for block in blocks:
        if block["file"]:
            Path(block["file"]).write_text(block["text"])
    commit_all(project)
    steps = [
        step for block in blocks if block["kind"] == "console" for step in re.split(r"(?m)^\$ ", block["text"])[1:]
    ]
    assert len(steps) > 20
    with Terminal.shell(columns=100, rows=300) as terminal:
        for step in steps:
            command, *shown = step.splitlines()
            screen = typed(terminal, command)
            for line in filter(None, shown):
                assert re.search(".*".join(map(re.escape, line.strip().split("…"))), screen), f"{line}\n{screen}"
            assert shown or screen.endswith(f"status 0\n{PROMPT}"), screen


def typed(terminal, command):
    terminal.type(f"printf '\\033[H\\033[J'\n{command}; echo status $?\n")
    terminal.expect(PROMPT)
    terminal.expect(PROMPT)
    return "\n".join(terminal.lines)
