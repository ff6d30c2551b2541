"""A short cut past the alarms for a flood, whose lines start with only a few different characters."""

import re
from collections.abc import Sequence

from clawd_wrap.kit.rules import each
from clawd_wrap.reading.catalog import Card
from clawd_wrap.reading.searches import any_indented_line, may_start_with, which

FLOOD = 1 << 19
"""Characters of output before a search is worth compiling."""

_INITIAL = re.compile(r"\n[ \t]*+(.)")
_SAMPLE = 1 << 14
_LESSONS = 6


class Sieve:
    """Searches only for the `wake` patterns that fit the initials seen so far, and for a line with a new initial."""

    def __init__(self) -> None:
        self._volume = 0
        self.initials = ""
        """After indentation, every line of a block that was ruled out starts with one of these."""
        self._lessons = 0
        self._sleepers: Sequence[Card] = ()
        self._search: re.Pattern[str] | None = None

    def rules_out(self, block: str, sleepers: Sequence[Card]) -> bool:
        """True only if no line of the block can wake any of the sleepers."""
        if sleepers != self._sleepers:
            self._sleepers, self._search, self._volume = sleepers, None, 0
        self._volume += len(block)
        if self._volume < FLOOD:
            return False
        try:
            return self._sift(block)
        except (re.error, TypeError):  # the alarm names the reader with the bad pattern
            self._lessons = _LESSONS + 1
            return False

    def _sift(self, block: str) -> bool:
        at = 0
        while self._lessons <= _LESSONS:
            self._search = self._search or self._compile()
            match = self._search.search(block, at)
            if not match or which(match):
                return not match
            at = match.start()
            self._learn(block[at : match.end() + _SAMPLE])
        return False

    def _learn(self, lines: str) -> None:
        self.initials = "".join(sorted({*self.initials, *_INITIAL.findall(lines)}))
        self._lessons += 1
        self._search = None

    def _compile(self) -> re.Pattern[str]:
        stranger = f"[^\n{re.escape(self.initials)}]"
        wakes = (pattern for card in self._sleepers for pattern in each(card.wake))
        return any_indented_line([stranger, *(pattern for pattern in wakes if may_start_with(pattern, self.initials))])
