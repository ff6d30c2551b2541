"""The scenes after a run: the pet faces a boss that has come, or stands over one that is beaten."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from clawd_wrap.game.moments import Victory
from clawd_wrap.render import data_file
from clawd_wrap.render.bosses.drawing import boss_rows
from clawd_wrap.render.bosses.figure import Figure, Guise, figure_of
from clawd_wrap.render.canvas import Canvas
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.decorations import confetti
from clawd_wrap.render.formatting import duration
from clawd_wrap.render.look import BLUE, RED, YELLOW, Look
from clawd_wrap.render.sprites import Expression, is_plain, painted, sprite, trimmed
from clawd_wrap.render.wrapping import cells_of, packed, wrapped

MOST_LINES = 9
"""With the three lines of every round, that makes twelve."""

_ROWS_BESIDE, _ROWS_BETWEEN = MOST_LINES - 2, MOST_LINES - 3
_LEAST_CAPTION, _MOST_CAPTION = 31, 72
_GAP = 3
_ROUNDS_SHOWN = 5


class Encounter(NamedTuple):
    """A boss that has just come, or the stand-in that one has left."""

    boss: str
    hp: int
    guise: Guise = ""
    message: str = ""
    """Its largest cause, or why its tests count as rewritten."""
    place: str = ""
    tests: int = 0
    """How many of them the `message` is about."""


class _Caption(NamedTuple):
    """Painted lines, in two forms."""

    beside: list[str]
    around: list[str]
    """One to go over the figures, and two at most to go under them."""


class _Script(NamedTuple):
    reaction: str
    figure: Callable[..., Figure]
    """Takes the `room`."""
    caption: Callable[[Figure, int], _Caption]
    """Takes the cells that its lines may fill."""


def encounter_scene(creature: Creature, encounter: Encounter, look: Look, columns: int) -> list[str]:
    """Nothing if the terminal is too narrow."""
    figure = partial(figure_of, encounter.boss, encounter.hp, encounter.hp, encounter.guise)
    reaction = "failed_command" if encounter.guise == "rewritten" else "boss_appears"
    return _scene(creature, _Script(reaction, figure, partial(_encounter_caption, encounter, look)), look, columns)


def victory_scene(creature: Creature, victory: Victory, look: Look, columns: int) -> list[str]:
    figure = partial(figure_of, victory.boss, 0, victory.peak)
    return _scene(creature, _Script("ko", figure, partial(_victory_caption, victory, look)), look, columns)


def _scene(creature: Creature, script: _Script, look: Look, columns: int) -> list[str]:
    """The caption goes beside the figures where there is room, and around them elsewhere."""
    for short in (False, True):
        pet = trimmed(sprite(creature, Expression("reactions", script.reaction), 0, look, short=short))
        boss_x = 1 + max(map(len, pet)) + _GAP
        figure = script.figure(room=(columns, _ROWS_BESIDE))
        if (cells := columns - boss_x - figure.width - _GAP) >= _LEAST_CAPTION and len(pet) <= _ROWS_BESIDE:
            caption = script.caption(figure, min(cells, _MOST_CAPTION)).beside
            return _side_by_side(_figures(creature, pet, figure, len(caption), look), caption, look)
        figure = script.figure(room=(columns - boss_x - 1, _ROWS_BETWEEN))
        if boss_x + figure.width < columns >= _LEAST_CAPTION and len(pet) <= _ROWS_BETWEEN:
            heading, *facts = script.caption(figure, columns).around
            return [heading, *map(str.rstrip, _figures(creature, pet, figure, 0, look).lines()), *facts]
    return []


def _figures(creature: Creature, pet: list[str], figure: Figure, least_rows: int, look: Look) -> Canvas:
    cells = max(map(len, pet))
    canvas = Canvas(1 + cells + _GAP + figure.width + 1, max(len(pet), figure.height, least_rows), look)
    canvas.stand(1, canvas.height, cells, painted([row.ljust(cells) for row in pet], creature, 0, look))
    canvas.stand(1 + cells + _GAP, canvas.height, figure.width, boss_rows(figure, look))
    for y in range(canvas.height - len(pet) if figure.beaten else 0):
        for x in range(1, cells + _GAP):
            if scrap := confetti(x, y, 0, look):
                canvas.place(x, y, 1, scrap)
    return canvas


def _side_by_side(canvas: Canvas, caption: list[str], look: Look) -> list[str]:
    texts = [""] * (canvas.height - len(caption)) + caption
    rows = [f"{art}{' ' * (_GAP - 1)}{text}".rstrip() for art, text in zip(canvas.lines(), texts, strict=True)]
    return ["", *rows, look.paint(("=" if is_plain(look) else "▔") * canvas.width, dim=True)]


def _encounter_caption(encounter: Encounter, look: Look, figure: Figure, cells: int) -> _Caption:
    fled = encounter.guise == "rewritten"
    heading = look.paint(_words(encounter.guise or "appears", look), YELLOW if fled else RED, bold=True)
    name = _title(encounter.boss, figure, look)
    if fled:
        name = _words("rewritten_title", look, boss=encounter.boss, title=figure.titles[look.language])
    title = [look.paint(line, figure.colour, bold=True) for line in _lines(name, look, cells, 2)]
    message, source = look.safe(encounter.message), _source(encounter, look, cells)
    hint = [look.paint(_words("verify" if fled else "why", look), dim=True)] if message else []
    told = _lines(message, look, cells, _ROWS_BESIDE - 1 - len(title + source + hint))
    gap = [""] if told and len([heading, *title, *told, *source, *hint]) < _ROWS_BESIDE else []
    around = [_headline(heading, " ".join(title), encounter.boss, look, cells)]
    around += _lines(message, look, cells, 2 - len(source)) + source
    return _Caption([heading, *title, *gap, *told, *source, *hint], around)


def _source(encounter: Encounter, look: Look, cells: int) -> list[str]:
    """Where the cause is, and how many tests have it. The end of a long path tells the most."""
    count, total = f"{encounter.tests:,}", f"{encounter.hp:,}"
    kind = "some tests" if encounter.tests < encounter.hp else "tests" if encounter.tests > 1 else "one test"
    share = _words(kind, look, count=count, total=total) if encounter.tests and encounter.hp > 1 else ""
    place = look.safe(encounter.place)
    choices = ([place, share], [place.rpartition("/")[2], share], [share])
    lines = (look._replace(colour=False).dotted(parts) for parts in choices)
    line = next((line for line in lines if look.width(line) <= cells), "")
    return [look.paint(line, BLUE)] if line else []


def _victory_caption(victory: Victory, look: Look, figure: Figure, cells: int) -> _Caption:
    heading = look.paint(_words("ko", look), YELLOW, bold=True)
    banner = [heading] if is_plain(look) else [look.paint(row, YELLOW) for row in data_file("moments")["banner"]]
    name = _title(victory.boss, figure, look)
    name = name if look.width(name) <= cells else look.clip(look.safe(victory.boss), cells)
    title = look.paint(name, figure.colour, bold=True)
    rounds = _words("rounds" if len(victory.hp) > 1 else "one round", look, count=f"{len(victory.hp):,}")
    pay = look.paint(_words("pay", look, xp=f"{victory.xp:,}"), BLUE, bold=True)
    facts = packed([rounds, duration(victory.seconds), pay], look, cells)
    facts += [look.paint(line, RED) for line in _lines(_course(victory, look), look, cells, 1)]
    gap = [""] if len(banner) > 1 and len([*banner, title, *facts]) < _ROWS_BESIDE else []
    return _Caption([*banner, *gap, title, *facts], [_headline(heading, title, victory.boss, look, cells), *facts[:2]])


def _course(victory: Victory, look: Look) -> str:
    """The boss's HP round by round. A long fight loses its middle."""
    steps = [f"{hp:,}" for hp in victory.hp]
    if len(steps) > _ROUNDS_SHOWN:
        steps[2:-2] = ["…"]
    return _words("hp", look, course=" › ".join(steps))


def _title(boss: str, figure: Figure, look: Look) -> str:
    return look.safe(f"{boss}, {figure.titles[look.language]}")


def _words(key: str, look: Look, **values: str) -> str:
    return look.safe(data_file("moments")[look.language][key].format(**values))


def _lines(text: str, look: Look, cells: int, most: int) -> list[str]:
    """An ellipsis shows what is left out."""
    lines = wrapped(text, look, cells) if text else []
    if len(lines) > most:
        lines[most - 1] += look.pick(" …", " ...")
    return [look.clip(line, cells) for line in lines[:most]]


def _headline(heading: str, title: str, boss: str, look: Look, cells: int) -> str:
    lines = (look.dotted([heading, name]) for name in (title, look.safe(boss)))
    return next((line for line in lines if cells_of(line, look) <= cells), heading)
