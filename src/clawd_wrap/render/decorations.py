"""What is drawn around the creature: borders, speech and confetti."""

from clawd_wrap.game.scene import frame_number
from clawd_wrap.render.look import BLUE, GREEN, PURPLE, RED, YELLOW, Look
from clawd_wrap.render.sprites import is_plain

BUBBLE_MARGIN = 4
"""The cells that a bubble adds to its widest line."""

CONFETTI_COLOURS = (RED, YELLOW, GREEN, BLUE, PURPLE)
_CONFETTI_SPARSITY = 7


def boxed(rows: list[str], width: int, look: Look) -> list[str]:
    """Rows of `width` cells inside a border."""
    top, wall, bottom = ("+-+", "|", "+-+") if is_plain(look) else ("╭─╮", "│", "╰─╯")
    wall = look.paint(wall, dim=True)
    lid, floor = (look.paint(_edge(corners, width), dim=True) for corners in (top, bottom))
    return [lid, *(wall + row + wall for row in rows), floor]


def bubble(lines: list[str], look: Look, *, tail_at: int | None = None) -> list[str]:
    """Its tail points down at the cell `tail_at`, or else to the left."""
    top, wall, bottom, down, left = (".-.", "|", "'-'", "v", "<") if is_plain(look) else ("╭─╮", "│", "╰─╯", "┬", "┤")
    width = max(map(look.width, lines))
    lid, floor, left_walls = _edge(top, width + 2), _edge(bottom, width + 2), [wall] * len(lines)
    if tail_at is None:
        left_walls[0] = left
    else:
        at = min(max(tail_at, 1), len(floor) - 2)
        floor = floor[:at] + down + floor[at + 1 :]
    rows = (
        f"{look.paint(start, dim=True)} {look.pad(line, width)} {look.paint(wall, dim=True)}"
        for start, line in zip(left_walls, lines, strict=True)
    )
    return [look.paint(lid, dim=True), *rows, look.paint(floor, dim=True)]


def confetti(x: int, y: int, now: float, look: Look) -> str:
    """The painted scrap at a place, if there is one. Each falls by a row a frame."""
    number = scatter((y - frame_number(now)) % 97 * 499 + x, 65521)
    if number % _CONFETTI_SPARSITY:
        return ""
    scraps = "*+o." if is_plain(look) else "✦•*·"
    return look.paint(scraps[number % len(scraps)], CONFETTI_COLOURS[number % len(CONFETTI_COLOURS)])


def scatter(number: int, size: int) -> int:
    """A place below `size` that looks random, and is the same in every frame."""
    return (number * 2654435761 >> 7) * (number * 40503 + 11) % 65521 % size


def _edge(glyphs: str, width: int) -> str:
    left, middle, right = list(glyphs)
    return left + middle * width + right
