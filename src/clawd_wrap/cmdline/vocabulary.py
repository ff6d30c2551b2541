"""A quick first look at a command line, for paths that cannot afford the plugins or the parser."""

from __future__ import annotations

import os
import sys

from clawd_wrap.base import cache
from clawd_wrap.registry.entries import switched_off

_SPLITS = str.maketrans(dict.fromkeys(";&|()<>`/@=", " ") | dict.fromkeys("'\"\\", ""))


def may_run_tests(line: str) -> bool:
    """False only if detection would find no test command in `line`."""
    if "$'" in line:  # its escapes can spell anything
        return True
    joined = line.replace("\\\r\n", "").replace("\\\n", "")
    text = (line if joined == line else f"{line} {joined}").replace('$"', "").translate(_SPLITS)
    words = set(text.split())
    names = words | {plain_name(word) for word in words}
    glued = [word for word in names if word.startswith("-")]  # python -mpytest
    return any(
        (name in names or any(word.endswith(name) for word in glued))
        and (not (whole or pieces) or not words.isdisjoint(whole) or any(piece in text for piece in pieces))
        for name, whole, pieces in vocabulary()
    )


def vocabulary() -> list[tuple[str, list[str], list[str]]]:
    """Each runner's name, with the whole words and the pieces of words of which a test run must have one."""
    return cache.remember("vocabulary", (plugins_stamp(), switched_off()), _vocabulary)


def plugins_stamp() -> list[tuple[str, tuple[int, int, int] | None]]:
    """Changes when a package is installed or removed: the stamp for whatever is cached from the plugins."""
    folders = [folder for folder in sys.path if os.path.basename(folder) in ("site-packages", "dist-packages")]
    folders += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return [(folder, cache.file_stamp(folder)) for folder in folders]


def plain_name(program: str) -> str:
    """`python3.12` and `pytest-3` without their versions."""
    return program.removesuffix(".exe").rstrip("0123456789.-")


def _vocabulary() -> list[tuple[str, list[str], list[str]]]:
    import re

    from clawd_wrap.registry.catalog import offers
    from clawd_wrap.sdk.command import Command

    known = []
    declared = (each for offer in offers() if offer.names for each in offer.commands())
    for command in (each for each in declared if isinstance(each, Command)):
        parts = {cue: re.split(r"\[[^][]*+\]|[*?;&|()<>`/@=]", cue) for cue in command.cues}
        whole = [cue for cue in parts if len(parts[cue]) == 1]
        pieces = [max(parts[cue], key=len) for cue in parts if len(parts[cue]) > 1]
        known += [(name, whole, pieces) for name in {*command.programs.split(), *command.modules.split()}]
    return known
