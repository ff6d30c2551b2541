"""Which plugins there are, found without importing any."""

from __future__ import annotations

import importlib
import os
import sys
from typing import TYPE_CHECKING

from clawd_wrap.base import cache

if TYPE_CHECKING:
    from importlib.metadata import Distribution

BUILT_IN = "clawd_runners"
COMMANDS, READERS = "clawd_commands", "clawd_readers"
"""The hooks through which plugins offer things."""


def built_in_folder() -> str:
    return importlib.import_module(BUILT_IN).__path__[0]


def built_in() -> list[str]:
    """The built-in plugins: each module and folder of `BUILT_IN` whose name is not private."""
    with os.scandir(built_in_folder()) as entries:
        names = {entry.name.removesuffix(".py") for entry in entries if entry.name.endswith(".py") or entry.is_dir()}
    return [f"{BUILT_IN}.{name}" for name in sorted(names) if name[0].isalpha()]


def added() -> list[str]:
    """The values of the installed entry points that are switched on."""
    built_in_folder()  # under launcher.py, this import completes sys.path
    stamp = ([(path, cache.file_stamp(path or ".")) for path in sys.path], switched_off())
    return cache.remember("entry-points-isolated" if sys.flags.isolated else "entry-points", stamp, _entry_points)


def switched_off() -> list[str]:
    return list(map(_normal, os.environ.get("CLAWD_DISABLE_PLUGINS", "").replace(",", " ").split()))


def is_switched_off(name: str, package: Distribution | None) -> bool:
    unwanted = switched_off()
    return bool(unwanted) and (_normal(name) in unwanted or _normal((package and package.name) or "") in unwanted)


def _normal(name: str) -> str:
    return name.lower().replace("_", "-").replace(".", "-")


def _entry_points() -> list[str]:
    from importlib.metadata import entry_points

    points = entry_points(group="clawd")
    return list(dict.fromkeys(point.value for point in points if not is_switched_off(point.name, point.dist)))
