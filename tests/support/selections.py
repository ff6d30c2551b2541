"""Asks the plugins which tests a command line picks."""

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.registry.catalog import plugins_for


def picked(line, failure, boss=None):
    """True, False or None for unknown. `boss` is the runner behind a launcher."""
    (invocation,) = detect_line(line)
    boss = boss or invocation.boss
    return (plugins_for(boss).selected(boss, invocation.selection, ".", [failure]) or {}).get(failure.name)
