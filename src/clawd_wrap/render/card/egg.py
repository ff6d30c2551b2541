"""The egg on the card, where three rows of characters would be too coarse for a curve."""

from collections.abc import Iterator

from clawd_wrap.render.characters.loader import crack_marks

_OUTLINE = "M0-280C70-280 112-175 112-108 112-42 64 0 0 0-64 0-112-42-112-108-112-175-70-280 0-280z"
_SPECKLES = ((-38, -212, 11), (44, -92, 17), (-56, -76, 12), (50, -196, 7), (-4, -44, 8), (78, -128, 6))
_CRACKS = ("M-100-168l34 26 24-32 28 34", "M-14-140l30-36 26 30", "M42-146l24-30 34 12M16-176l-6-30 14-20")


def eggshell(xp: int, x: float, y: float, ink: str, paper: str) -> Iterator[str]:
    """Standing on `x`, `y`."""
    cracks = sum(0 < needed <= xp for needed in crack_marks())
    yield f'<g transform="translate({x} {y})"><path d="{_OUTLINE}" fill="{ink}"/>'
    for left, top, radius in _SPECKLES:
        yield f'<circle cx="{left}" cy="{top}" r="{radius}" fill="{paper}" opacity=".2"/>'
    yield from (f'<path d="{crack}" stroke="{paper}" stroke-width="6"/>' for crack in _CRACKS[:cracks])
    yield "</g>"
