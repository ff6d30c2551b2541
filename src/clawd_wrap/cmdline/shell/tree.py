"""What a command line parses to."""

from __future__ import annotations

from typing import NamedTuple


class Word(NamedTuple):
    text: str
    """Without its quotes. Variables and substitutions stay as typed."""
    start: int | None
    """Its place in the line; None inside backticks or a heredoc."""


class Simple(NamedTuple):
    assignments: list[str]
    words: list[Word]
    fed: list[str]
    """The heredocs and here-strings on its standard input."""


class Group(NamedTuple):
    body: list[Step]
    opener: str
    """A bracket, or the keyword of a condition or loop."""


class Function(NamedTuple):
    name: str
    body: list[Step]


class Step(NamedTuple):
    """One command of a list or pipeline."""

    command: Simple | Group | Function
    substitutions: list[list[Step]]
    redirected: bool
    """Its output or errors go to a file."""
    negated: bool
    operator: str
    """What follows it: one of | && || & ; or nothing."""
