"""Takes each block of lines to the readers of its launcher and of the member that printed it."""

import re
from collections.abc import Iterator

from clawd_wrap.output.cast import Cast
from clawd_wrap.output.channel import Channel
from clawd_wrap.output.members import NOBODY, Member, Splitter
from clawd_wrap.output.sieve import Sieve
from clawd_wrap.registry.catalog import card_of
from clawd_wrap.sdk.reader import LauncherReader, Reader

MEMBER_LIMIT = 2000


class Router:
    def __init__(self, cast: Cast) -> None:
        self.launchers = cast.channel(launchers=True)
        self._main = cast.channel(launchers=False)
        self.channels = {NOBODY: self._main}
        self.splitter = next(filter(None, map(_splitter, self.launchers.readers)), None)
        self._cast = cast
        self._sieve = Sieve()
        self._settled = False

    def warm_up(self) -> None:
        for channel in (self.launchers, self._main):
            channel.warm_up(waking=not self._cast.direct)

    def feed(self, block: str, text: str) -> None:
        """`text` is the block with every redrawn line as a new one."""
        if not (self.splitter or self.launchers.following) and self._main.take_routine(text):
            return
        if self._settled:
            self._main.feed(text)
            return
        initials = self._sift(text)
        self.launchers.feed(text, initials)
        if initials or (self._cast.direct and not self.launchers.readers):
            self._deliver(NOBODY, text, initials)
        else:
            self._split_among_members(block, text)

    def close(self) -> None:
        for channel in (self.launchers, *self.channels.values()):
            channel.close()

    def readers(self) -> Iterator[tuple[Member, Reader]]:
        """The runners' readers whose results count."""
        for member, channel in self.channels.items():
            for reader in channel.readers:
                if not self._settled or type(reader) in self._cast.own:
                    yield member, reader

    def _sift(self, text: str) -> str:
        """The initials of a flood's lines, if none of them can wake a reader."""
        sleepers = self.launchers.alarm.sleepers + self._main.alarm.sleepers
        return self._sieve.initials if not self.splitter and self._sieve.rules_out(text, sleepers) else ""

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

    def _deliver(self, member: Member, text: str, initials: str = "") -> None:
        if member not in self.channels and len(self.channels) <= MEMBER_LIMIT:
            self.channels[member] = self._cast.channel(launchers=False)
        channel = self.channels.get(member, self._main)
        channel.feed(text, initials)
        self._settled = self._settled or (not self.splitter and self._all_heard_from(channel))
        if not (initials or self._settled):
            channel.wake(text)

    def _all_heard_from(self, channel: Channel) -> bool:
        """Each command's own reader knows the output, so any other format in it is text that tests print."""
        own = (reader for reader in channel.readers if type(reader) in self._cast.own)
        heard = {self._cast.boss(reader) for reader in own if reader.run.recognised or reader.runs or reader.rounds}
        return self._cast.direct and heard.issuperset(self._cast.bosses)


def _splitter(reader: Reader) -> Splitter | None:
    if not isinstance(reader, LauncherReader) or not (reader.prefix or reader.heading):
        return None
    try:
        return Splitter(reader)
    except re.error as error:
        card_of(type(reader)).skip(error)
        return None
