"""Splits a launcher's output among the members of its workspace."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from clawd_wrap.base.line_search import line_end
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.reader import LauncherReader


class Member(NamedTuple):
    name: str = ""
    is_folder: bool = False


NOBODY = Member()


class Splitter:
    def __init__(self, launcher: LauncherReader) -> None:
        self.launcher = launcher
        self._prefixed = re.compile(rf"\n(?P<_lead>{launcher.prefix or '(?!)'}).*+(?:\n(?P=_lead).*+)*+", re.M)
        self._heading = re.compile(rf"\n(?:{launcher.heading or '(?!)'})", re.M)
        self._margin = re.compile(rf"\n(?:{launcher.margin or '(?!)'})", re.M)
        self._under_heading, self._is_flush = NOBODY, False
        self._redrawing: Member | None = None

    def split(self, block: str) -> Iterator[tuple[Member, str]]:
        at = 0
        if self._redrawing and block.startswith("\r"):
            at = line_end(block, 0)
            yield self._redrawing, block[:at]
        for match in self._prefixed.finditer(block, at) if self.launcher.prefix else ():
            yield from self._by_heading(block[at : match.start()])
            self._redrawing, at = _member(match), match.end()
            yield self._redrawing, match[0].replace(f"\n{match['_lead']}", "\n")
        yield from self._by_heading(block[at:])

    def _by_heading(self, text: str) -> Iterator[tuple[Member, str]]:
        if not text:
            return
        text, at, self._redrawing = text.replace("\r", "\n"), 0, None
        for match in self._heading.finditer(text):
            yield self._under_heading, self._unindented(text[at : match.start()])
            self._under_heading, at = _member(match), match.start()
            self._is_flush = match.groupdict().get("flush") is not None
        yield self._under_heading, self._unindented(text[at:])

    def _unindented(self, text: str) -> str:
        return self._margin.sub("\n", text) if self.launcher.margin and not self._is_flush else text


def _member(match: re.Match[str]) -> Member:
    groups = match.groupdict()
    return Member(groups.get("folder") or groups.get("member") or "", bool(groups.get("folder")))


def named_after(member: Member, outcome: Outcome) -> Outcome:
    """The outcome with names that no other member can have."""
    if member.name in ("", "."):
        return outcome
    lead = f"{member.name}/" if member.is_folder else f"{member.name}: "

    def moved(failure: Failure) -> Failure:
        file = posixpath.join(member.name, failure.file) if member.is_folder and failure.file else failure.file
        return Failure(lead + failure.name, file, failure.line, failure.unit and lead + failure.unit)

    return outcome._replace(
        failures=tuple(map(moved, outcome.failures)),
        passed_names=frozenset(lead + name for name in outcome.passed_names),
        skipped_names=frozenset(lead + name for name in outcome.skipped_names),
        finished_units=frozenset(lead + unit for unit in outcome.finished_units),
    )
