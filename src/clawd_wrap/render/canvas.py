"""A grid of cells on which painted pieces are placed."""

from collections.abc import Sequence

from clawd_wrap.render.look import Look


class Canvas:
    """What is placed first is in front; what would overlap it or the edge is left out."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        self.width, self.height, self.look = width, height, look
        self._rows: list[list[tuple[int, int, str]]] = [[] for _ in range(height)]

    def place(self, x: int, y: int, cells: int, drawn: str) -> None:
        inside = 0 <= y < self.height and 0 <= x <= self.width - cells
        if inside and all(x + cells <= start or end <= x for start, end, _ in self._rows[y]):
            self._rows[y].append((x, x + cells, drawn))

    def stand(self, x: int, floor: int, cells: int, rows: Sequence[str]) -> None:
        """Painted rows, the last of them just above `floor`."""
        for y, row in enumerate(rows, floor - len(rows)):
            self.place(x, y, cells, row)

    def write(self, x: int, y: int, text: str, colour: int | None = None, *, dim: bool = False) -> None:
        self.place(x, y, self.look.width(text), self.look.paint(text, colour, dim=dim))

    def lines(self) -> list[str]:
        """Each exactly `width` cells."""
        lines = []
        for row in self._rows:
            line, at = "", 0
            for start, end, drawn in sorted(row):
                line, at = line + " " * (start - at) + drawn, end
            lines.append(line + " " * (self.width - at))
        return lines
