"""Checks a character against the published schema, knowing only the keywords which that schema uses."""

import re
from collections.abc import Iterator
from typing import Any

from clawd_wrap.base.text import shorten

_TYPES = {"object": (dict, "an object"), "array": (list, "a list"), "string": (str, "a string")}


def problems(document: object, schema: dict[str, Any]) -> Iterator[str]:
    """Each fault as "field: what is wrong"."""
    for field, complaint in _check(document, schema, "", schema["$defs"]):
        yield f"{field.removeprefix('.')}: {complaint}" if field else complaint


def _check(value: Any, rule: dict[str, Any], field: str, definitions: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if "$ref" in rule:
        rule = definitions[rule["$ref"].rpartition("/")[2]]
    if complaint := _complaint(value, rule):
        yield field, complaint
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _check(item, rule["items"], f"{field}[{index}]", definitions)
    elif isinstance(value, dict):
        known = rule["properties"]
        for key, item in value.items():
            if key in known:
                yield from _check(item, known[key], f"{field}.{key}", definitions)
            else:
                yield f"{field}.{shorten(key, 40)}", f"unknown field (expected {', '.join(known)})"
        yield from ((f"{field}.{key}", "missing") for key in rule.get("required", ()) if key not in value)


def _complaint(value: Any, rule: dict[str, Any]) -> str:
    if rule["type"] == "integer":
        fits = type(value) in (int, float) and value in range(rule["minimum"], rule["maximum"] + 1)
        return "" if fits else f"must be a whole number from {rule['minimum']} to {rule['maximum']}"
    kind, noun = _TYPES[rule["type"]]
    if not isinstance(value, kind):
        return f"must be {noun}"
    if isinstance(value, list) and not rule["minItems"] <= len(value) <= rule["maxItems"]:
        return f"must have {rule['minItems']} to {rule['maxItems']} items, not {len(value)}"
    if isinstance(value, str) and not re.search(rule.get("pattern", ""), value):
        return f"must be {rule['description']}"
    return ""
