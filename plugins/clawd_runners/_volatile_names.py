"""Tests whose names hold a value that differs in every run."""

import re
from collections import Counter

_PASSING_VALUE = re.compile(
    r"(?P<uuid>[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12})"
    r"|(?P<address>(?<=[ _]at[ _])0x[\dA-Fa-f]{8,16}|0xc0[\da-f]{8})"
    r"|(?P<time>\d{4}-\d\d-\d\d[ T_]\d\d:\d\d:\d\d\.(?!0{6}|9{6})\d{6,9})"
)
_MASK = re.compile(r"<(?:uuid|address|time)>")
_KEPT_LIMIT = 100_000


class SteadyNames:
    """Puts `<uuid>`, `<address>` or `<time>` for such a value, and numbers the tests that this makes alike."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def of(self, name: str) -> str:
        steady = masked(name)
        if steady == name or len(self._given) >= _KEPT_LIMIT:
            return steady
        if name not in self._given:
            self._counts[steady] += 1
            self._given[name] = steady if self._counts[steady] == 1 else f"{steady} #{self._counts[steady]}"
        return self._given[name]

    def of_all(self, names: list[str]) -> list[str]:
        return list(map(self.of, names)) if _may_vary("".join(names)) else names


def masked(name: str) -> str:
    return _PASSING_VALUE.sub(lambda match: f"<{match.lastgroup}>", name) if _may_vary(name) else name


def is_masked(name: str) -> bool:
    """No filter can give this name."""
    return bool(_MASK.search(name))


def _may_vary(text: str) -> bool:
    return "0x" in text or ("-" in text and bool(re.search(r"-(?:4[\da-f]{3}-|\d\d[ T_]\d\d:)", text)))
