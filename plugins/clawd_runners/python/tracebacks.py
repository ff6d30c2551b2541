"""What a Python traceback says: as the interpreter prints it, and as pytest does."""

import re
from typing import NamedTuple

_CHAINED = re.compile(r"^(?:During handling of the above exception|The above exception was the direct cause).*", re.M)
_FRAME = re.compile(r'^  File "([^"\n]++)", line (\d{1,9})(?:,? in (.+))?', re.M)
_UNINDENTED = re.compile(r"^\S.*", re.M)
_ENTRY = re.compile(r"^(?!E )((?:[A-Z]:)?[^\s:>][^\n:=]{0,300}+):(\d{1,9})(?:: in (\S++)$|: [\w.]*+ *+$|:?$)", re.M)
_ERROR_LINE = re.compile(r"^E {3,}+(\S.*)", re.M)
_DOCTEST = re.compile(r"^Expected(?::| nothing)(?:\n.*){1,8}?\nGot(?::\n.*| nothing)", re.M)


class Entry(NamedTuple):
    file: str
    line: int
    function: str


class Traceback(NamedTuple):
    message: str = ""
    entries: tuple[Entry, ...] = ()
    """Of the last exception in a chain, outermost first."""

    @property
    def frames(self) -> list[tuple[str, int]]:
        return [(entry.file, entry.line) for entry in reversed(self.entries)]


def native(text: str) -> Traceback:
    last = _CHAINED.split(text)[-1]
    if "  + Exception Group Traceback" in last:
        last = re.sub(r"(?m)^  \| ", "", last)
    first = _FRAME.search(last)
    message = _UNINDENTED.search(last, first.end() if first else 0)
    frames = _FRAME.findall(last, 0, message.start() if message else len(last))
    return Traceback(message[0] if message else "", _entries(frames))


def of_pytest(text: str) -> Traceback:
    """In any style of --tb that has titles."""
    last = _CHAINED.split(text)[-1]
    errors, entries = _ERROR_LINE.findall(last), _entries(_ENTRY.findall(last))
    if not errors:
        if doctest := _DOCTEST.search(last):
            return Traceback(doctest[0], entries)
        plain = native(re.sub(r"(?m)^\[gw\d++\] .*", "", last))
        return plain._replace(entries=entries + plain.entries)
    if syntax := _FRAME.match(f"  {errors[0]}"):
        return Traceback(errors[-1], entries + _entries([syntax.groups("")]))
    return Traceback(f"AssertionError: {errors[0]}" if errors[0].startswith("assert ") else errors[0], entries)


def _entries(found: list[tuple[str, ...]]) -> tuple[Entry, ...]:
    return tuple(Entry(file, int(line), function) for file, line, function in found)
