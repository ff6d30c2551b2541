"""Follows the case of a test whose table is not written beside it: in a file of JSON, or in a fixture."""

import json
from typing import Any

from clawd_wrap.testcode.names import squash

_LABELS = ("id", "name", "title", "description", "desc", "label", "case")


def stored_rows(text: str) -> dict[str, Any]:
    """By squashed label. Empty for a file that is no table."""
    try:
        table = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    if isinstance(table, dict) and len(table) == 1:
        table = next(iter(table.values()))
    if isinstance(table, dict):
        return {squash(label): row for label, row in table.items() if isinstance(row, dict)}
    rows = [row for row in table if isinstance(row, dict)] if isinstance(table, list) else []
    return {squash(str(row[key])): row for row in rows for key in _LABELS if key in row}


def lost_row(before: dict[str, Any], after: dict[str, Any], name: str) -> str | None:
    """The label of the row that a test of this name ran, if some of what it held is gone."""
    label = max((label for label in before if label and squash(name).endswith(label)), key=len, default=None)
    if label is None:
        return None
    held = {key: value for key, value in before[label].items() if key not in _LABELS}
    others = [after[label]] if label in after else [row for key, row in after.items() if key not in before]
    return None if any(held.items() <= row.items() for row in others) else label


def lost_parameter(name: str, before: str, after: str) -> bool:
    """pytest's `[sqlite]` was among a fixture's `params`, and is written nowhere now."""
    label = name.partition("[")[2].removesuffix("]")
    quoted = [f'"{label}"', f"'{label}'"]
    tables = [piece.partition("]")[0] for piece in before.split("params=")[1:]]
    return any(text in table for text in quoted for table in tables) and not any(text in after for text in quoted)
