"""On a terminal, whatever a command prints as text is broken between words. Bytes pass as they are."""

import io
import os
import sys
from collections.abc import Iterable
from typing import TextIO

import click

from clawd_wrap.base.environment import in_ci
from clawd_wrap.render.look import Look
from clawd_wrap.render.wrapping import unpainted, wrapped

_HARD_HYPHEN = "\N{NON-BREAKING HYPHEN}"


class _HelpFormatter(click.HelpFormatter):
    """click would break `--dry-run` after a hyphen."""

    def write_text(self, text: str) -> None:
        super().write_text(text.replace("-", _HARD_HYPHEN))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        super().write_dl([(term, text.replace("-", _HARD_HYPHEN)) for term, text in rows], col_max, col_spacing)

    def getvalue(self) -> str:
        return super().getvalue().replace(_HARD_HYPHEN, "-")


class _Wrapping(io.TextIOWrapper):
    def write(self, text: str, /) -> int:
        super().write(self._wrapped(text) if isinstance(text, str) else text)  # click tells a text stream by its error
        return len(text)

    def _wrapped(self, text: str) -> str:
        columns, plain = os.get_terminal_size(self.fileno()).columns, unpainted(text)
        if not columns or "\r" in plain or "\x1b" in plain:  # it moves the cursor, so it has a layout of its own
            return text
        return "\n".join(part for line in text.split("\n") for part in wrapped(line, Look(), columns))


def wrap_output() -> None:
    click.Context.formatter_class = _HelpFormatter
    if not in_ci():  # there, a terminal is a log, which has no width
        sys.stdout, sys.stderr = (
            _wrapping(each) if each and each.isatty() else each for each in (sys.stdout, sys.stderr)
        )


def _wrapping(stream: TextIO) -> TextIO:
    return _Wrapping(stream.buffer, stream.encoding, stream.errors, line_buffering=True)
