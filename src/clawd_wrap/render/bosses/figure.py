"""Which art a boss has, how large it is, and how hurt."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from clawd_wrap.render import data_file

Guise = Literal["", "unloaded", "flaky", "rewritten"]
GUISES: tuple[Guise, ...] = ("unloaded", "flaky", "rewritten")
SIZE_FROM_HP = (1, 3, 10)
"""The peak HP from which each size is drawn."""
WOUND = "*"

_WITHOUT_ART = "unknown"
_SHARED_COLOURS = {"w": 252, "k": 234, "r": 197, WOUND: 197}
_BADLY_HURT = 1 / 2
_ZIGZAG = (0, 0, 1, 1, 0, -1, -1, 0)


class Figure(NamedTuple):
    pixels: list[str]
    lines: list[str]
    colours: Mapping[str, int]
    """Of each kind of pixel."""
    titles: Mapping[str, str]
    """By language."""
    beaten: bool = False

    @property
    def width(self) -> int:
        return len(self.lines[0])

    @property
    def height(self) -> int:
        return len(self.lines)

    @property
    def colour(self) -> int:
        return self.colours["#"]


def ecosystems() -> dict[str, list[str]]:
    """The bosses that share each piece of art."""
    return dict(data_file("bosses/ecosystems"))


def figure_of(boss: str, hp: int, peak: int, guise: Guise = "", *, room: tuple[int, int] = (80, 24)) -> Figure:
    """The size that `peak` has earned, or a smaller one to fit the columns and rows of `room`. 0 `hp` is beaten."""
    ecosystem = next((name for name, bosses in ecosystems().items() if boss in bosses), _WITHOUT_ART)
    art = data_file(f"bosses/art/{guise or ecosystem}")
    colours = _SHARED_COLOURS | art["colours"]
    earned = art["sizes"][: max(bisect_right(SIZE_FROM_HP, peak), 1)]
    sizes = [Figure(size["pixels"], size["lines"], colours, art["title"]) for size in earned]
    figure = next((each for each in reversed(sizes) if each.width <= room[0] and each.height <= room[1]), sizes[0])
    if guise or hp >= peak:
        return figure
    health = hp / peak
    return figure._replace(
        pixels=wounded_pixels(figure.pixels, health), lines=wounded_lines(figure.lines, health), beaten=not hp
    )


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
    """The first hit cracks it from the top right; at half its HP a second crack goes up on the left."""
    for step in range(height * 2 // 3):
        yield width * 3 // 5 + _ZIGZAG[step % len(_ZIGZAG)], step
    for step in range(height // 2 if health <= _BADLY_HURT else 0):
        yield width // 3 + _ZIGZAG[step % len(_ZIGZAG)], height - 1 - step


def _wince(row: str, eye: str, shut: str, health: float) -> str:
    half = len(row) // 2
    return row[:half].replace(eye, shut) + row[half:] if 0 < health <= _BADLY_HURT else row
