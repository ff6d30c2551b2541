"""What the commands that print have in common."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import click

from clawd_wrap.base.ci_commands import disarmed
from clawd_wrap.base.text import inert
from clawd_wrap.game.scene import Scene
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.look import Look, look_for
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store import Db, reading, writing

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Ask nothing.")


class Screen(NamedTuple):
    settings: Settings
    look: Look
    columns: int
    now: float

    def scene(self) -> Scene:
        """The pet and the bosses of the project that holds the working folder."""
        with looking() as (db, project):
            return load_scene(db, project, self.settings, self.now)


def open_screen() -> Screen:
    """Loads the settings, and names the bad ones on stderr."""
    settings = load_settings()
    warn_of(settings.problems)
    look = look_for(settings, terminal=sys.stdout.isatty())
    return Screen(settings, look, shutil.get_terminal_size((120, 24)).columns, time.time())


def warn_of(problems: Iterable[str]) -> None:
    for problem in problems:
        click.echo(f"clawd: {inert(problem)}", err=True)


@contextmanager
def looking() -> Iterator[tuple[Db, str]]:
    """A view of the store, and the project that holds the working folder."""
    with reading() as db:
        yield db, project_of(db, os.getcwd())


@contextmanager
def changing() -> Iterator[tuple[Db, str]]:
    """The same in a write transaction."""
    with writing() as db:
        yield db, project_of(db, os.getcwd())


def echo_json(fields: dict[str, Any]) -> None:
    echo_exactly(json.dumps({"schema": 1, **fields}))


def echo_exactly(text: str) -> None:
    """For what is copied or read by a program: no line is broken to fit the terminal."""
    click.echo(os.fsencode(disarmed(text)))


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
