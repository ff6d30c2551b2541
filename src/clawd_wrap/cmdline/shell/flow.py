"""Follows a parsed line: each simple command that it runs, where, and what becomes of its output and status."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from clawd_wrap.cmdline.shell.lexer import MAX_DEPTH
from clawd_wrap.cmdline.shell.tree import Function, Group, Simple, Step

_MAX_FOLDER_LENGTH = 4096
_MAX_EXPORTS = 256


class Setting(NamedTuple):
    """What surrounds a command."""

    folder: str | None = "."
    variables: Mapping[str, str] = {}
    owns_exit: bool = True
    piped: bool = False


def commands(steps: list[Step], setting: Setting) -> Iterator[tuple[Simple, Setting]]:
    return _Shell(setting, {}).run(steps, setting.owns_exit, setting.piped, 0)


def moved(folder: str | None, to: str) -> str | None:
    """The working folder after a change to `to`; None if that cannot be told."""
    if to.partition("/")[0] in ("~", "$HOME", "${HOME}"):
        to = posixpath.join(posixpath.expanduser("~"), to.partition("/")[2])
    if to.startswith("~") or not set("$`*?").isdisjoint(to) or (folder is None and not posixpath.isabs(to)):
        return None
    folder = posixpath.normpath(posixpath.join(folder or "", to))
    return folder if len(folder) <= _MAX_FOLDER_LENGTH else None


def assigned(variables: Mapping[str, str], assignments: list[str]) -> Mapping[str, str]:
    pairs = (assignment.partition("=") for assignment in assignments)
    return {**variables, **{name: value for name, equals, value in pairs if equals}} if assignments else variables


class _Shell:
    def __init__(self, setting: Setting, functions: dict[str, list[Step]]) -> None:
        self.folder = setting.folder
        self.variables = setting.variables
        self.functions = functions
        self.previous: str | None = None
        self.pushed: list[str | None] = []

    def run(self, steps: list[Step], owns_exit: bool, piped: bool, depth: int) -> Iterator[tuple[Simple, Setting]]:
        if depth > MAX_DEPTH:
            return
        before = ""
        for number, step in enumerate(steps, 1):
            for substitution in step.substitutions:
                yield from self._fork().run(substitution, False, True, depth + 1)
            shell = self._fork() if before == "|" or step.operator in ("|", "&") else self
            owns = owns_exit and number == len(steps) and not step.negated and step.operator != "&"
            folder = self.folder
            yield from shell._run_one(step.command, owns, piped or step.redirected or step.operator == "|", depth + 1)
            if before == "||" and self.folder != folder:
                self.folder = None
            before = step.operator

    def _fork(self) -> "_Shell":
        return _Shell(Setting(self.folder, self.variables), self.functions)

    def _run_one(
        self, command: Simple | Group | Function, owns_exit: bool, piped: bool, depth: int
    ) -> Iterator[tuple[Simple, Setting]]:
        if isinstance(command, Function):
            self.functions[command.name] = command.body
        elif isinstance(command, Group):
            yield from self._run_group(command, owns_exit, piped, depth)
        elif command.words and command.words[0].text in self.functions:
            # Only its first call is followed, or functions that call each other could take exponential time.
            name = command.words[0].text
            yield from self.run(self.functions.pop(name), owns_exit, piped, depth)
        elif command.words:
            self._builtin(*(word.text for word in command.words))
            yield command, Setting(self.folder, assigned(self.variables, command.assignments), owns_exit, piped)

    def _run_group(self, group: Group, owns_exit: bool, piped: bool, depth: int) -> Iterator[tuple[Simple, Setting]]:
        folder = self.folder
        is_plain = group.opener in ("(", "{")
        shell = self._fork() if group.opener == "(" else self
        yield from shell.run(group.body, owns_exit and is_plain, piped, depth)
        if not is_plain and self.folder != folder:
            self.folder = None

    def _builtin(self, name: str, *arguments: str) -> None:
        operands = [word for word in arguments if word not in ("--", "-P", "-L")]
        if name == "export" and len(self.variables) + len(operands) <= _MAX_EXPORTS:
            self.variables = assigned(self.variables, operands)
        elif name == "cd":
            self._change_folder(operands[0] if operands else "~")
        elif name == "pushd" and operands and not operands[0].startswith(("+", "-")):
            self.pushed.append(self.folder)
            self._change_folder(operands[0])
        elif name == "popd" and self.pushed and not operands:
            self.folder = self.pushed.pop()
        elif name in ("pushd", "popd"):  # with the stack from before the line, or reordering it
            self.folder, self.pushed = None, []

    def _change_folder(self, to: str) -> None:
        folder = self.previous if to == "-" else moved(self.folder, to)
        self.previous, self.folder = self.folder, folder
