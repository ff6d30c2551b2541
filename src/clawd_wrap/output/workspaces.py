"""Splits a launcher's output among the members of its workspace, each of which has readers of its own."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from clawd_wrap.base.line_search import line_end
from clawd_wrap.output.readers import ReaderChoice, ReaderGroup
from clawd_wrap.registry.catalog import info_of
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.reader import LauncherReader, Reader

MEMBER_LIMIT = 2000


class Member(NamedTuple):
    name: str = ""
    is_folder: bool = False


NOBODY = Member()


class Splitter:
    def __init__(self, launcher: LauncherReader) -> None:
        self.launcher = launcher
        self._prefixed = re.compile(rf"\n(?P<_lead>{launcher.prefix or '(?!)'}).*+(?>(?:\n(?P=_lead).*+)*)", re.M)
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

    def inside(file: str) -> str:
        return posixpath.join(member.name, file) if member.is_folder else file

    def moved(failure: Failure) -> Failure:
        name, file, line, unit, cause = failure
        if cause:
            cause = cause._replace(frames=tuple(frame._replace(file=inside(frame.file)) for frame in cause.frames))
        return Failure(lead + name if name else member.name, file and inside(file), line, unit and lead + unit, cause)

    return outcome._replace(
        failures=tuple(map(moved, outcome.failures)),
        passed_names=frozenset(lead + name for name in outcome.passed_names),
        skipped_names=frozenset(lead + name for name in outcome.skipped_names),
        finished_units=frozenset(lead + unit for unit in outcome.finished_units),
        unloaded=tuple(map(moved, outcome.unloaded)),
        unreached=tuple(lead + start for start in outcome.unreached),
        retried=tuple(lead + name for name in outcome.retried),
    )


class Router:
    """Takes each block of lines to the readers of its launcher and of the member that printed it."""

    def __init__(self, choice: ReaderChoice) -> None:
        self.launchers = choice.group(launchers=True)
        self._main = choice.group(launchers=False)
        self.groups = {NOBODY: self._main}
        self.splitter = next(filter(None, map(_splitter, self.launchers.readers)), None)
        self._choice = choice
        self._settled = False

    def warm_up(self) -> None:
        for group in (self.launchers, self._main):
            group.warm_up(waking=not self._choice.direct)

    def feed(self, block: str, text: str) -> None:
        """`text` is the block with every redrawn line as a new one."""
        if not (self.splitter or self.launchers.following) and self._main.take_routine(text):
            return
        if self._settled:
            self._main.feed(text)
            return
        self.launchers.feed(text)
        if self._choice.direct and not self.launchers.readers:
            self._deliver(NOBODY, text)
        else:
            self._split_among_members(block, text)

    def close(self) -> None:
        for group in (self.launchers, *self.groups.values()):
            group.close()

    def readers(self) -> Iterator[tuple[Member, Reader]]:
        """The runners' readers whose results count."""
        for member, group in self.groups.items():
            for reader in group.readers:
                if not self._settled or type(reader) in self._choice.own:
                    yield member, reader

    def _split_among_members(self, block: str, text: str) -> None:
        done = 0
        for at, launcher in self.launchers.wake(text):
            splitter = _splitter(launcher)
            if splitter and (not self.splitter or splitter.launcher.precedence > self.splitter.launcher.precedence):
                self._split(block[done:at])
                self.splitter, done = splitter, at
        self._split(block[done:])

    def _split(self, block: str) -> None:
        for member, part in self.splitter.split(block) if self.splitter else [(NOBODY, block)]:
            self._deliver(member, part.replace("\r", "\n"))

    def _deliver(self, member: Member, text: str) -> None:
        if member not in self.groups and len(self.groups) <= MEMBER_LIMIT:
            self.groups[member] = self._choice.group(launchers=False)
        group = self.groups.get(member, self._main)
        group.feed(text)
        self._settled = self._settled or (not self.splitter and self._all_heard_from(group))
        if not self._settled:
            group.wake(text)

    def _all_heard_from(self, group: ReaderGroup) -> bool:
        """Each command's own reader knows the output, so any other format in it is text that tests print."""
        own = (reader for reader in group.readers if type(reader) in self._choice.own)
        heard = {self._choice.boss(reader) for reader in own if reader.run.recognised or reader.runs or reader.rounds}
        return self._choice.direct and heard.issuperset(self._choice.bosses)


def _splitter(reader: Reader) -> Splitter | None:
    if not isinstance(reader, LauncherReader) or not (reader.prefix or reader.heading):
        return None
    try:
        return Splitter(reader)
    except re.error as error:
        info_of(type(reader)).skip(error)
        return None
