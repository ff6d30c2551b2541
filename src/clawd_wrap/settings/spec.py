"""The catalog of settings: each one's default, help and allowed values."""

import difflib
import functools
import json
import math
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from clawd_wrap.base.errors import ClawdError

_CATALOG = Path(__file__).with_name("catalog")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list", dict: "a table"}


class Setting(NamedTuple):
    key: str
    default: Any
    help: str
    choices: list[Any] | None = None
    min: float = -math.inf
    max: float = math.inf

    @property
    def expected(self) -> str:
        if self.choices:
            return "one of " + ", ".join(map(spell, self.choices))
        lower = f" from {self.min:g}" if self.min > -math.inf else ""
        upper = f" up to {self.max:g}" if self.max < math.inf else ""
        return _KINDS[type(self.default)] + lower + upper

    def accepts(self, value: object) -> bool:
        if self.choices:
            return any(type(value) is type(choice) and value == choice for choice in self.choices)
        if type(value) is int or type(value) is float:
            kinds = (int, float) if type(value) is int else (float,)
            return type(self.default) in kinds and abs(value) < 1e15 and self.min <= value <= self.max
        return type(value) is type(self.default) and _is_plain(value)

    def complaint(self, value: object) -> str:
        return f"{self.key} must be {self.expected}, not {spell(value)}"


def _is_plain(value: object) -> bool:
    """TOML also has dates, which no setting takes and the cache cannot hold."""
    if isinstance(value, dict | list):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | int | float)


def spell(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


@functools.cache
def catalog() -> dict[str, Setting]:
    areas = sorted(_CATALOG.glob("*.toml"), key=lambda path: (path.stem != "core", path.stem))
    tables = (tomllib.loads(path.read_text(encoding="utf-8")) for path in areas)
    return {key: Setting(key, **fields) for table in tables for key, fields in table.items()}


def find(key: str) -> Setting:
    if key in catalog():
        return catalog()[key]
    guesses = difflib.get_close_matches(key, catalog(), n=1)
    raise ClawdError(f"there is no setting {spell(key)}" + (f"; did you mean {guesses[0]}?" if guesses else ""))
