"""Hands one stream of lines to the readers that want them."""

from collections.abc import Callable, Iterable

from clawd_wrap.output import dispatch
from clawd_wrap.output.alarm import Alarm
from clawd_wrap.registry.catalog import Card, Kind, card_of
from clawd_wrap.sdk.reader import Reader


class Channel:
    """Readers sleep until a line wakes them. One that raises is named and dropped."""

    def __init__(self, awake: Iterable[Card], sleepers: Iterable[Card], make: Callable[[Kind], Reader]) -> None:
        self.readers: list[Reader] = []
        self.alarm = Alarm(sleepers)
        self._make = make
        self._position = 0
        for card in awake:
            self._start(card)

    @property
    def following(self) -> bool:
        return any(reader.follower for reader in self.readers)

    def warm_up(self, *, waking: bool) -> None:
        """Compile now what the first lines would have to wait for."""
        if waking:
            self.alarm.warm_up()
        for reader in self.readers:
            dispatch.warm_up(reader)

    def feed(self, block: str, initials: str = "") -> None:
        """Feed the readers that are awake. `initials` are those of the block's lines, if known. `wake` may follow."""
        for reader in tuple(self.readers):
            if not (initials and dispatch.ignores(reader, block, initials)):
                self._guarded(reader, dispatch.read, block, 0, self._position)
        self._position += len(block)

    def take_routine(self, block: str) -> bool:
        """Give a block of nothing but one reader's routine lines to that reader alone. False for any other block."""
        for reader in () if self.following else self.readers:
            if dispatch.is_routine(reader, block):
                self._guarded(reader, dispatch.read_routine, block)
                self._position += len(block)
                return True
        return False

    def wake(self, block: str) -> list[tuple[int, Reader]]:
        """Wake and feed the readers that this block calls for. Returns where each woke."""
        woken, at = [], 0
        while found := self.alarm.next_call(block, at):
            card, at = found
            if reader := self._start(card):
                self._guarded(reader, dispatch.read, block, at, self._position - len(block))
                woken.append((at, reader))
        return woken

    def close(self) -> None:
        for reader in tuple(self.readers):
            self._guarded(reader, type(reader).next_run)

    def _guarded(self, reader: Reader, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(reader, *arguments)
        except (Exception, SystemExit) as error:
            self.readers.remove(reader)
            card_of(type(reader)).skip(error)

    def _start(self, card: Card) -> Reader | None:
        try:
            reader = self._make(card.load())
            dispatch.compiled_rules(type(reader))
        except (Exception, SystemExit) as error:
            card.skip(error)
            return None
        self.readers.append(reader)
        return reader
