"""The stage of `clawd watch`: the pet walks, sleeps at night and fights the boss."""

from itertools import product

from clawd_wrap.game.scene import Boss, Scene, frame_number
from clawd_wrap.render import data_file
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.decorations import BUBBLE_MARGIN, bubble, confetti, scatter
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look
from clawd_wrap.render.phrases import phrase_about
from clawd_wrap.render.rows import standing
from clawd_wrap.render.sprites import Expression, expression_at, painted, sprite, sprite_width

_ART = data_file("stage")
_CONFETTI_SECONDS = 6
_REST_FRAMES = 10
_WOKEN_SECONDS = 20
_BOSS_CELLS = 13
_REACH = 10


class Canvas:
    """Rows of painted pieces. What is placed first is in front; what would overlap it or the edge is left out."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        self.width, self.height, self.look = width, height, look
        self._rows: list[list[tuple[int, int, str]]] = [[] for _ in range(height)]

    def place(self, x: int, y: int, cells: int, drawn: str) -> None:
        inside = 0 <= y < self.height and 0 <= x <= self.width - cells
        if inside and all(x + cells <= start or end <= x for start, end, _ in self._rows[y]):
            self._rows[y].append((x, x + cells, drawn))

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


def stage(creature: Creature, scene: Scene, now: float, look: Look, size: tuple[int, int], *, night: bool) -> list[str]:
    canvas = Canvas(*size, look)
    boss = next(iter(scene.bosses_at(now)), None)
    won = scene.pet.reaction == "ko" and 0 <= now - scene.pet.reacted_at < _CONFETTI_SECONDS and not boss
    expression = Expression("reactions", "ko") if won else _expression(scene, now, night)
    art = sprite(creature, expression, now, look, short=canvas.height < 8)
    boss_x = min((canvas.width + sprite_width(creature) + _REACH - _BOSS_CELLS) // 2, canvas.width - _BOSS_CELLS)
    x = _in_the_ring(creature, boss, boss_x, now) if boss or won else _strolling(creature, expression, canvas, now)
    top = canvas.height - 1 - len(art)
    for y, row in enumerate(painted(art, creature, now, look), top):
        canvas.place(x, y, sprite_width(creature), row)
    right_edge = _boss(canvas, boss, scene, boss_x, now) if boss or won else canvas.width
    mood = expression.name if expression.group == "moods" else scene.mood(now)
    said = phrase_about(creature.character, mood, scene.pet.topic, scene.pet.topic_at, now, look.language)
    _speech(canvas, look.safe(said), x + sprite_width(creature) // 2 - 2, top, right_edge)
    canvas.write(0, canvas.height - 1, (_ART["ground"] * canvas.width)[: canvas.width], GREEN, dim=True)
    if won:
        _confetti(canvas, now)
    _sky(canvas, now, night)
    return canvas.lines()


def _expression(scene: Scene, now: float, night: bool) -> Expression:
    expression = expression_at(scene, now)
    sleepy = night and not scene.runs_at(now) and now - scene.pet.seen_at > _WOKEN_SECONDS
    return Expression("moods", "asleep") if sleepy and expression.name == "content" else expression


def _strolling(creature: Creature, expression: Expression, canvas: Canvas, now: float) -> int:
    reach = max(canvas.width - sprite_width(creature), 0)
    if creature.form == "egg" or expression.name in ("asleep", "ko", "sick"):
        return reach // 2
    step = frame_number(now) % (2 * (reach + _REST_FRAMES))
    return min(step, reach) if step < reach + _REST_FRAMES else max(2 * reach + _REST_FRAMES - step, 0)


def _in_the_ring(creature: Creature, boss: Boss | None, boss_x: int, now: float) -> int:
    """While tests run, the pet charges; between runs it only feints."""
    lunges = (0, 3, 7, _REACH, 4) if boss and boss.live else (0, 0, 0, 1, 2, 1) if boss else (0,)
    return max(boss_x - sprite_width(creature) - _REACH + lunges[frame_number(now) % len(lunges)], 0)


def _boss(canvas: Canvas, boss: Boss | None, scene: Scene, x: int, now: float) -> int:
    """Returns the column in which it or its title begins. With no `boss`, it lies beaten."""
    struck = scene.reaction(now) == "boss_hurt" or (boss and boss.live and frame_number(now) % 5 == 3)
    poses = _ART["beaten" if boss is None else "hurt" if struck else "boss"]
    pose = poses[frame_number(now) // 2 % len(poses)]
    top = canvas.height - 1 - len(pose)
    for y, row in enumerate(pose, top):
        canvas.write(x, y, row, YELLOW if struck else RED, dim=boss is None)
    title = canvas.look.cut(canvas.look.safe(f"{boss.name} {standing(boss, canvas.look)}"), 24) if boss else "K.O.!"
    cells = canvas.look.width(title)
    start = min(x + (_BOSS_CELLS - cells) // 2, canvas.width - cells)
    canvas.write(start, top - 1, title, RED if boss else YELLOW)
    return min(x, start)


def _speech(canvas: Canvas, said: str, tail: int, top: int, right_edge: int) -> None:
    """Over the pet's head, and before `right_edge`."""
    look = canvas.look
    if not (lines := look.wrap(said, right_edge - BUBBLE_MARGIN - 1, top - 2)):
        return
    width = max(map(look.width, lines)) + BUBBLE_MARGIN
    x = min(max(tail - 3, 0), right_edge - width - 1)
    rows = bubble(lines, look, tail_at=tail - x)
    for y, row in enumerate(rows, top - len(rows)):
        canvas.place(x, y, width, row)


def _confetti(canvas: Canvas, now: float) -> None:
    for x, y in product(range(canvas.width), range(canvas.height)):
        if scrap := confetti(x, y, now, canvas.look):
            canvas.place(x, y, 1, scrap)


def _sky(canvas: Canvas, now: float, night: bool) -> None:
    if canvas.height < 12:
        return
    x = canvas.width - 7 if night else frame_number(now) // 15 % max(canvas.width - 9, 1)
    for y, row in enumerate(_ART["moon" if night else "cloud"]):
        canvas.write(x, y, row, YELLOW if night else None, dim=not night)
    for number in range(canvas.width // 6 if night else 0):
        twinkle = "+" if (frame_number(now) // 5 + number) % 7 == 0 else "."
        canvas.write(scatter(number, canvas.width), scatter(-number, canvas.height // 2), twinkle, dim=True)
