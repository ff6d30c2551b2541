"""Calls a hook with pluggy's order and wrappers, but one implementation at a time.

In pluggy's own call, one plugin's exception skips all the others.
"""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import pluggy

from clawd_wrap.base import faults
from clawd_wrap.sdk.hooks import Hooks


def new_manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("clawd")
    manager.add_hookspecs(Hooks)
    return manager


def is_wrapper(implementation: pluggy.HookImpl) -> bool:
    return implementation.wrapper or implementation.hookwrapper


def rank(implementation: pluggy.HookImpl) -> int:
    """The lowest is asked first."""
    return 1 if implementation.trylast else -1 if implementation.tryfirst else 0


def in_order(implementations: Iterable[pluggy.HookImpl]) -> list[pluggy.HookImpl]:
    """Wrappers come first, from the outermost. Equals keep their order."""
    return sorted(implementations, key=lambda each: (not is_wrapper(each), rank(each)))


def through(
    wrapper: pluggy.HookImpl, hook: str, inner: Sequence[Callable[[], Any]], arguments: Mapping[str, Any]
) -> Any:
    """What the wrapper makes of the answers of `inner`."""
    manager = new_manager()
    manager.register(SimpleNamespace(**{hook: wrapper.function}))
    return getattr(manager.hook, hook).call_extra(inner[::-1], arguments)  # pluggy starts from the last


def first_answer(
    ordered: Sequence[pluggy.HookImpl],
    hook: str,
    check: Callable[[Any], Any],
    arguments: Mapping[str, Any],
    default: object = None,
) -> Any:
    """One that fails, or whose answer `check` refuses, is named and skipped."""
    if not ordered:
        return default
    first, others = ordered[0], functools.cache(lambda: first_answer(ordered[1:], hook, check, arguments, default))
    try:
        if is_wrapper(first):
            answer = through(first, hook, [others], arguments)
            return None if answer is None else check(answer)
        if (answer := first.function(*(arguments[name] for name in first.argnames))) is not None:
            return check(answer)
    except (Exception, SystemExit) as error:
        faults.warn(f"plugin {first.plugin_name} skipped: {faults.describe(error)}", error)
    return others()
