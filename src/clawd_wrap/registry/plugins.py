"""The typed front over pluggy. A plugin that fails is named and skipped."""

from __future__ import annotations

import functools
import importlib
import io
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import Distribution, EntryPoint, distributions, entry_points
from typing import TYPE_CHECKING, Any, NamedTuple

import pluggy

from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.registry.catalog import BUILT_IN, built_in
from clawd_wrap.sdk.hooks import Hooks
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.reader import Reader
from clawd_wrap.sdk.selection import Invocation

if TYPE_CHECKING:
    from clawd_wrap.sdk.command import Command, Launcher


class Entry(NamedTuple):
    """An entry point, or a built-in plugin in the same shape."""

    name: str
    value: str
    dist: Distribution | None

    @property
    def module(self) -> str:
        return EntryPoint(self.name, self.value, "clawd").module

    def load(self) -> object:
        return EntryPoint(self.name, self.value, "clawd").load()


class Module(NamedTuple):
    name: str
    commands: list[Command | Launcher]
    readers: list[type[Reader]]


class Plugin(NamedTuple):
    """An entry, and what its working modules offer."""

    entry: Entry
    modules: list[Module]
    broken: dict[str, str]

    @property
    def commands(self) -> list[Command | Launcher]:
        return [command for module in self.modules for command in module.commands]

    @property
    def readers(self) -> list[type[Reader]]:
        return [reader for module in self.modules for reader in module.readers]

    @property
    def built_in(self) -> bool:
        return self.entry.value.startswith(f"{BUILT_IN}.")


class Plugins:
    def __init__(self, only: Sequence[str] | None = None) -> None:
        """`only` chooses entries by their values."""
        self.all: list[Plugin] = []
        self._manager = pluggy.PluginManager("clawd")
        self._manager.add_hookspecs(Hooks)
        with redirect_stdout(io.StringIO()):  # it carries JSON, or a wrapped command's output
            for entry in _entries():
                if only is None or entry.value in only:
                    self._load(entry)

    @property
    def broken(self) -> dict[str, str]:
        return {name: reason for plugin in self.all for name, reason in plugin.broken.items()}

    def with_warning(self) -> Plugins:
        if len(broken := self.broken) > 1:
            faults.warn(f"plugins {', '.join(broken)} skipped: `clawd plugins` says why")
        elif broken:
            faults.warn("plugin {} skipped: {}".format(*broken.popitem()))
        return self

    def commands(self) -> list[Command | Launcher]:
        return [command for plugin in self.all for command in plugin.commands]

    def readers(self) -> list[type[Reader]]:
        return [reader for plugin in self.all for reader in plugin.readers]

    def rematch(self, boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
        return self._first("clawd_rematch", _commands, boss=boss, invocation=invocation, failures=failures)

    def excerpt(self, boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
        return self._first("clawd_excerpt", _texts, boss=boss, failure=failure, lines=lines)

    def _load(self, entry: Entry) -> None:
        plugin = Plugin(entry, [], {})
        self.all.append(plugin)
        with _skipping(plugin, entry.name):
            loaded = entry.load()
            self._admit(plugin, loaded, entry.value)
            for module in pkgutil.iter_modules(getattr(loaded, "__path__", ()), f"{entry.module}."):
                if not module.name.endswith(".__main__"):
                    with _skipping(plugin, module.name):
                        self._admit(plugin, importlib.import_module(module.name), module.name)

    def _admit(self, plugin: Plugin, module: object, name: str) -> None:
        """A module counts whole or not at all."""
        if self._manager.is_registered(module):
            return
        try:
            self._manager.register(module, name)
            commands, readers = self._offers("clawd_commands", module), self._offers("clawd_readers", module)
            if not plugin.built_in:  # their tests do this, and every run would pay for it
                self._vet(module, commands, readers)
        except BaseException:
            self._manager.unregister(module, name)
            raise
        plugin.modules.append(Module(name, commands, readers))

    def _offers(self, hook: str, module: object) -> list[Any]:
        own = (one for one in getattr(self._manager.hook, hook).get_hookimpls() if one.plugin is module)
        answers = [answer for one in own if (answer := one.function()) is not None]
        if any(isinstance(answer, str | type) or hasattr(answer, "_fields") for answer in answers):
            raise ClawdError(f"{hook} must return a list")
        return [offer for answer in answers for offer in answer]

    def _vet(self, module: object, commands: list[Any], readers: list[Any]) -> None:
        from clawd_wrap.registry.validation import vet_command, vet_reader

        for hook in self._manager.get_hookcallers(module) or ():
            if not hook.has_spec():
                raise ClawdError(f"there is no hook {hook.name}")
        for command in commands:
            vet_command(command)
        for reader in readers:
            vet_reader(reader)

    def _first(self, hook: str, check: Callable[[Any], list[Any]], **arguments: object) -> list[Any] | None:
        # One at a time: in pluggy's own call, one plugin's exception skips all the others.
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            try:
                answer = implementation.function(*(arguments[name] for name in implementation.argnames))
                if answer is not None:
                    return check(answer)
            except (Exception, SystemExit) as error:
                faults.warn(f"plugin {implementation.plugin_name} skipped: {faults.describe(error)}", error)
        return None


def _entries() -> list[Entry]:
    """Installed plugins come first, so that their answers overrule the built-in ones."""
    added = [Entry(point.name, point.value, point.dist) for point in entry_points(group="clawd")]
    package = next(iter(distributions(name="clawd-wrap")), None)
    own = [Entry(value.partition(".")[2], value, package) for value in built_in()]
    return list({entry.value: entry for entry in [*added, *own]}.values())


@contextmanager
def _skipping(plugin: Plugin, name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        plugin.broken[name] = " ".join(faults.describe(error).split())
        faults.log(f"plugin {name} is broken", error)


def _texts(answer: Any) -> list[str]:
    texts = list(answer)
    if isinstance(answer, str) or not all(isinstance(text, str) for text in texts):
        raise ClawdError(f"a list of strings was expected, not {answer!r}")
    return texts


def _commands(answer: Any) -> list[list[str]]:
    return [_texts(argv) for argv in answer]


@functools.cache
def installed() -> Plugins:
    return Plugins().with_warning()
