"""What the plugins offer, so that a command imports only the built-in modules that it turns out to need.

Other plugins, and a built-in one that is broken, are loaded every time: nothing tells when what they offer changes.
"""

from __future__ import annotations

import functools
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from clawd_wrap import sdk
from clawd_wrap.base import cache, faults
from clawd_wrap.sdk.command import Command, Launcher
from clawd_wrap.sdk.reader import LauncherReader, Reader
from clawd_wrap.sdk.rules import Patterns

BUILT_IN = "clawd_runners"
Kind = type[Reader]


class Card:
    """What must be known of a reader while it sleeps."""

    def __init__(self, load: Callable[[], Kind], facts: tuple[Any, ...]) -> None:
        self.load = load
        self.name: str
        self.boss: str
        self.also: tuple[str, ...]
        self.wake: Patterns
        self.is_launcher: bool
        self.repaints: str
        self.name, self.boss, self.also, self.wake, self.is_launcher, self.repaints = facts

    def skip(self, error: BaseException) -> None:
        faults.warn(f"reader {self.name} skipped: {faults.describe(error)}", error)


card_of: Callable[..., Card] = functools.cache(lambda kind: Card(lambda: kind, _facts(kind)))


def _facts(kind: Kind) -> tuple[Any, ...]:
    repaints = kind.repaints if issubclass(kind, LauncherReader) else ""
    name = f"{kind.__module__}.{kind.__name__}"
    return name, kind.boss, kind.also, kind.wake, issubclass(kind, LauncherReader), repaints


class Offer(NamedTuple):
    """One module's."""

    commands: Callable[[], Sequence[Command | Launcher]]
    cards: list[Card]
    names: set[str]
    """The programs and Python modules that its commands answer to."""
    manifests: list[tuple[str, str]]
    """The boss and the manifests of each of its commands."""


@functools.cache
def offers() -> list[Offer]:
    # First, because under launcher.py this import completes sys.path.
    folder = importlib.import_module(BUILT_IN).__path__[0]
    stamp = [(path, cache.file_stamp(path or ".")) for path in sys.path]
    added = cache.remember("entry-points-isolated" if sys.flags.isolated else "entry-points", stamp, _entry_points)
    own = built_in()
    sources = [__file__, *_sources(folder), *_sources(sdk.__path__[0])]
    index = cache.remember("runners", (own, list(map(cache.file_stamp, sources))), lambda: _index(own))
    entries = dict.fromkeys([*added, *own])
    others = [entry for entry in entries if entry not in index]
    loaded = _loaded(others) if others else {}
    found = {entry: [_on_demand(*row) for row in rows] for entry, rows in index.items()} | loaded
    return [offer for entry in entries for offer in found.get(entry, ())]


@functools.cache
def cards() -> list[Card]:
    return [card for offer in offers() for card in offer.cards]


def built_in() -> list[str]:
    """The built-in plugins: each module and folder of `BUILT_IN` whose name is not private."""
    with os.scandir(importlib.import_module(BUILT_IN).__path__[0]) as entries:
        names = {entry.name.removesuffix(".py") for entry in entries if entry.name.endswith(".py") or entry.is_dir()}
    return [f"{BUILT_IN}.{name}" for name in sorted(names) if name[0].isalpha()]


def _sources(top: str) -> list[str]:
    with os.scandir(top) as entries:
        found = [entry for entry in entries if entry.name != "__pycache__"]
    return [path for entry in found for path in (_sources(entry.path) if entry.is_dir() else [entry.path])]


def _entry_points() -> list[str]:
    from importlib.metadata import entry_points

    return list(dict.fromkeys(entry.value for entry in entry_points(group="clawd")))


def _index(entries: list[str]) -> dict[str, list[tuple[Any, ...]]]:
    from clawd_wrap.registry.plugins import Plugins

    return {
        plugin.entry.value: [
            (module.name, list(map(_facts, module.readers)), *_summary(module.commands)) for module in plugin.modules
        ]
        for plugin in Plugins(entries).all
        if not plugin.broken
    }


def _summary(declared: Sequence[Command | Launcher]) -> tuple[set[str], list[tuple[str, str]]]:
    commands = [each for each in declared if isinstance(each, Command)]
    names = " ".join([*(each.programs for each in declared), *(each.modules for each in commands)])
    return set(names.split()), [(command.boss, command.manifests) for command in commands]


def _loaded(entries: list[str]) -> dict[str, list[Offer]]:
    from clawd_wrap.registry.plugins import Plugins

    loaded: dict[str, list[Offer]] = {}
    for plugin in Plugins(entries).with_warning().all:
        loaded.setdefault(plugin.entry.value, []).extend(
            Offer(module.commands.copy, list(map(card_of, module.readers)), *_summary(module.commands))
            for module in plugin.modules
        )
    return loaded


def _on_demand(module: str, readers: list[tuple[Any, ...]], names: set[str], manifests: list[tuple[str, str]]) -> Offer:
    sleeping = [Card(functools.partial(_reader, module, number), facts) for number, facts in enumerate(readers)]
    return Offer(functools.partial(_answer, module, "clawd_commands"), sleeping, names, manifests)


def _reader(module: str, number: int) -> Kind:
    kind: Kind = _answer(module, "clawd_readers")[number]
    return kind


@functools.cache
def _answer(module: str, hook: str) -> list[Any]:
    return list(getattr(importlib.import_module(module), hook)())
