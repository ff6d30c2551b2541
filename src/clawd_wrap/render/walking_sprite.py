"""The sprite layout as the mod shows it above the prompt: with a speech bubble, confetti and a walk."""

from itertools import zip_longest

from clawd_wrap.game.scene import Scene
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.decorations import BUBBLE_MARGIN, bubble, confetti
from clawd_wrap.render.look import Look
from clawd_wrap.render.phrases import phrase
from clawd_wrap.render.sprite_layout import SpriteStyle, column_width, sprite_layout

_BUBBLE_CELLS = 64
_LONGEST_WALK = 24
_REST_FRAMES = 8
_CELEBRATED = ("ko", "level_up")
_CONFETTI_CELLS = 30


def sprite_with_speech(
    creature: Creature, scene: Scene, now: float, look: Look, style: SpriteStyle, columns: int
) -> list[str]:
    """Always the same number of rows, so that the conversation above does not jump."""
    room = min(columns - column_width(creature, style), _BUBBLE_CELLS)
    art = sprite_layout(creature, scene, [], now, look, style._replace(name=False, phrase=False), columns)
    height = max(len(art), 3 if room == _BUBBLE_CELLS or style.short else 4)  # less room needs a second line of speech
    if scene.reaction(now) in _CELEBRATED:
        across = range(min(room, _CONFETTI_CELLS))
        beside = ["".join(confetti(x, y, now, look) or " " for x in across) for y in range(height)]
    else:
        said = look.safe(phrase(creature.character, scene, now, look.language)) if style.phrase else ""
        lines = look.wrap(said, room - BUBBLE_MARGIN, height - 2)
        beside = bubble(lines, look) if lines else []
    standing = [" " * column_width(creature, style)] * (height - len(art)) + art
    return [left + right for left, right in zip_longest(standing, beside, fillvalue="")]


def walk(creature: Creature, scene: Scene, now: float, style: SpriteStyle, columns: int) -> list[int]:
    """The left margin at each step, there and back with a rest at each end. Eggs and sleepers stay put."""
    reach = min(columns - column_width(creature, style) - _BUBBLE_CELLS, _LONGEST_WALK)
    if reach <= 0 or creature.form == "egg" or scene.mood(now) in ("asleep", "ko"):
        return []
    return [*[0] * _REST_FRAMES, *range(reach), *[reach] * _REST_FRAMES, *range(reach - 1, 0, -1)]
