"""Finds the test commands in a shell line or an argument list."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.base import faults
from clawd_wrap.cmdline.declarations import module, program
from clawd_wrap.cmdline.launchers import Launch, launches
from clawd_wrap.cmdline.shell.flow import Setting, assigned, commands, moved
from clawd_wrap.cmdline.shell.parser import parse
from clawd_wrap.sdk.command import Arguments, Command, Launcher
from clawd_wrap.sdk.selection import Invocation, Selection

MAX_LAUNCHERS = 10


class _Call(NamedTuple):
    """A simple command, and what the launchers read so far have made of it."""

    setting: Setting
    words: tuple[str, ...] = ()
    offsets: tuple[int | None, ...] = ()
    fed: Sequence[str] = ()
    first: int = 0
    filters: tuple[str, ...] = ()
    contained: bool = False
    wrapped: bool = False
    launchers: int = 0

    @property
    def offset(self) -> int | None:
        return self.offsets[self.first] if self.first < len(self.offsets) and not self.wrapped else None


def detect_line(line: str) -> list[Invocation]:
    """The test commands that a shell line runs, in order."""
    return list(_in_line(line, _Call(Setting())))


def detect_argv(argv: Sequence[str]) -> list[Invocation]:
    """The test commands that executing `argv` runs: one, or several under `bash -c`."""
    return _in_program(_Call(Setting(), tuple(argv)), 0) if argv else []


def _in_line(line: str, outer: _Call) -> Iterator[Invocation]:
    for simple, setting in commands(parse(line), outer.setting):
        words, offsets = zip(*simple.words, strict=True)
        yield from _in_program(
            outer._replace(setting=setting, words=words, offsets=offsets, fed=simple.fed, first=0), 0
        )


def _in_program(call: _Call, at: int) -> list[Invocation]:
    candidates = program(call.words[at])
    if not candidates and call.words[at].startswith("$") and call.words[at + 1 : at + 2] == ("-m",):
        candidates = program("python")
    return _in_arguments(candidates, call, at + 1)


def _in_arguments(candidates: list[Command | Launcher], call: _Call, at: int) -> list[Invocation]:
    for candidate in candidates:
        if isinstance(candidate, Command):
            if invocation := _invocation(candidate, call, at):
                return [invocation]
        elif call.launchers < MAX_LAUNCHERS and (launch := next(launches(candidate, call.words, at), None)):
            return _launched(candidate, launch, _under(candidate, launch, call, at))
    return []


def _under(launcher: Launcher, launch: Launch, call: _Call, at: int) -> _Call:
    filters = [token.text for token in launch.settings if token.role == "filter"]
    if launcher.appends:
        filters.append(f"$({call.words[at - 1]})")
    setting = call.setting._replace(
        folder=functools.reduce(moved, launch.values("chdir"), call.setting.folder),
        variables=assigned(call.setting.variables, launch.values("assign")),
    )
    return call._replace(
        setting=setting,
        first=launch.started.start if launcher.builtin and launch.started and call.first == at - 1 else call.first,
        filters=(*call.filters, *filters),
        contained=call.contained or launcher.contained,
        wrapped=call.wrapped or launcher.wraps,
        launchers=call.launchers + 1,
    )


def _launched(launcher: Launcher, launch: Launch, call: _Call) -> list[Invocation]:
    started = launch.started
    if started is None:
        return _in_script("\n".join(call.fed), call) if launcher.script else []
    if started.role == "module":
        return _in_arguments(module(started.value or ""), call, started.end)
    if started.role == "script":
        return _in_script(started.value or "", call)
    if launcher.joins:
        return _in_script(" ".join(call.words[started.start :]), call._replace(offsets=()))
    return _in_program(call, started.start)


def _in_script(script: str, call: _Call) -> list[Invocation]:
    """A wrapper can only go around the whole script, so only its first command has an offset."""
    found = enumerate(_in_line(script, call))
    return [each._replace(offset=None if number or each.wrapped else call.offset) for number, each in found]


def _invocation(command: Command, call: _Call, at: int) -> Invocation | None:
    variables = call.setting.variables
    arguments = Arguments(command, [*_words(variables.get(command.options_variable, "")), *call.words[at:]])
    selection = _select(command, arguments)
    if selection is None:
        return None
    narrowing = [f"{name}={variables[name]}" for name in command.variables.split() if variables.get(name)]
    selection = selection._replace(filters=tuple(sorted({*selection.filters, *call.filters, *narrowing})))
    return Invocation(
        boss=command.boss,
        argv=call.words[call.first :],
        arguments_at=at - call.first,
        selection=arguments.with_variants_apart(selection),
        partial=arguments.narrows(selection),
        folder=functools.reduce(moved, arguments.folders, call.setting.folder),
        launcher=command.launcher,
        fail_fast=arguments.fail_fast,
        owns_exit=call.setting.owns_exit,
        piped=call.setting.piped,
        contained=call.contained,
        wrapped=call.wrapped,
        offset=call.offset,
    )


def _select(command: Command, arguments: Arguments) -> Selection | None:
    try:
        return command.select(arguments) if arguments.runs_tests else None
    except (Exception, SystemExit) as error:
        faults.warn(f"the plugin for {command.boss} skipped: {faults.describe(error)}", error)
        return None


def _words(text: str) -> list[str]:
    return [word.text for simple, _ in commands(parse(f": {text}"), Setting()) for word in simple.words[1:]]
