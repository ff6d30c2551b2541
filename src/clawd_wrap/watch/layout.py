"""Where each part of the live view goes. A part that is left out has no room."""

from typing import NamedTuple

_SIDE_BY_SIDE = 72
_SOURCE_BESIDE = 120
_PICKER_LIST = 24
_FOOT_ROWS = 2
_BORDER, _PADDING = 1, 1


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def inside(self) -> tuple[int, int]:
        """The columns and rows within a border."""
        return max(self.width - 2 * (_BORDER + _PADDING), 1), max(self.height - 2 * _BORDER, 1)


def arrange(columns: int, rows: int, *, head_rows: int, stage: bool, zoomed: bool) -> dict[str, Box]:
    body = Box(0, head_rows, columns, max(rows - head_rows - _FOOT_ROWS, 0))
    if zoomed:
        boxes = _details(body)
    else:
        boxes = _side_by_side(body, stage) if columns >= _SIDE_BY_SIDE else _stacked(body, stage)
    boxes |= {
        "head": Box(0, 0, columns, head_rows),
        "news": Box(0, body.y + body.height, columns, 1),
        "keys": Box(0, body.y + body.height + 1, columns, 1),
    }
    return _with_room(boxes)


def arrange_picker(columns: int, rows: int) -> dict[str, Box]:
    body, keys = _split(Box(0, 0, columns, rows), rows - 1)
    if columns < _PICKER_LIST + 30:
        stage, names = _split(body, min(body.height // 2, 9))
    else:
        names = body._replace(width=_PICKER_LIST)
        stage = Box(_PICKER_LIST + 1, 0, min(columns - _PICKER_LIST - 1, 60), min(body.height, 11))
    return _with_room({"names": names, "stage": stage, "keys": keys})


def _with_room(boxes: dict[str, Box]) -> dict[str, Box]:
    return {name: box for name, box in boxes.items() if box.height > 0 and box.width > 0}


def _side_by_side(body: Box, stage: bool) -> dict[str, Box]:
    top, bottom = _split(body, min(max(body.height * 9 // 20, 10), 14) if body.height >= 16 else body.height)
    cells = min(top.width // 2, 64) if stage and top.height >= 7 else 0
    failures = top._replace(x=cells, width=top.width - cells)
    return {"stage": top._replace(width=max(cells - 1, 0)), "failures": failures, **_details(bottom)}


def _stacked(body: Box, stage: bool) -> dict[str, Box]:
    rows = 0 if not stage or body.width < 30 or body.height < 13 else 9 if body.height >= 18 else 7
    top, rest = _split(body, rows)
    failures, bottom = _split(rest, rest.height * 2 // 5 if rest.height >= 18 else rest.height)
    return {"stage": top, "failures": failures, **_details(bottom)}


def _details(box: Box) -> dict[str, Box]:
    cells = box.width // 2 if box.width >= _SOURCE_BESIDE else box.width
    return {"details": box._replace(width=cells), "source": box._replace(x=cells, width=box.width - cells)}


def _split(box: Box, rows: int) -> tuple[Box, Box]:
    return box._replace(height=rows), box._replace(y=box.y + rows, height=box.height - rows)
