"""Hands the entries of a JSON document to the reader of its format, one at a time."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import ijson  # type: ignore[import-untyped]

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs.reports.limits import DEPTH_LIMIT, TOKEN_LIMIT, clipped, too_deep, too_long
from clawd_wrap.logs.reports.results import Results

_STRING = "the JSON has a string"
_LIST_LIMIT = 100
_KEPT_DEPTH = 8
_COUNT_DIGITS = 10
# JavaScript writes half a character where a string was cut, and the parser refuses that.
_SURROGATES = re.compile(rb"(\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\\\)|\\u[dD][89a-fA-F]\w\w")
_OPEN_ESCAPE = re.compile(rb"(?:\\u[dD][89abAB]\w\w)?(?:\\(?:u\w{0,3})?)?\Z")


class Entry:
    """A JSON object in which a value of the wrong type reads as an absent one."""

    def __init__(self, values: object) -> None:
        self._values: dict[str, Any] = values if isinstance(values, dict) else {}

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def text(self, key: str) -> str:
        return value if isinstance(value := self._values.get(key), str) else ""

    def texts(self, key: str) -> list[str]:
        values = self._values.get(key)
        return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []

    def count(self, key: str) -> int:
        digits = str(self._values.get(key)).removesuffix(".0")
        return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < _COUNT_DIGITS else 0

    def flag(self, key: str) -> bool | None:
        return value if isinstance(value := self._values.get(key), bool) else None

    def part(self, key: str) -> "Entry":
        return Entry(self._values.get(key))


class JsonFormat:
    sign: ClassVar[re.Pattern[bytes]]
    """What only this format has near its start."""
    keys: ClassVar[frozenset[str]]
    """The keys that it reads. What is under any other is passed over, however large."""
    entries: ClassVar[tuple[str, ...]]
    """The paths of the objects to hand over as they end, such as "/results/tests"."""

    def __init__(self, results: Results) -> None:
        self.results = results

    def entry(self, path: str, entry: Entry) -> None:
        raise NotImplementedError

    def end(self, document: Entry) -> None:
        """`document` lacks the entries that were handed over."""
        raise NotImplementedError


def parse(chunks: Iterator[bytes], reader: JsonFormat) -> bytes:
    """Reads one value, and returns what follows it in its last chunk."""
    builder, events = _Builder(reader), ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    unfinished = braces = 0
    held = b""
    for more in chunks:
        chunk, held = _cut_between_escapes(held + more)
        if unfinished > TOKEN_LIMIT:
            raise too_long(_STRING)
        fault = _fault_in(parser, _mended(chunk)) if chunk else ""
        unfinished = 0 if events else unfinished + len(chunk)
        if builder.take(events):
            return chunk.split(b"}", max(builder.braces - braces, 0))[-1] + held
        if fault:
            raise ClawdError(f"the JSON is damaged: {fault}")
        events.clear()
        braces += chunk.count(b"}")
    raise ClawdError("the JSON is cut short")


def _fault_in(parser: Any, data: bytes) -> str:
    try:
        parser.send(data)
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        reason = error.args[0] if error.args else ""
        what, _, where = (reason.decode(errors="replace") if isinstance(reason, bytes) else str(error)).partition("\n")
        near = " ".join(where.partition("\n")[0].split())
        return f"{what.rstrip('.')}, near {near!r}" if near else what or type(error).__name__
    return ""


def _cut_between_escapes(data: bytes) -> tuple[bytes, bytes]:
    cut = unfinished.start() if (unfinished := _OPEN_ESCAPE.search(data, max(len(data) - 11, 0))) else len(data)
    cut -= (cut - len(data[:cut].rstrip(b"\\"))) % 2  # it was an escaped backslash
    return data[:cut], data[cut:]


def _mended(data: bytes) -> bytes:
    return _SURROGATES.sub(lambda match: match[1] or rb"\ufffd", data) if b"\\u" in data else data


class _Builder:
    def __init__(self, reader: JsonFormat) -> None:
        self.braces = 0
        """How many "}" the parser has passed, from which its place in the text follows."""
        self._reader = reader
        self._open: list[tuple[dict[str, Any] | list[Any], str, str]] = []
        self._key = ""
        self._ignored_depth = 0

    def take(self, events: Iterable[tuple[str, Any]]) -> bool:
        """Whether the document has ended."""
        for event, value in events:
            if isinstance(value, str):
                self.braces += value.count("}")
                if len(value) > TOKEN_LIMIT:
                    raise too_long(_STRING)
            if event == "map_key":
                self._key = value
            elif event in ("start_map", "start_array"):
                self._start({} if event == "start_map" else [])
            elif event in ("end_map", "end_array"):
                self.braces += event == "end_map"
                if self._end():
                    return True
            elif self._is_wanted():
                self._put(self._key, clipped(value) if isinstance(value, str) else value)
        return False

    def _is_wanted(self) -> bool:
        if self._ignored_depth or len(self._open) > _KEPT_DEPTH:
            return False
        return not self._open or isinstance(self._open[-1][0], list) or self._key in self._reader.keys

    def _start(self, container: dict[str, Any] | list[Any]) -> None:
        if len(self._open) + self._ignored_depth >= DEPTH_LIMIT:
            raise too_deep("JSON")
        if not self._is_wanted():
            self._ignored_depth += 1
            return
        parent, path, _ = self._open[-1] if self._open else ([], "", "")
        self._open.append((container, path if isinstance(parent, list) else f"{path}/{self._key}", self._key))

    def _end(self) -> bool:
        if self._ignored_depth:
            self._ignored_depth -= 1
            return False
        container, path, key = self._open.pop()
        if not self._open:
            self._reader.end(Entry(container))
        elif path in self._reader.entries and isinstance(container, dict):
            self._reader.entry(path, Entry(container))
        else:
            self._put(key, container)
        return not self._open

    def _put(self, key: str, value: object) -> None:
        parent = self._open[-1][0]
        if isinstance(parent, dict):
            parent[key] = value
        elif len(parent) < _LIST_LIMIT:
            parent.append(value)
