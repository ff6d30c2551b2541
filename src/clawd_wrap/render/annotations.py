"""GitHub's workflow commands that pin a failing test to its line."""

from clawd_wrap.base.text import inert, shorten

_NAME_LENGTH = 300
_IN_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_DATA = str.maketrans(_IN_DATA)
_PROPERTY = str.maketrans(_IN_DATA | {":": "%3A", ",": "%2C"})


def annotation(boss: str, test: str, file: str, line: int) -> str:
    """`file` is relative to the workspace."""
    where = f"file={inert(file).translate(_PROPERTY)},line={line},title={boss.translate(_PROPERTY)}"
    return f"::error {where}::{shorten(test, _NAME_LENGTH).translate(_DATA)} failed"
