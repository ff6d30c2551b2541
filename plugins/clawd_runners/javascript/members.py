"""Excerpts for the tests of a workspace's members, whose names and lines are led by the member."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Sequence

from clawd_runners import javascript
from clawd_runners.javascript.scripts import TEST_TASK
from clawd_wrap.api import Failure, hookimpl

_PREFIX = re.compile(rf"\[?(?P<member>[\w@/.-]++)\]?(?:[ :]{TEST_TASK})?: ")


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    prefixes = [_PREFIX.match(line) for line in lines]
    members = dict.fromkeys([failure.name.partition(": ")[0], *(prefix["member"] for prefix in prefixes if prefix)])
    for member in members:
        lead = next((lead for lead in (f"{member}: ", f"{member}/") if failure.name.startswith(lead)), None)
        if lead is None:
            continue
        own = [prefix.string[prefix.end() :] for prefix in prefixes if prefix and prefix["member"] == member]
        inside = failure._replace(name=failure.name.removeprefix(lead))
        reports = (hook(boss, inside, text) for text in (own, lines) for hook in _runners_hooks())
        if report := next(filter(None, reports), None):
            return report
    return None


def _runners_hooks() -> list[Callable[[str, Failure, Sequence[str]], list[str] | None]]:
    """The `clawd_excerpt` of each module beside this one."""
    names = [module.name for module in pkgutil.iter_modules(javascript.__path__, f"{javascript.__name__}.")]
    modules = [importlib.import_module(name) for name in names if name != __name__]
    return [module.clawd_excerpt for module in modules if hasattr(module, "clawd_excerpt")]
