"""What the plugins offer, so that a command imports only the built-in modules that it turns out to need.

Other plugins, and a built-in one that is broken, are loaded every time: nothing tells when what they offer changes.
A plugin that wraps what the others offer needs all of them loaded.
"""

from __future__ import annotations

import functools
import importlib
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from clawd_wrap import sdk
from clawd_wrap.base import cache, faults
from clawd_wrap.registry.entries import COMMANDS, READERS, added, built_in, built_in_folder
from clawd_wrap.sdk.command import Command, Launcher
from clawd_wrap.sdk.reader import LauncherReader, Reader
from clawd_wrap.sdk.rules import Patterns

if TYPE_CHECKING:  # pluggy is slow to load, and most commands never need it
    from clawd_wrap.registry.plugins import Plugins

ReaderClass = type[Reader]


class ReaderInfo:
    """What must be known of a reader while it sleeps."""

    def __init__(self, load: Callable[[], ReaderClass], facts: tuple[Any, ...]) -> None:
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


info_of: Callable[..., ReaderInfo] = functools.cache(lambda kind: ReaderInfo(lambda: kind, _facts(kind)))


def _facts(kind: ReaderClass) -> tuple[Any, ...]:
    repaints = kind.repaints if issubclass(kind, LauncherReader) else ""
    name = f"{kind.__module__}.{kind.__name__}"
    return name, kind.boss, kind.also, kind.wake, issubclass(kind, LauncherReader), repaints


class Offer(NamedTuple):
    """The commands or the readers of one module."""

    commands: Callable[[], Sequence[Command | Launcher]]
    infos: list[ReaderInfo]
    names: set[str]
    """The programs and Python modules that its commands answer to."""
    manifests: list[tuple[str, str]]
    """The boss and the manifests of each of its commands."""


Ranked = tuple[int, Offer]


@functools.cache
def offers() -> list[Offer]:
    """In the order in which they are asked."""
    index = _saved_index()
    entries = dict.fromkeys([*added(), *built_in()])
    found = {entry: [(rank, _on_demand(*row)) for rank, *row in rows] for entry, rows in index.items()}
    if others := [entry for entry in entries if entry not in index]:
        if (loaded := _loaded(others)) is None:
            return _all_loaded()
        found |= loaded
    ranked = (each for entry in entries for each in found.get(entry, ()))
    return [offer for _, offer in sorted(ranked, key=lambda each: each[0])]


@functools.cache
def reader_infos() -> list[ReaderInfo]:
    return [info for offer in offers() for info in offer.infos]


@functools.cache
def plugins_for(boss: str) -> Plugins:
    """Cheaper than all that are installed, for a question about one boss."""
    from clawd_wrap.registry.plugins import Plugins

    return Plugins(entries_for(boss)).with_warning()


def entries_for(boss: str) -> list[str]:
    """The plugins that may have an answer about this boss: all but the built-in ones that do not know it."""
    strangers = {entry for entry, rows in _saved_index().items() if not any(_knows(boss, *row[2:]) for row in rows)}
    return [entry for entry in (*added(), *built_in()) if entry not in strangers]


def _knows(boss: str, readers: list[tuple[Any, ...]], _names: set[str], manifests: list[tuple[str, str]]) -> bool:
    return boss in dict(manifests) or any(boss in (own, *also) for _, own, also, *_ in readers)


def _saved_index() -> dict[str, list[tuple[Any, ...]]]:
    own, sources = built_in(), [__file__, *_sources(built_in_folder()), *_sources(sdk.__path__[0])]
    return cache.remember("runners", (own, list(map(cache.file_stamp, sources))), lambda: _index(own))


def _sources(top: str) -> list[str]:
    with os.scandir(top) as entries:
        found = [entry for entry in entries if entry.name != "__pycache__"]
    return [path for entry in found for path in (_sources(entry.path) if entry.is_dir() else [entry.path])]


def _index(entries: list[str]) -> dict[str, list[tuple[Any, ...]]]:
    from clawd_wrap.registry.plugins import Plugins

    return {
        plugin.entry.value: [(each.rank, each.module, *_row(each.hook, each.offered)) for each in plugin.answers]
        for plugin in Plugins(entries).all
        if not (plugin.broken or plugin.wrappers)
    }


def _row(hook: str, offered: list[Any]) -> tuple[Any, ...]:
    return (list(map(_facts, offered)), set(), []) if hook == READERS else ([], *_summary(offered))


def _summary(declared: Sequence[Command | Launcher]) -> tuple[set[str], list[tuple[str, str]]]:
    commands = [each for each in declared if isinstance(each, Command)]
    names = " ".join([*(each.programs for each in declared), *(each.modules for each in commands)])
    return set(names.split()), [(command.boss, command.manifests) for command in commands]


def _loaded(entries: list[str]) -> dict[str, list[Ranked]] | None:
    """None if one of them wraps what all offer."""
    from clawd_wrap.registry.plugins import Plugins

    plugins = Plugins(entries)
    if any(plugin.wrappers for plugin in plugins.all):
        return None
    return {
        plugin.entry.value: [(each.rank, _at_hand(each.hook, each.offered)) for each in plugin.answers]
        for plugin in plugins.with_warning().all
    }


def _all_loaded() -> list[Offer]:
    from clawd_wrap.registry.plugins import installed

    return [_at_hand(COMMANDS, installed().commands()), _at_hand(READERS, installed().readers())]


def _at_hand(hook: str, offered: list[Any]) -> Offer:
    if hook == READERS:
        return Offer(list, list(map(info_of, offered)), set(), [])
    return Offer(offered.copy, [], *_summary(offered))


def _on_demand(module: str, readers: list[tuple[Any, ...]], names: set[str], manifests: list[tuple[str, str]]) -> Offer:
    sleeping = [ReaderInfo(functools.partial(_reader, module, number), facts) for number, facts in enumerate(readers)]
    return Offer(functools.partial(_answer, module, COMMANDS) if names else list, sleeping, names, manifests)


def _reader(module: str, number: int) -> ReaderClass:
    kind: ReaderClass = _answer(module, READERS)[number]
    return kind


@functools.cache
def _answer(module: str, hook: str) -> list[Any]:
    return list(getattr(importlib.import_module(module), hook)())
