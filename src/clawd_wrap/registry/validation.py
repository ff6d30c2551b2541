"""Finds what is wrong with a plugin before any of it is used."""

import re

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.line_search import any_indented_line, any_line
from clawd_wrap.sdk.command import Command, Launcher
from clawd_wrap.sdk.reader import LauncherReader, Reader
from clawd_wrap.sdk.rules import each

_LISTS_OF_BOSSES = ("also", "outranks")
_FLAGS_OR_FUNCTIONS = ("stops_early",)


def vet_command(offered: object) -> None:
    if not isinstance(offered, Command | Launcher):
        raise ClawdError(f"clawd_commands must give a Command or a Launcher, not {offered!r}")
    for field, value in offered._asdict().items():
        default = offered._field_defaults.get(field, "")
        if field in _FLAGS_OR_FUNCTIONS and callable(value):
            continue
        if not (callable(value) if callable(default) else _is_like(value, default)):
            wanted = "function" if callable(default) else type(default).__name__
            raise ClawdError(f"{type(offered).__name__}.{field} must be a {wanted}, not {value!r}")


def vet_reader(offered: object) -> None:
    if not (isinstance(offered, type) and issubclass(offered, Reader)):
        raise ClawdError(f"clawd_readers must give subclasses of Reader, not {offered!r}")
    if not isinstance(getattr(offered, "boss", None), str):
        raise ClawdError(f"{offered.__name__}.boss must be a str")
    for field in _LISTS_OF_BOSSES:
        if not _is_like(getattr(offered, field), ()):
            raise ClawdError(f"{offered.__name__}.{field} must be a tuple of bosses")
    for pattern in _patterns(offered):
        try:
            # A given pattern: a plugin's, which is only compiled here.
            re.compile(pattern)
            any_line([pattern, pattern])
        except (re.error, TypeError) as error:
            raise ClawdError(f"{offered.__name__} has a bad pattern {pattern!r}: {error}") from error
    any_indented_line(each(offered.wake))


def _is_like(value: object, default: object) -> bool:
    if isinstance(default, tuple):
        return isinstance(value, tuple | list) and all(isinstance(item, str) for item in value)
    return isinstance(value, type(default))


def _patterns(kind: type[Reader]) -> list[str]:
    layout = (kind.prefix, kind.heading, kind.margin) if issubclass(kind, LauncherReader) else ()
    return [*each(kind.wake), *(rule.pattern for rule in kind.rules()), kind.routine, *layout]
