"""Durations, ages and sparklines."""

from collections.abc import Sequence
from itertools import pairwise

from clawd_wrap.render.look import Look

_UNITS = ((86400, "d"), (3600, "h"), (60, "m"), (1, "s"))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds < 60:
        return f"{seconds:.1f}s"
    (size, unit), (small, small_unit) = next(pair for pair in pairwise(_UNITS) if seconds >= pair[0][0])
    return f"{int(seconds // size)}{unit}{int(seconds % size // small):02}{small_unit}"


def ago(seconds: float) -> str:
    return next((f"{int(seconds // size)}{unit} ago" for size, unit in _UNITS if seconds >= size), "just now")


def sparkline(values: Sequence[int], look: Look) -> str:
    """Only zero is drawn at the bottom."""
    levels = look.pick("▁▂▃▄▅▆▇█", "_.-=+*%#")
    top = max(values, default=0) or 1
    return "".join(levels[-(-value * (len(levels) - 1) // top)] for value in values)


def thinned(values: Sequence[int], most: int) -> list[int]:
    """At most so many. Each is the highest of a stretch of the values, but the last is the last."""
    if len(values) <= most:
        return list(values)
    edges = [(len(values) - 1) * step // (most - 1) for step in range(most)]
    return [*(max(values[start:end]) for start, end in pairwise(edges)), values[-1]]
