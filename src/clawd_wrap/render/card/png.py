"""The card as a PNG, with the optional resvg-py."""

from functools import cache

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.render.card.lettering import FONTS, has_strokes

_IN_NO_FONT = "\U0010fffd"


def to_png(svg: str) -> bytes:
    try:
        import resvg_py
    except ImportError as error:
        raise ClawdError("a PNG needs the png extra: pip install 'clawd-wrap[png]' (an SVG needs nothing)") from error
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts="<text" not in svg))


def drawable(text: str) -> str:
    """The text without the characters that this machine's fonts would draw as a box, or not at all."""
    return "".join(letter for letter in text if has_strokes(letter) or _sample(letter) != _sample(_IN_NO_FONT)).strip()


@cache
def _sample(letter: str) -> bytes:
    text = f'<text y="16" font-size="16" font-family="{FONTS}">{letter}</text>'
    return to_png(f'<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">{text}</svg>')
