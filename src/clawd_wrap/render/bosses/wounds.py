"""Damage to any boss's art. The first hit cracks it; at half its HP it has a second crack and shuts an eye."""

from collections.abc import Iterator

WOUND = "*"

_BADLY_HURT = 1 / 2
_ZIGZAG = (0, 0, 1, 1, 0, -1, -1, 0)


def wounded_pixels(pixels: list[str], health: float) -> list[str]:
    grid = [list(row) for row in pixels]
    for x, y in _cracks(len(grid[0]), len(grid), health):
        if grid[y][x] in "#-+":
            grid[y][x] = WOUND
    return [_wince("".join(row), "e", "k", health) for row in grid]


def wounded_lines(lines: list[str], health: float) -> list[str]:
    grid = [list(row) for row in lines]
    for x, y in _cracks(len(grid[0]), 2 * len(grid), health):
        row = lines[y // 2]
        is_inside = row[: x + 1].strip() and row[x:].strip()
        if y % 2 and is_inside and row[x] != "E":
            grid[y // 2][x] = "%"
    return [_wince("".join(row), "E", "-", health) for row in grid]


def _cracks(width: int, height: int, health: float) -> Iterator[tuple[int, int]]:
    """One comes down on the right, and the other goes up on the left."""
    for step in range(height * 2 // 3):
        yield width * 3 // 5 + _ZIGZAG[step % len(_ZIGZAG)], step
    for step in range(height // 2 if health <= _BADLY_HURT else 0):
        yield width // 3 + _ZIGZAG[step % len(_ZIGZAG)], height - 1 - step


def _wince(row: str, eye: str, shut: str, health: float) -> str:
    half = len(row) // 2
    return row[:half].replace(eye, shut) + row[half:] if 0 < health <= _BADLY_HURT else row
