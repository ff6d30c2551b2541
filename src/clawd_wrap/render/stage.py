"""The stage of `clawd watch`: the pet walks, sleeps at night and fights the boss."""

from itertools import product

from clawd_wrap.game.scene import Boss, Scene, frame_number
from clawd_wrap.render import data_file
from clawd_wrap.render.bosses.drawing import boss_rows
from clawd_wrap.render.bosses.figure import Figure, Guise, figure_of
from clawd_wrap.render.canvas import Canvas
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
_FLASH = 229
_REACH = 10


def stage(
    creature: Creature,
    scene: Scene,
    now: float,
    look: Look,
    size: tuple[int, int],
    *,
    night: bool,
    guise: Guise = "",
    fallen: Boss | None = None,
) -> list[str]:
    """The scene cannot tell that a boss's tests are flaky or rewritten (its `guise`), nor which boss has `fallen`."""
    canvas, cells, floor = Canvas(*size, look), sprite_width(creature), size[1] - 1
    boss = next(iter(scene.bosses_at(now)), None)
    won = scene.pet.reaction == "ko" and 0 <= now - scene.pet.reacted_at < _CONFETTI_SECONDS and not boss
    expression = Expression("reactions", "ko") if won else _expression(scene, now, night)
    art = sprite(creature, expression, now, look, short=canvas.height < 8)
    x, right_edge = _strolling(creature, expression, canvas, now), canvas.width
    if boss := fallen if won else boss:
        guise = "unloaded" if boss.unloaded else guise
        figure = figure_of(boss.name, boss.hp, boss.max_hp, guise, room=(canvas.width - cells, floor - 1))
        boss_x = min((canvas.width + cells + _REACH - figure.width) // 2, canvas.width - figure.width)
        title = "K.O.!" if won else f"{boss.name} {standing(boss, look)}"
        x, right_edge = _in_the_ring(creature, boss, boss_x, now), _title(canvas, title, figure, boss_x)
        canvas.stand(boss_x, floor, figure.width, boss_rows(_struck(figure, boss, scene, now), look))
    elif won:
        x = max(canvas.width - cells, 0) // 2
        canvas.write(x + cells + 1, floor - 2, "K.O.!", YELLOW)
    canvas.stand(x, floor, cells, painted(art, creature, now, look))
    mood = expression.name if expression.group == "moods" else scene.mood(now)
    said = phrase_about(creature.character, mood, scene.pet.topic, scene.pet.topic_at, now, look.language)
    _speech(canvas, look.safe(said), x + cells // 2 - 2, floor - len(art), right_edge)
    canvas.write(0, floor, (_ART["ground"] * canvas.width)[: canvas.width], GREEN, dim=True)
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


def _in_the_ring(creature: Creature, boss: Boss, boss_x: int, now: float) -> int:
    """While tests run, the pet charges; between runs it only feints."""
    lunges = (0, 3, 7, _REACH, 4) if boss.live else (0, 0, 0, 1, 2, 1)
    return max(boss_x - sprite_width(creature) - _REACH + lunges[frame_number(now) % len(lunges)], 0)


def _struck(figure: Figure, boss: Boss, scene: Scene, now: float) -> Figure:
    """It flashes when the pet hits it."""
    hit = scene.reaction(now) == "boss_hurt" and frame_number(now) % 2
    flashes = hit or (boss.live and frame_number(now) % 5 == 3)
    return figure._replace(colours={**figure.colours, "#": _FLASH}) if flashes else figure


def _title(canvas: Canvas, title: str, figure: Figure, x: int) -> int:
    """Returns the column in which it or the boss begins."""
    title = canvas.look.clip(canvas.look.safe(title), min(canvas.width, 32))
    cells = canvas.look.width(title)
    start = max(min(x + (figure.width - cells) // 2, canvas.width - cells), 0)
    canvas.write(start, canvas.height - 2 - figure.height, title, RED)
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
