"""Draws a creature: a body for its form, wearing the eyes, mouth and mark of an expression."""

from functools import cache
from itertools import cycle, groupby
from typing import NamedTuple

from clawd_wrap.game.pet import FORMS
from clawd_wrap.game.scene import Scene, frame_number
from clawd_wrap.render import data_file
from clawd_wrap.render.characters.blocks import TO_ASCII, inlaid
from clawd_wrap.render.characters.loader import Pose
from clawd_wrap.render.creature import Creature, pet_colour
from clawd_wrap.render.look import Look

SHORT_ROWS = 3
_MARK_CELLS = 4
_ASCII_MARKS = str.maketrans({"♥": "<3", "♪": "~", "✦": "*"})
_TWINKLE = ("✦", "✦", ".", "", "", " ✦", " .", "")


class Expression(NamedTuple):
    group: str
    """One of "moods", "reactions" and "repository"."""
    name: str


class _Frame(NamedTuple):
    eyes: str
    mouth: str = ""
    mark: str = ""
    hold: int = 1
    shift: int = 0
    still: bool = False


def expression_at(scene: Scene, now: float) -> Expression:
    if reaction := scene.reaction(now):
        return Expression("reactions", reaction)
    return Expression("moods", scene.mood(now))


def expressions(group: str) -> list[Expression]:
    return [Expression(group, name) for name in data_file("characters/expressions")[group]]


def is_plain(look: Look) -> bool:
    """Blocks, borders and marks are of ambiguous width, so they would tear the art where that is two cells."""
    return look.ascii or look.ambiguous_width != 1


def sprite_width(creature: Creature) -> int:
    return creature.character.width + _MARK_CELLS


def compact_face(creature: Creature, expression: Expression, now: float) -> str:
    """One row of at most 9 ASCII cells, whose width depends only on the character."""
    return _wear(creature.character.face, _frame(expression, now), creature)


def sprite(creature: Creature, expression: Expression, now: float, look: Look, *, short: bool = False) -> list[str]:
    """Unpainted rows of `sprite_width` characters, each one cell wide. Their number depends only on the form."""
    poses = _poses(creature, short)
    margin = " " * ((creature.character.width - _widest(poses)) // 2)
    rows = body(creature, expression, now, short=short)
    rows[0] = rows[0].ljust(_widest([pose[:2] for pose in poses]) + 1) + mark(creature, expression, now)
    if is_plain(look):
        rows = [row.translate(TO_ASCII).translate(_ASCII_MARKS) for row in rows]
    return [(margin + row).ljust(sprite_width(creature)) for row in rows]


def body(creature: Creature, expression: Expression, now: float, *, short: bool = False) -> list[str]:
    frame, poses, idle = _frame(expression, now), _poses(creature, short), creature.character.idle
    pose = poses[0 if frame.still else idle[frame_number(now) % len(idle)] % len(poses)]
    return [" " * frame.shift + _wear(row, frame, creature) for row in pose]


def mark(creature: Creature, expression: Expression, now: float) -> str:
    """What floats beside the head. A shiny pet twinkles when there is nothing else."""
    return _frame(expression, now).mark or (_TWINKLE[frame_number(now) % len(_TWINKLE)] if creature.shiny else "")


def trimmed(rows: list[str]) -> list[str]:
    """Without the blank margins."""
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    return [row[indent:].rstrip() for row in rows]


def painted(rows: list[str], creature: Creature, now: float, look: Look) -> list[str]:
    return [_paint(row, pet_colour(creature, now, index), look) for index, row in enumerate(rows)]


def _paint(row: str, colour: int, look: Look) -> str:
    runs = groupby(range(len(row)), key=lambda index: inlaid(row, index))
    return "".join(look.paint("".join(row[i] for i in run), colour, reverse=reverse) for reverse, run in runs)


def _frame(expression: Expression, now: float) -> _Frame:
    loop = _loop(expression)
    return loop[frame_number(now) % len(loop)]


@cache
def _loop(expression: Expression) -> list[_Frame]:
    frames = [_Frame(**fields) for fields in data_file("characters/expressions")[expression.group][expression.name]]
    return [frame for frame in frames for _ in range(frame.hold)]


def _wear(row: str, frame: _Frame, creature: Creature) -> str:
    eyes = cycle(frame.eyes)
    mouth = frame.mouth or creature.character.mouth
    return "".join(next(eyes) if glyph == "E" else mouth if glyph == "M" else glyph for glyph in row)


def _poses(creature: Creature, short: bool) -> list[Pose]:
    """The poses of the latest form that the character has, all of one height."""
    forms = creature.character.forms
    reached = [_levelled(forms[form]) for form in FORMS[: FORMS.index(creature.form) + 1] if form in forms]
    if not short:
        return reached[-1]
    fitting = [poses for poses in reached if len(poses[0]) <= SHORT_ROWS]
    return fitting[-1] if fitting else _heads(reached[-1])


def _levelled(poses: list[Pose]) -> list[Pose]:
    height = max(map(len, poses))
    return [[""] * (height - len(pose)) + pose for pose in poses]


def _heads(poses: list[Pose]) -> list[Pose]:
    eye_row = next((index for index, row in enumerate(poses[0]) if "E" in row), 0)
    top = min(max(eye_row - 1, 0), len(poses[0]) - SHORT_ROWS)
    return [pose[top : top + SHORT_ROWS] for pose in poses]


def _widest(poses: list[Pose]) -> int:
    return max(len(row) for pose in poses for row in pose)
