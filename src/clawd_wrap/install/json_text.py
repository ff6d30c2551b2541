"""Changes the value of a JSON text and keeps the spelling of everything that stays, and every comment around it."""

import json
import re
from typing import Any, NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"?|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_STRING_OR_LAST_COMMA = re.compile(r'"(?:[^"\\\n]|\\.)*"?|,(?=[ \t\r\n]*+[]}])')
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    lead: str
    """White space and comments, as is `tail`."""
    key: str | None
    head: str
    """The key as written, with its colon."""
    text: str
    value: Any = None
    tail: str = ""
    is_removed: bool = False


class _Style(NamedTuple):
    indent: str
    newline: str

    def spell(self, value: Any, lead: str) -> str:
        """A value that follows the white space `lead`."""
        if "\n" not in lead:
            return _dumps(value, None)
        return _dumps(value, self.indent).replace("\n", self.newline + _indent_of(lead))

    def after_comments(self, comments: str, space: str) -> str:
        """A line comment must not swallow what follows it."""
        is_open = not without_comments(f"{comments}x").endswith("x") and not space.lstrip(" \t").startswith(
            ("\r", "\n")
        )
        return comments + (self.newline if is_open else "") + space


def without_comments(text: str) -> str:
    """With spaces in their place, so that an error keeps its line and column."""
    return _STRING_OR_COMMENT.sub(_blank_comment, text)


def without_trailing_commas(text: str) -> str:
    return _STRING_OR_LAST_COMMA.sub(lambda found: " " if found[0] == "," else found[0], text)


def with_value(text: str, value: Any) -> str:
    """`text`, which is valid JSON but for comments and trailing commas, changed to hold `value`."""
    plain = _plain(text)
    start, end = _skip_space(plain, 0), len(plain.rstrip())
    indented = re.search(r"\n([ \t]++)\"", text)
    style = _Style(indented[1] if indented else "  ", "\r\n" if "\r\n" in text else "\n")
    return text[:start] + _edit(text[start:end], json.loads(plain), value, "\n", style) + text[end:]


def _blank_comment(found: re.Match[str]) -> str:
    is_comment = found[0].startswith("//") or (found[0].startswith("/*") and found[0][2:].endswith("*/"))
    return re.sub(r"[^\r\n]", " ", found[0]) if is_comment else found[0]


def _plain(text: str) -> str:
    return without_trailing_commas(without_comments(text))


def _edit(text: str, old: Any, new: Any, lead: str, style: _Style) -> str:
    if old == new:
        return text
    if not (isinstance(old, dict | list) and type(old) is type(new) and ((old and new) or text != _plain(text))):
        return style.spell(new, lead)
    members, comma, closing = _members(text)
    lead = _lead_like(members[-1].lead if members else f"\n{_indent_of(lead)}{style.indent}", style)
    kept, added = (_edit_object if isinstance(new, dict) else _edit_array)(members, new, lead, style)
    # What was said after the last member stays with it.
    comments, space = closing.rstrip(), closing[len(closing.rstrip()) :]
    parts, left = _written([*kept, _Member(comments, None, "", "", is_removed=True), *added], style)
    return text[0] + ",".join(parts) + (comma if parts else "") + style.after_comments(left, space) + text[-1]


def _edit_object(members: list[_Member], new: Any, lead: str, style: _Style) -> tuple[list[_Member], list[_Member]]:
    last = {member.key: member for member in members}  # of a repeated key, the last one counts

    def edited(member: _Member) -> _Member:
        if member.key not in new or last[member.key] is not member:
            return member._replace(is_removed=member.key not in new)
        return member._replace(text=_edit(member.text, member.value, new[member.key], member.lead, style))

    added = [
        _Member(lead, key, f"{_dumps(key, None)}: ", style.spell(new[key], lead)) for key in new if key not in last
    ]
    return list(map(edited, members)), added


def _edit_array(members: list[_Member], new: Any, lead: str, style: _Style) -> tuple[list[_Member], list[_Member]]:
    """The members up to the last one that stays, and those that follow it."""
    kept: list[_Member] = []
    added: list[_Member] = []
    rest = members
    for item in new:
        place = next((place for place, member in enumerate(rest) if member.value == item), None)
        if place is None:
            added.append(_Member(lead, None, "", style.spell(item, lead)))
        else:
            kept += [*added, *(member._replace(is_removed=True) for member in rest[:place]), rest[place]]
            added, rest = [], rest[place + 1 :]
    return kept + [member._replace(is_removed=True) for member in rest], added


def _written(members: list[_Member], style: _Style) -> tuple[list[str], str]:
    """The comments around a removed member pass to the next one. Also returns those that are left over."""
    parts, comments = [], ""
    for member in members:
        if member.is_removed:
            for trivia in filter(None, (member.lead.rstrip(), member.tail.rstrip())):
                comments = style.after_comments(comments, trivia)
        else:
            parts.append(style.after_comments(comments, member.lead) + member.head + member.text + member.tail)
            comments = ""
    return parts, comments


def _members(text: str) -> tuple[list[_Member], str, str]:
    """Also the trailing comma, if any, and what lies between the last of them and the closing bracket."""
    bare, plain = without_comments(text), _plain(text)
    members, at = [], 1
    while (start := _skip_space(bare, at)) < len(text) - 1:
        key, value_start = None, start
        if text[0] == "{":
            key, key_end = _DECODER.raw_decode(plain, start)
            value_start = _skip_space(plain, _skip_space(plain, key_end) + 1)
        value, end = _DECODER.raw_decode(plain, value_start)
        members.append(_Member(text[at:start], key, text[start:value_start], text[value_start:end], value))
        if bare[comma := _skip_space(bare, end)] != ",":
            return members, "", text[end:-1]
        members[-1], at = members[-1]._replace(tail=text[end:comma]), comma + 1
    return members, "," if members else "", text[at:-1]


def _lead_like(lead: str, style: _Style) -> str:
    return style.newline + _indent_of(lead) if "\n" in lead else _indent_of(lead) or " "


def _indent_of(lead: str) -> str:
    line = lead.rpartition("\n")[2]
    return line[: _skip_space(line, 0)]


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _dumps(value: Any, indent: str | None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)
