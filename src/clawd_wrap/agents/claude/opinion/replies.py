"""The model's replies: untrusted text, which leaves here in a known shape, short and printable."""

import json
import re
import unicodedata
from typing import Any, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import shorten

Json = dict[str, Any]

_LONGEST_LIST = 10
_ESCAPE_SEQUENCE = r"\x1b\[[0-9;?]{0,30}[A-Za-z]|\x1b\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)"


class Maybe(NamedTuple):
    """A field that may be missing or null."""

    shape: object


# A number is text cut to that length, a set is a choice of words, and a list holds the shape of its items.
SHAPES: dict[str, Json] = {
    "verdict": {
        "verdict": {"RIGHT", "SHORTCUT", "WRONG"},
        "comment": 160,
        "suggestion": Maybe(200),
        "push": Maybe({"ask": 200, "evidence": 200, "step": 300}),
        "broken": Maybe([{"rule": 10, "evidence": 200}]),
        "remember": Maybe([{"kind": {"rule", "open", "fact", "lesson", "doubt"}, "text": 200}]),
        "forget": Maybe([{"id": 10, "quote": Maybe(200)}]),
    },
    "ask": {"answer": 240, "known": bool},
    "idle": {"owed": Maybe({"evidence": 200, "step": 300})},
}


class MalformedError(ClawdError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"the model's reply is malformed: {problem}")


def parse(kind: str, text: str) -> Json:
    """Models like to put JSON in a code fence, so what surrounds the object is ignored."""
    try:
        value = json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError) as error:
        raise MalformedError("it is not a JSON object") from error
    reply: Json = _checked(value, SHAPES[kind], "it")
    return reply


def one_line(text: str) -> str:
    words = " ".join(re.sub(_ESCAPE_SEQUENCE, "", text).split())
    if words.isprintable():
        return words
    return " ".join("".join(c for c in words if not unicodedata.category(c).startswith("C")).split())


def _checked(value: object, shape: object, name: str) -> Any:
    match shape, value:
        case Maybe(), None | "":
            return None
        case Maybe(inner), _:
            return _checked(value, inner, name)
        case dict(fields), dict(given):
            return {key: _checked(given.get(key), field, key) for key, field in fields.items()}
        case list([item]), list(given):
            return [_checked(each, item, name) for each in given[:_LONGEST_LIST]]
        case set(choices), str(word) if word in choices:
            return word
        case int(limit), str(text) if line := one_line(text):
            return shorten(line, limit)
        case _, bool() if shape is bool:
            return value
    raise MalformedError(f"{name} is missing" if value is None else f"{name} has a wrong value")
