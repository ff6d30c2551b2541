"""Finds the lines that call for a sleeping reader, with one search for all of them."""

import functools
import re
from collections.abc import Callable, Iterable

from clawd_wrap.base.line_search import any_indented_line, any_line, line_end, which
from clawd_wrap.base.regex_facts import may_start_with
from clawd_wrap.registry.catalog import Card
from clawd_wrap.sdk.rules import each

_IDLE_MATCHES = 1000

_Search = tuple[re.Pattern[str], list[Card]]


class Prefilter:
    """Compiling the search anew takes as long as a thousand idle matches, so it keeps the readers that woke."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self.sleepers = self._searched_for = tuple(cards)
        self._idle_matches = 0

    def warm_up(self) -> None:
        _search(self._searched_for)

    def next_call(self, block: str, at: int) -> tuple[Card, int] | None:
        """The next reader to wake, which is no sleeper from then on, and the line that wakes it."""
        while self.sleepers:
            if self._idle_matches > _IDLE_MATCHES:
                self._searched_for, self._idle_matches = self.sleepers, 0
            search, owners = _search(self._searched_for)
            if not (match := search.search(block, at)):
                break
            at, owner = match.start(), owners[which(match)]
            if card := owner if owner in self.sleepers else self._also_called(block, at):
                self.sleepers = tuple(other for other in self.sleepers if other is not card)
                return card, at
            at += 1
        return None

    def _also_called(self, block: str, at: int) -> Card | None:
        """The line calls for a reader that is awake, which may hide a call for a sleeper."""
        self._idle_matches += 1
        search, owners = _search(self.sleepers, block[at + 1 : line_end(block, at)].lstrip(" \t")[:1])
        match = search.match(block, at)
        return owners[which(match)] if match else None


def _compile(cards: tuple[Card, ...], initial: str = "") -> _Search:
    """With `initial`, only for the lines that start with that character."""
    try:
        calls = [
            (card, one) for card in cards for one in each(card.wake) if not initial or may_start_with(one, initial)
        ]
        return any_indented_line(one for _, one in calls), [card for card, _ in calls]
    except (re.error, TypeError) as error:
        if len(cards) == 1:
            cards[0].skip(error)
            return any_line(()), []
        return _search(tuple(card for card in cards if _search((card,))[1]))


_search: Callable[..., _Search] = functools.lru_cache(256)(_compile)
