"""Strings picked out of a runner's JSON by a pattern."""

import json


def json_string(literal: str) -> str:
    """The text of a JSON string, given with its quotes. One that other output has garbled is kept as it is."""
    try:
        return str(json.loads(literal))
    except ValueError:
        return literal[1:-1]
