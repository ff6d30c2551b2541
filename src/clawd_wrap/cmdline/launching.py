"""What a launcher's arguments start."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.cmdline.shell.parser import ASSIGNMENT
from clawd_wrap.sdk.command import Launcher
from clawd_wrap.sdk.options import FORWARDED, OPERAND, SEPARATOR, Token, tokens

_SKIPPED = "?"


class Launch(NamedTuple):
    started: Token | None
    """The program, module or shell line that it starts; None if the words name none."""
    settings: list[Token]
    """The options and assignments before that."""

    def values(self, role: str) -> list[str]:
        return [token.value or "" for token in self.settings if token.role == role]


def launches(launcher: Launcher, words: Sequence[str], at: int) -> Iterator[Launch]:
    """Each way to read `words[at:]` as the arguments of `launcher`, the longest verb first."""
    for verb in sorted(launcher.verbs, key=len, reverse=True):
        wanted = verb.split() + [_SKIPPED] * launcher.skips
        if launch := _launch(wanted, tokens(words, launcher.option_table, True, at)):
            yield launch


def _launch(wanted: list[str], found: Iterator[Token]) -> Launch | None:
    settings: list[Token] = []
    for token in found:
        if token.role in ("help", "idle"):
            return None
        if token.role in ("module", "script"):
            return Launch(token, settings) if set(wanted) <= {_SKIPPED, "--"} else None
        if wanted == ["--"] and token.role in (OPERAND, SEPARATOR):
            wanted = wanted if token.role == OPERAND else []
        elif token.role not in (OPERAND, FORWARDED):
            settings.append(token)
        elif wanted:
            word = wanted.pop(0)
            if word == "*":
                settings.append(token._replace(role="filter"))
            elif word not in (_SKIPPED, token.name):
                return None
        elif ASSIGNMENT.match(token.name):
            settings.append(token._replace(role="assign", value=token.name))
        else:
            return Launch(token, settings)
    return None if wanted else Launch(None, settings)
