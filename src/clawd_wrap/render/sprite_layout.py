"""The `sprite` layout: the creature as a left column beside other lines."""

from itertools import zip_longest
from typing import NamedTuple

from clawd_wrap.game.scene import Scene
from clawd_wrap.render.creature import Creature, pet_colour
from clawd_wrap.render.decorations import boxed
from clawd_wrap.render.look import Look
from clawd_wrap.render.phrases import phrase
from clawd_wrap.render.sprites import expression_at, painted, sprite, sprite_width
from clawd_wrap.settings import Settings

# Claude Code trims each row of a statusline, which would take the art's leading spaces.
_KEEP_INDENT = "\x1b[0m"
_NAME_CELLS = 20
_CAPTION_ROWS = 10


class SpriteStyle(NamedTuple):
    border: bool = False
    name: bool = True
    phrase: bool = True
    short: bool = False


def style_for(settings: Settings) -> SpriteStyle:
    return SpriteStyle(*(settings.flag(f"sprite.{field}") for field in SpriteStyle._fields))


def column_width(creature: Creature, style: SpriteStyle) -> int:
    """The cells before the lines begin; the same in every form, mood and frame after hatching."""
    return sprite_width(creature) + (4 if style.border else 1)


def sprite_layout(
    creature: Creature, scene: Scene, lines: list[str], now: float, look: Look, style: SpriteStyle, columns: int = 200
) -> list[str]:
    """The rows of a statusline. A long phrase adds none, so that the prompt does not jump."""
    if scene.hidden:
        return lines
    return [_KEEP_INDENT + row for row in beside(creature, scene, lines, now, look, style, columns, steady=True)]


def beside(
    creature: Creature,
    scene: Scene,
    lines: list[str],
    now: float,
    look: Look,
    style: SpriteStyle,
    columns: int,
    *,
    steady: bool = False,
) -> list[str]:
    """`lines` may be painted and are never cut: the caller fits them to `columns` less `column_width`.

    The pet's phrase goes on below them, and if the height must be `steady` only as far as the creature's feet.
    """
    left, width = _column(creature, scene, now, look, style), column_width(creature, style)
    has_caption = style.name or style.phrase
    right = [""] * ((len(left) - len(lines) - has_caption) // 2) + lines
    if has_caption:
        height = max(len(left) - len(right), 1) if steady else _CAPTION_ROWS
        right += _caption(creature, scene, now, look, style, (columns - width, height))
    return [(row or " " * width) + line for row, line in zip_longest(left, right, fillvalue="")]


def _column(creature: Creature, scene: Scene, now: float, look: Look, style: SpriteStyle) -> list[str]:
    art = painted(sprite(creature, expression_at(scene, now), now, look, short=style.short), creature, now, look)
    if style.border:
        box = boxed([f" {row}" for row in art], sprite_width(creature) + 1, look)
        art = box[1:-1] if style.short else box  # the short form has no rows to spare
    return [f"{row} " for row in art]


def _caption(
    creature: Creature, scene: Scene, now: float, look: Look, style: SpriteStyle, size: tuple[int, int]
) -> list[str]:
    cells, height = size
    name = look.cut(look.safe(scene.pet.name.upper()), min(cells, _NAME_CELLS)) if style.name else ""
    said = look.safe(phrase(creature.character, scene, now, look.language)) if style.phrase else ""
    first, *rest = look.wrap(": ".join(filter(None, (name, said))), cells, height) or [""]
    speaker, words = first[: len(name)], first[len(name) :]
    opening = look.paint(speaker, pet_colour(creature, now), bold=True) + look.paint(words, dim=True)
    return [opening, *(look.paint(line, dim=True) for line in rest)]
