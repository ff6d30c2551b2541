"""A JSON object from an agent's client. A field that is missing or of the wrong type reads as empty."""

import os
from typing import Any


class Fields:
    def __init__(self, values: object) -> None:
        self.values: dict[str, Any] = values if isinstance(values, dict) else {}

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) else ""

    def path(self, key: str) -> str:
        try:
            return "" if b"\0" in os.fsencode(self.text(key)) else self.text(key)
        except UnicodeEncodeError:
            return ""

    def number(self, key: str) -> float:
        value = self.values.get(key)
        return float(value) if isinstance(value, int | float) and 0 < value < 1e15 else 0.0

    def count(self, key: str) -> int:
        return int(self.number(key))

    def exit_code(self, key: str) -> int | None:
        value = self.values.get(key)
        return value if type(value) is int and 0 <= value < 256 else None

    def texts(self, key: str) -> list[str]:
        items = self.values.get(key)
        return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []

    def flag(self, key: str) -> bool:
        return self.values.get(key) is True

    def part(self, key: str) -> "Fields":
        return Fields(self.values.get(key))

    def parts(self, key: str) -> "list[Fields]":
        items = self.values.get(key)
        return list(map(Fields, items)) if isinstance(items, list) else []

    def words(self, key: str) -> str:
        """The text of a message's content, which is a string or a list of blocks."""
        return self.text(key) or "\n".join(filter(None, (block.text("text") for block in self.parts(key))))
