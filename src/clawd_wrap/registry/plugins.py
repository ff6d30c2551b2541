"""The typed front over pluggy. A plugin that fails is named and skipped."""

from __future__ import annotations

import functools
import importlib
import io
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import Distribution, EntryPoint, distributions, entry_points
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import pluggy

from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.registry import calls
from clawd_wrap.registry.entries import BUILT_IN, COMMANDS, READERS, built_in, is_switched_off
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.reader import Reader
from clawd_wrap.sdk.selection import Invocation, Selection

if TYPE_CHECKING:
    from clawd_wrap.sdk.command import Command, Launcher

T = TypeVar("T")
_OFFERING = (COMMANDS, READERS)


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


class Answer(NamedTuple):
    """What one implementation of clawd_commands or clawd_readers offers."""

    hook: str
    module: str
    rank: int
    offered: list[Any]


class Plugin(NamedTuple):
    """An entry, and what its working modules offer."""

    entry: Entry
    answers: list[Answer]
    broken: dict[str, str]
    wrappers: list[pluggy.HookImpl]
    """Those around what all the plugins offer."""

    @property
    def switched_off(self) -> bool:
        return not self.built_in and is_switched_off(self.entry.name, self.entry.dist)

    @property
    def built_in(self) -> bool:
        return self.entry.value.startswith(f"{BUILT_IN}.")


class Plugins:
    def __init__(self, only: Sequence[str] | None = None) -> None:
        """`only` chooses entries by their values. `commands` and `readers` need them all."""
        self.all: list[Plugin] = []
        self._manager = calls.new_manager()
        with _silenced():
            for entry in _entries():
                if only is None or entry.value in only:
                    self._load(entry)
            self._offered = {hook: self._collect(hook) for hook in _OFFERING} if only is None else {}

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
        return self._offered[COMMANDS]

    def readers(self) -> list[type[Reader]]:
        return self._offered[READERS]

    def rematch(self, boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
        return self._first("clawd_rematch", _commands, boss=boss, invocation=invocation, failures=failures)

    def excerpt(self, boss: str, failure: Failure, lines: Sequence[str], kept: Sequence[str] = ()) -> list[str] | None:
        """The report that a reader `kept` stands for the built-in answers, so an installed plugin overrules it."""
        hook, arguments = "clawd_excerpt", {"boss": boss, "failure": failure, "lines": lines}
        asked = [one for one in self._implementations(hook) if not kept or _comes_before_built_ins(one)]
        with _silenced():
            answer: list[str] | None = calls.first_answer(asked, hook, _texts, arguments, list(kept) or None)
        return answer

    def selected(
        self, boss: str, selection: Selection, folder: str, failures: Sequence[Failure]
    ) -> dict[str, bool] | None:
        return self._first("clawd_selected", _flags, boss=boss, selection=selection, folder=folder, failures=failures)

    def _load(self, entry: Entry) -> None:
        plugin = Plugin(entry, [], {}, [])
        self.all.append(plugin)
        if plugin.switched_off:
            return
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
            own = [(hook, one) for hook in _OFFERING for one in self._implementations(hook) if one.plugin is module]
            answers = [
                Answer(hook, name, calls.rank(one), _listed(hook, one.function()))
                for hook, one in own
                if not calls.is_wrapper(one)
            ]
            if not plugin.built_in:  # their tests do this, and every run would pay for it
                self._vet(module, answers)
        except BaseException:
            self._manager.unregister(module, name)
            raise
        plugin.answers.extend(answers)
        plugin.wrappers.extend(one for _, one in own if calls.is_wrapper(one))

    def _vet(self, module: object, answers: list[Answer]) -> None:
        for hook in self._manager.get_hookcallers(module) or ():
            if not hook.has_spec() and any(
                one.plugin is module and not one.optionalhook for one in hook.get_hookimpls()
            ):
                raise ClawdError(f"there is no hook {hook.name}")
        for answer in answers:
            _vet_offers(answer.hook, answer.offered)

    def _implementations(self, hook: str) -> list[pluggy.HookImpl]:
        return calls.in_order(getattr(self._manager.hook, hook).get_hookimpls())

    def _collect(self, hook: str) -> list[Any]:
        answers = (answer for plugin in self.all for answer in plugin.answers if answer.hook == hook)
        lists = [answer.offered for answer in sorted(answers, key=lambda answer: answer.rank)]
        owners = {wrapper: plugin for plugin in self.all for wrapper in plugin.wrappers}
        for wrapper in filter(calls.is_wrapper, reversed(self._implementations(hook))):
            with _skipping(owners[wrapper], wrapper.plugin_name):
                lists = _wrapped(wrapper, hook, lists)
        return list(chain.from_iterable(lists))

    def _first(self, hook: str, check: Callable[[Any], T], **arguments: object) -> T | None:
        with _silenced():
            answer: T | None = calls.first_answer(self._implementations(hook), hook, check, arguments)
        return answer


def _comes_before_built_ins(one: pluggy.HookImpl) -> bool:
    return calls.is_wrapper(one) or not (one.trylast or one.plugin_name.startswith(f"{BUILT_IN}."))


def _listed(hook: str, answer: Any) -> list[Any]:
    if isinstance(answer, str | type) or hasattr(answer, "_fields"):
        raise ClawdError(f"{hook} must return a list")
    return [] if answer is None else list(answer)


def _wrapped(wrapper: pluggy.HookImpl, hook: str, lists: list[list[Any]]) -> list[list[Any]]:
    """A wrapper gets and returns one list for each implementation. It gets copies, in case it fails halfway."""
    result = calls.through(wrapper, hook, [offered.copy for offered in lists], {})
    changed = [_listed(hook, answer) for answer in result]
    known = set(map(id, chain.from_iterable(lists)))
    _vet_offers(hook, [offer for offer in chain.from_iterable(changed) if id(offer) not in known])
    return changed


def _vet_offers(hook: str, offered: list[Any]) -> None:
    from clawd_wrap.registry.validation import vet_command, vet_reader

    for offer in offered:
        (vet_command if hook == COMMANDS else vet_reader)(offer)


def _silenced() -> redirect_stdout[io.StringIO]:
    """Standard output carries JSON, or a wrapped command's output."""
    return redirect_stdout(io.StringIO())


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


def _flags(answer: Any) -> dict[str, bool]:
    if not isinstance(answer, Mapping) or not all(
        (type(name), type(flag)) == (str, bool) for name, flag in answer.items()
    ):
        raise ClawdError(f"a mapping of names to True or False was expected, not {answer!r}")
    return dict(answer)


@functools.cache
def installed() -> Plugins:
    return Plugins().with_warning()
