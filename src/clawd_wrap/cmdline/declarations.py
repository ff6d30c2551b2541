"""The declared commands and launchers: all of them, or those of one name."""

import functools
from collections.abc import Iterable

from clawd_wrap.cmdline.launchers import GENERAL
from clawd_wrap.cmdline.vocabulary import plain_name
from clawd_wrap.registry.catalog import offers
from clawd_wrap.sdk.command import Command, Launcher


class Declarations:
    def __init__(self, declared: Iterable[Command | Launcher]) -> None:
        declared = list(declared)
        self.commands = [each for each in declared if isinstance(each, Command)]
        self.launchers = [each for each in declared if isinstance(each, Launcher)]


@functools.cache
def declared() -> Declarations:
    """Imports every module that declares any."""
    return Declarations([*(each for offer in offers() if offer.names for each in offer.commands()), *GENERAL])


def program(word: str) -> list[Command | Launcher]:
    """What answers to a command's first word, commands before launchers."""
    name = word.rpartition("/")[2].partition("@")[0].partition("==")[0]
    return _answering(name, "programs") or _answering(plain_name(name), "programs")


def module(name: str) -> list[Command | Launcher]:
    return _answering(name, "modules")


def bosses() -> list[str]:
    return list(dict.fromkeys(boss for offer in offers() for boss, _ in offer.manifests))


def commands_of(boss: str) -> list[Command]:
    own = (each for offer in offers() if boss in dict(offer.manifests) for each in offer.commands())
    return [each for each in own if isinstance(each, Command) and each.boss == boss]


def manifests(boss: str) -> tuple[str, ...]:
    """File names or globs that mark the root of a suite of this runner."""
    lists = (names for offer in offers() for owner, names in offer.manifests if owner == boss)
    return tuple(dict.fromkeys(" ".join(lists).split()))


@functools.lru_cache(1024)
def _answering(name: str, field: str) -> list[Command | Launcher]:
    near = Declarations([*(each for offer in offers() if name in offer.names for each in offer.commands()), *GENERAL])
    return [
        *(command for command in near.commands if name in getattr(command, field).split()),
        *(launcher for launcher in near.launchers if name in launcher.programs.split()),
    ]
