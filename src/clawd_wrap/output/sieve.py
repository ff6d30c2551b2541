"""A short cut past the alarms for a flood, which uses few initials and lacks many characters."""

import re
from collections.abc import Sequence

from clawd_wrap.base.line_search import any_indented_line, which
from clawd_wrap.base.regex_facts import may_start_with, needed_characters
from clawd_wrap.registry.catalog import Card
from clawd_wrap.sdk.rules import each

FLOOD = 1 << 19
"""Characters of output before a search is worth compiling."""

_INITIAL = re.compile(r"\n[ \t]*+(.)")
_SAMPLE = 1 << 14
_LESSONS = 10
_STRANGER = 0  # the number of the pattern for a new initial


class Sieve:
    """Searches only for the `wake` patterns that the output so far could match, and watches for signs of other output.

    Those are a line with a new initial, and a character for want of which a pattern was left out.
    """

    def __init__(self) -> None:
        self._volume = 0
        self.initials = ""
        """After indentation, every line of a block that was ruled out starts with one of these."""
        self._seen: set[str] = set()
        self._missing: set[str] = set()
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
        while self._lessons <= _LESSONS:
            self._search = self._search or self._compile(block)
            if any(character in block for character in self._missing):
                self._learn("")
            elif not (match := self._search.search(block)):
                return True
            elif which(match) == _STRANGER:
                self._learn(block[match.start() : match.end() + _SAMPLE])
            else:
                break
        return False

    def _learn(self, lines: str) -> None:
        self.initials = "".join(sorted({*self.initials, *_INITIAL.findall(lines)}))
        self._lessons += 1
        self._search = None

    def _compile(self, block: str) -> re.Pattern[str]:
        patterns, self._missing = [f"[^\n{re.escape(self.initials)}]"], set()
        for pattern in (pattern for card in self._sleepers for pattern in each(card.wake)):
            if not may_start_with(pattern, self.initials):
                continue
            if missing := self._first_missing(pattern, block):
                self._missing.add(missing)
            else:
                patterns.append(pattern)
        return any_indented_line(patterns)

    def _first_missing(self, pattern: str, block: str) -> str | None:
        needed = needed_characters(pattern)
        self._seen.update(character for character in needed if character in block)
        return next((character for character in needed if character not in self._seen), None)
