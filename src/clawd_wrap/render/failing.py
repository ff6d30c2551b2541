"""Lists of failing tests, for a person."""

import os
from collections.abc import Collection, Sequence
from typing import Any

from clawd_wrap.render.look import RED, YELLOW, Look

_NAMES_OF_A_BOSS = 10


def status_lines(rows: list[str], bosses: Sequence[dict[str, Any]], project: str, look: Look) -> list[str]:
    """The rows, then the tests of the bosses in a status; under headings if there are several."""
    lines = list(rows) or ["No boss is out in this project."]
    for boss in bosses:
        if len(bosses) > 1:
            folder = os.path.relpath(boss["root"], project)
            lines.append(look.paint(look.safe(f"{boss['name']} in {folder}: {boss['hp']} failing"), bold=True))
        lines += unloaded_lines(boss["unloaded"], look, limit=_NAMES_OF_A_BOSS)
        lines += failing_lines(boss["failing"], boss["hp"], look, limit=_NAMES_OF_A_BOSS, flaky=boss["flaky"])
    return lines


def unloaded_lines(parts: Sequence[dict[str, Any]], look: Look, *, limit: int | None) -> list[str]:
    lines = []
    for part in parts[:limit]:
        lines.append(f"  {look.paint('!', RED, bold=True)} {look.safe(part['name'] or 'the suite')} does not load")
        place = f"{part['file']}:{part['line']}" if part["line"] else part["file"] if part["message"] else None
        if cause := ": ".join(filter(None, (place, part["message"]))):
            lines.append(look.paint(f"    {look.safe(cause)}", dim=True))
    if limit and len(parts) > limit:
        lines.append(look.paint(f"  and {len(parts) - limit:,} more", dim=True))
    return lines


def failing_lines(
    names: Sequence[str], total: int, look: Look, *, limit: int, flaky: Collection[str] = ()
) -> list[str]:
    """The first `limit` names, and how many of `total` are left out."""
    cross = look.paint(look.pick("✗", "x"), RED)
    lines = [
        f"  {cross} {look.safe(name)}" + (look.paint(" (flaky)", YELLOW) if name in flaky else "")
        for name in names[:limit]
    ]
    if lines and total > len(lines):
        lines.append(look.paint(f"  and {total - len(lines):,} more", dim=True))
    return lines
