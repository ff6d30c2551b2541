"""Changes the value of a JSON text and keeps the spelling of everything that stays."""

import json
import re
from typing import Any, NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    lead: str
    key: str | None
    head: str
    """The key as written, with its colon."""
    text: str
    value: Any


class _Style(NamedTuple):
    indent: str
    newline: str

    def spell(self, value: Any, lead: str) -> str:
        """A value that follows the white space `lead`."""
        if "\n" not in lead:
            return _dumps(value, None)
        return _dumps(value, self.indent).replace("\n", self.newline + lead.rpartition("\n")[2])


def with_value(text: str, value: Any) -> str:
    """`text`, which is valid JSON, changed to hold `value`."""
    start, end = _skip_space(text, 0), len(text.rstrip())
    indented = re.search(r"\n([ \t]++)\"", text)
    style = _Style(indented[1] if indented else "  ", "\r\n" if "\r\n" in text else "\n")
    return text[:start] + _edit(text[start:end], json.loads(text), value, "\n", style) + text[end:]


def _edit(text: str, old: Any, new: Any, lead: str, style: _Style) -> str:
    if old == new:
        return text
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        return style.spell(new, lead)
    members = _members(text)
    _, newline, indent = members[-1].lead.rpartition("\n")
    lead = style.newline + indent if newline else indent or " "
    edit = _edit_object if isinstance(new, dict) else _edit_array
    return text[0] + ",".join(edit(members, new, lead, style)) + text[len(text[:-1].rstrip()) :]


def _edit_object(members: list[_Member], new: Any, lead: str, style: _Style) -> list[str]:
    last = {member.key: member for member in members}  # of a repeated key, the last one counts
    kept = [
        m.lead + m.head + (_edit(m.text, m.value, new[m.key], m.lead, style) if last[m.key] is m else m.text)
        for m in members
        if m.key in new
    ]
    return kept + [f"{lead}{_dumps(key, None)}: {style.spell(new[key], lead)}" for key in new if key not in last]


def _edit_array(members: list[_Member], new: Any, lead: str, style: _Style) -> list[str]:
    written = {json.dumps(member.value): member.lead + member.text for member in members}
    return [written.get(json.dumps(item)) or lead + style.spell(item, lead) for item in new]


def _members(text: str) -> list[_Member]:
    members, at = [], 0
    while at < len(text) - 1:
        start = value_start = _skip_space(text, at + 1)
        key = None
        if text[0] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value_start = _skip_space(text, _skip_space(text, key_end) + 1)
        value, end = _DECODER.raw_decode(text, value_start)
        members.append(_Member(text[at + 1 : start], key, text[start:value_start], text[value_start:end], value))
        at = _skip_space(text, end)
    return members


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _dumps(value: Any, indent: str | None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)
