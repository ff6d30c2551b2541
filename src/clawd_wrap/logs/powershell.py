"""Undoes what Windows PowerShell does to the output that it redirects."""

import re

# It reads a program's UTF-8 in the console's code page, so that "✓" is saved as "Γ£ô" or "Ô£ô".
_CODE_PAGES = ("cp437", "cp850", "cp852", "cp866", "cp1252")
_RUNNERS_MARKS = "✓✔√✕✖✗⨯●│─›⎯❯•…ℹ✘"
_ERROR_RECORD = re.compile(
    rb"\n[\w.-]{1,80}+ : (?P<message>.*+(?:\n.*+){0,8}?)\n.*+(?:\n\+ .*+){1,4}\n ++\+ CategoryInfo.*+(?:\n.*+){0,4}?"
    rb"\n ++\+ FullyQualifiedErrorId : NativeCommandError(?:\n +$)?",
    re.MULTILINE,
)
_EMPTY_ERROR_LINE = b"\nSystem.Management.Automation.RemoteException"


def _characters(page: str) -> str:
    """Windows reads a byte that the page leaves out as the character of that number."""
    return "".join(bytes([byte]).decode(page, "ignore") or chr(byte) for byte in range(256))


def _garbled_marks(characters: str) -> list[bytes]:
    return ["".join(characters[byte] for byte in mark.encode()).encode() for mark in _RUNNERS_MARKS]


class CodePage:
    """Known from the first mark of a test runner that it has garbled."""

    _SIGNS = tuple((characters, _garbled_marks(characters)) for characters in map(_characters, _CODE_PAGES))

    def __init__(self) -> None:
        self._to_bytes: dict[int, int] = {}

    def restore(self, block: bytes) -> bytes:
        self._to_bytes = self._to_bytes or self._recognise(block)
        return b"\n".join(map(self._line, block.split(b"\n"))) if self._to_bytes else block

    def _recognise(self, block: bytes) -> dict[int, int]:
        for characters, marks in self._SIGNS:
            if marks[0][:1] in block and marks[0][:2] in block and any(mark in block for mark in marks):
                return {ord(character): byte for byte, character in enumerate(characters)}
        return {}

    def _line(self, line: bytes) -> bytes:
        if line.isascii():
            return line
        try:
            return line.decode().translate(self._to_bytes).encode("latin-1").decode().encode()
        except UnicodeError:  # PowerShell's own words
            return line


def without_error_records(block: bytes) -> bytes:
    """Under `2>&1` it dresses the first line of standard error as an error of its own, and wraps it."""
    if b" : NativeCommandError" in block:
        block = _ERROR_RECORD.sub(lambda record: b"\n" + record["message"].replace(b"\n", b""), block)
    return block.replace(_EMPTY_ERROR_LINE, b"\n")
