"""Checks a character against the published schema, and words what is wrong."""

from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from clawd_wrap.base.text import shorten
from clawd_wrap.render import data_file

_NOUNS = {"object": "an object", "array": "a list", "string": "a string"}


def first_problem(document: object) -> str:
    """As "field: what is wrong", or "" if it is valid."""
    errors = Draft202012Validator(data_file("characters/character.schema")).iter_errors(document)
    if (error := next(errors, None)) is None:
        return ""
    key, complaint = _complaint(error)
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in (*error.absolute_path, *key))
    field = "".join(steps).removeprefix(".")
    return f"{field}: {complaint}" if field else complaint


def _complaint(error: ValidationError) -> tuple[list[str], str]:
    """The key that it is about, if any, and our words: the library's quote whole values and patterns."""
    rule: Any = error.schema
    value: Any = error.instance
    if rule["type"] == "integer":
        return [], f"must be a whole number from {rule['minimum']} to {rule['maximum']}"
    match error.validator:
        case "type":
            return [], f"must be {_NOUNS[rule['type']]}"
        case "pattern":
            return [], f"must be {rule['description']}"
        case "minItems" | "maxItems":
            return [], f"must have {rule['minItems']} to {rule['maxItems']} items, not {len(value)}"
        case "required":
            return [next(key for key in rule["required"] if key not in value)], "missing"
        case "additionalProperties":
            unknown = next(key for key in value if key not in rule["properties"])
            return [shorten(unknown, 40)], f"unknown field (expected {', '.join(rule['properties'])})"
    return [], shorten(error.message, 200)
