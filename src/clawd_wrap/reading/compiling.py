"""Keeps large regular expressions compiled in the cache. Compiling is Python code, and a third of the readers' start.

`re` has no public way to save its work, so this takes its last step by hand, and leaves any surprise to `re` itself.
"""

import re
import sys
from importlib import import_module
from typing import Any

from clawd_wrap import cache

_WORTH_A_FILE = 400  # characters


def compile_lines(pattern: str, name: str = "") -> re.Pattern[str]:
    """Compiled with MULTILINE. A pattern with a `name` replaces the last of that name in the cache."""
    if name and len(pattern) > _WORTH_A_FILE:
        try:
            program = cache.remember(f"pattern-{name}", (sys.version, pattern), lambda: _program(pattern))
            compiled: re.Pattern[str] = import_module("_sre").compile(pattern, *program)
            return compiled
        except Exception:
            pass
    return re.compile(pattern, re.MULTILINE)


def _program(pattern: str) -> tuple[Any, ...]:
    flags = int(re.MULTILINE)
    parsed = import_module("re._parser").parse(pattern, flags)
    code, state = import_module("re._compiler")._code(parsed, flags), parsed.state
    names = {number: name for name, number in state.groupdict.items()}
    by_number = tuple(map(names.get, range(state.groups)))
    return flags | int(state.flags), list(map(int, code)), state.groups - 1, state.groupdict, by_number
