"""Lists of failing tests, for a person."""

import os
from collections.abc import Collection, Sequence
from typing import Any

from clawd_wrap.base.text import plural
from clawd_wrap.render.look import RED, YELLOW, Look

_NAMES_OF_A_BOSS = 10


def status_lines(
    rows: list[str], bosses: Sequence[dict[str, Any]], project: str, look: Look, columns: int = 100
) -> list[str]:
    """The rows, then the tests of the bosses in a status; under headings if there are several."""
    lines = list(rows) or ["No boss is out in this project."]
    for boss in bosses:
        if len(bosses) > 1:
            folder = os.path.relpath(boss["root"], project)
            lines.append(look.paint(look.safe(f"{boss['name']} in {folder}: {boss['hp']} failing"), bold=True))
        lines += unloaded_lines(boss["unloaded"], look, limit=_NAMES_OF_A_BOSS)
        shown, cross = boss["failures"][:_NAMES_OF_A_BOSS], look.paint(look.pick("✗ ", "x "), RED)
        lines += [line for row in shown for line in row_lines(row, look, columns, cross, boss["flaky"])]
        lines += more_line(boss["hp"] - sum(row["count"] for row in shown), look) if shown else []
    return lines


def row_lines(row: dict[str, Any], look: Look, columns: int, mark: str = "", flaky: Collection[str] = ()) -> list[str]:
    """A test, with its place and message beside it, or under it where they do not fit."""
    name = f"  {mark}{folded_name(row['test'], row['cases'], look, flaky)}"
    if not row["message"]:
        return [name]
    place = f"{row['file']}:{row['line']}: " if row["line"] else ""
    others = f" (+{plural(row['causes'] - 1, 'other cause')})" if row["causes"] > 1 else ""
    cause = look.safe(place + row["message"])
    bare_name = folded_name(row["test"], row["cases"], look._replace(colour=False), flaky)
    if (4 if mark else 2) + look.width(bare_name + cause + others) + 2 <= columns:
        return [f"{name}  {look.paint(cause + others, dim=True)}"]
    return [name, look.paint(f"    {look.clip(cause, columns - 4 - len(others))}{others}", dim=True)]


def folded_name(test: str, cases: Sequence[str], look: Look, flaky: Collection[str] = ()) -> str:
    count = look.paint(f" ({len(cases):,} cases)", dim=True) if len(cases) > 1 else ""
    return look.safe(test) + count + (look.paint(" (flaky)", YELLOW) if any(case in flaky for case in cases) else "")


def more_line(left_out: int, look: Look) -> list[str]:
    return [look.paint(f"  and {left_out:,} more", dim=True)] if left_out > 0 else []


def unloaded_lines(parts: Sequence[dict[str, Any]], look: Look, *, limit: int | None) -> list[str]:
    lines = []
    for part in parts[:limit]:
        lines.append(f"  {look.paint('!', RED, bold=True)} {look.safe(part['name'] or 'the suite')} does not load")
        place = f"{part['file']}:{part['line']}" if part["line"] else part["file"] if part["message"] else None
        if cause := ": ".join(filter(None, (place, part["message"]))):
            lines.append(look.paint(f"    {look.safe(cause)}", dim=True))
    return lines + more_line(len(parts) - len(parts[:limit]), look)


def failing_lines(names: Sequence[str], total: int, look: Look, *, limit: int) -> list[str]:
    """The first `limit` names, and how many of `total` are left out."""
    cross = look.paint(look.pick("✗", "x"), RED)
    lines = [f"  {cross} {look.safe(name)}" for name in names[:limit]]
    return lines + more_line(total - len(lines), look) if lines else []
