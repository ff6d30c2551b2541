"""Words, quoting, substitutions and heredocs. The place only moves forward, which keeps the time linear."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from clawd_wrap.cmdline.shell.tree import Step, Word

MAX_DEPTH = 16

_BLANKS = re.compile(r"(?>(?:[ \t\r]++|\\\r?\n)*)(?:#[^\n]*+)?")
_PLAIN = re.compile(r"""[^ \t\r\n;&|()<>'"\\$`]++""")
_PLAIN_IN_QUOTES = re.compile(r'[^"\\$`]++')
_ESCAPED_UNTIL = {mark: re.compile(rf"((?>(?:[^{mark}\\]++|\\.)*)){mark}?", re.DOTALL) for mark in "'`"}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPE_IN_BACKTICKS = re.compile(r"\\([$`\\])")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r"}


class TooDeepError(Exception):
    pass


class Heredoc(NamedTuple):
    delimiter: str
    strips_tabs: bool
    expands: bool
    fed: list[str]
    substitutions: list[list[Step]]


class Lexer(ABC):
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.is_whole_line = depth == 0
        self.heredocs: list[Heredoc] = []
        self.substitutions: list[list[Step]] = []

    @abstractmethod
    def steps(self, closer: str = "") -> list[Step]:
        """The commands up to and including `closer`."""

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self.depth >= MAX_DEPTH:
            raise TooDeepError
        self.depth += 1
        yield
        self.depth -= 1

    @property
    def ended(self) -> bool:
        return self.at >= len(self.text)

    def take(self, *choices: str) -> str:
        for choice in choices:
            if self.text.startswith(choice, self.at):
                self.at += len(choice)
                return choice
        return ""

    def match(self, pattern: re.Pattern[str], group: int = 0) -> str:
        found = pattern.match(self.text, self.at)
        if not found:
            return ""
        self.at = found.end()
        return found[group]

    def skip_blanks(self) -> None:
        self.match(_BLANKS)

    def newline(self) -> bool:
        if not self.take("\n"):
            return False
        waiting, self.heredocs = self.heredocs, []
        for heredoc in waiting:
            self._read_heredoc(heredoc)
        return True

    def word(self) -> Word | None:
        start = self.at
        parts = []
        while (part := self._part()) is not None:
            parts.append(part)
        return Word("".join(parts), start if self.is_whole_line else None) if self.at > start else None

    def skip_brackets(self, opener: str, closer: str, unclosed: int = 1) -> None:
        with self.deeper():
            while unclosed and not self.ended:
                if self.take('"'):
                    self._double_quoted()
                elif self._expansion() is None:
                    mark = self.text[self.at]
                    unclosed += (mark == opener) - (mark == closer)
                    self.at += 2 if mark == "\\" else 1

    def _part(self) -> str | None:
        if plain := self.match(_PLAIN):
            return plain
        if self.take("\\\n", "\\\r\n"):
            return ""
        if self.take("\\"):
            self.at += 1
            return self.text[self.at - 1 : self.at]
        if self.take("'"):
            return self._until("'")
        if self.take("$'"):
            return _ESCAPE.sub(lambda found: _CONTROLS.get(found[1], found[1]), self.match(_ESCAPED_UNTIL["'"], 1))
        if self.take('"', '$"'):
            return self._double_quoted()
        if self.take("<(", ">("):
            self._substitute()
            return "$(...)"
        return self._expansion()

    def _double_quoted(self) -> str:
        parts = []
        while not self.ended and not self.take('"'):
            if self.take("\\"):
                parts.append("" if self.take("\n") else self.take('"', "\\", "$", "`") or "\\")
            else:
                parts.append(self.match(_PLAIN_IN_QUOTES) or self._expansion() or "")
        return "".join(parts)

    def _expansion(self) -> str | None:
        start = self.at
        match self.take("$((", "$(", "${", "$", "`"):
            case "":
                return None
            case "$((":
                self.skip_brackets("(", ")", unclosed=2)
            case "$(":
                self._substitute()
            case "${":
                self.skip_brackets("{", "}")
            case "`":
                inside = _ESCAPE_IN_BACKTICKS.sub(r"\1", self.match(_ESCAPED_UNTIL["`"], 1))
                self.substitutions.append(type(self)(inside, self.depth + 1).steps())
        return self.text[start : self.at]

    def _substitute(self) -> None:
        outer, waiting, self.heredocs = self.substitutions, self.heredocs, []
        outer.append(self.steps(")"))
        self.substitutions, self.heredocs = outer, waiting

    def _until(self, mark: str) -> str:
        end = self.text.find(mark, self.at)
        start, self.at = self.at, (len(self.text) if end < 0 else end) + 1
        return self.text[start : self.at - 1]

    def _read_heredoc(self, heredoc: Heredoc) -> None:
        lines = []
        while not self.ended:
            line = self._until("\n").removesuffix("\r")
            if (line.lstrip("\t") if heredoc.strips_tabs else line) == heredoc.delimiter:
                break
            lines.append(line)
        heredoc.fed.append(body := "\n".join(lines))
        if heredoc.expands:
            inside = type(self)(body, self.depth + 1)
            while not inside.ended:
                inside._double_quoted()
            heredoc.substitutions.extend(inside.substitutions)
