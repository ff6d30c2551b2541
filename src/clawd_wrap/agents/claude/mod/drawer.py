"""The drawer that /clawd opens: the pet, what it has said, and the numbers of the last turns."""

from clawd_wrap.agents.claude.display.view import View
from clawd_wrap.agents.claude.opinion.briefing import counted_turns
from clawd_wrap.agents.claude.opinion.chat_state import ChatState
from clawd_wrap.agents.claude.opinion.remark import COLOURS
from clawd_wrap.agents.referee.turn_lines import turn_line
from clawd_wrap.base.text import shorten
from clawd_wrap.render.look import Look
from clawd_wrap.render.one_row import vitals
from clawd_wrap.render.sprite_layout import SpriteStyle, beside, column_width
from clawd_wrap.store import Db

_EXCHANGES_SHOWN = 5
_TURNS_SHOWN = 3
_GAP = " "
"""An empty row would take no room."""


def drawer_lines(db: Db, session: str, view: View, now: float, columns: int) -> list[str]:
    """Only the pet is fitted to `columns`. The drawer wraps the rest."""
    look = view.look
    said = [_exchange(cue, words, look) for cue, words in ChatState(db, session).exchanges[-_EXCHANGES_SHOWN:]]
    counted = counted_turns(db, session, _TURNS_SHOWN)
    numbers = [f"{look.paint(f'{turn.number}.', dim=True)} {turn_line(turn, look)}" for turn in counted]
    return [
        *_pet(view, now, columns),
        _GAP,
        look.paint("Exchanges", bold=True),
        *(said or [look.paint("None yet. Ask with /clawd QUESTION.", dim=True)]),
        *([_GAP, look.paint("Turns", bold=True), *numbers] if numbers else []),
    ]


def _pet(view: View, now: float, columns: int) -> list[str]:
    scene, style = view.scene_at(now), SpriteStyle()
    status = vitals(scene, view.look, now, columns - column_width(view.creature, style), view.colour(now))
    return [] if scene.hidden else beside(view.creature, scene, [status], now, view.look, style, columns)


def _exchange(cue: str, words: str, look: Look) -> str:
    if cue in COLOURS:
        return f"{look.paint(cue, COLOURS[cue], bold=True)} {look.safe(words)}"
    return f"{look.paint(look.safe(shorten(cue, 80)), dim=True)} {look.safe(words)}"
