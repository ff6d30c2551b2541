"""One reading of the store for one pane, which can then be drawn at any time and in any layout.

The rows need only the creature's colours, so the creature and the other layouts are imported when they are wanted.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from clawd_wrap.agents import session_state
from clawd_wrap.agents.session_state import BLOCKED, FINISHED, WORKING, SessionState
from clawd_wrap.base.cache import remember
from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Scene, frame_number
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.look import Look
from clawd_wrap.render.rows import rows
from clawd_wrap.settings import Settings
from clawd_wrap.store import Db, documents

if TYPE_CHECKING:
    from clawd_wrap.agents.claude.opinion.remark import Remark
    from clawd_wrap.render.creature import Creature


LAYOUTS = ("rows", "line", "segment", "sprite")

# Below these widths a layout would lose the face or the mark, so the next simpler one is drawn.
_ROWS_NEED = 34
_SPRITE_NEEDS = 60
CALLS_FOR_THE_USER = ("waiting", "ignored")


class View:
    def __init__(
        self, scene: Scene, state: session_state.SessionState, settings: Settings, look: Look, *, put_away: bool
    ) -> None:
        """`put_away` is `clawd hide`, which unlike `pet = false` hides the facts too."""
        self.scene = scene
        self.state = state
        self.settings = settings
        self.look = look
        self.put_away = put_away
        self.remark: Remark | None = None

    @cached_property
    def creature(self) -> "Creature":
        from clawd_wrap.render.creature import creature_for

        return creature_for(self.scene.pet, self.settings)

    @cached_property
    def _palette(self) -> list[int]:
        def work_out() -> list[int]:
            from clawd_wrap.render.creature import palette

            return palette(self.creature)

        if self.settings.text("character"):  # a file that the user may edit
            return work_out()
        return remember(f"palette-{self.scene.pet.seed}", self.scene.pet.form, work_out)

    @property
    def offline(self) -> bool:
        return self.scene.mark == "offline"

    @property
    def in_turn(self) -> bool:
        return self.state.phase in (session_state.WORKING, session_state.BLOCKED)

    def end_turn(self) -> None:
        """For a turn that the user broke off, of which the hooks hear nothing."""
        self.state = session_state.SessionState()

    def scene_at(self, now: float) -> Scene:
        return self.scene if self.offline else self.scene._replace(mark=mark_at(self.state, self.settings, now))

    def colour(self, now: float) -> int:
        return self._palette[frame_number(now) % len(self._palette)]

    def has_sprite(self, layout: str, columns: int) -> bool:
        return layout == "sprite" and columns >= _SPRITE_NEEDS and not self.scene.hidden and not self.offline

    def inset(self, layout: str, columns: int) -> int:
        """The cells that the layout takes from the left of the user's own lines."""
        if not self.has_sprite(layout, columns):
            return 0
        from clawd_wrap.render.sprite_layout import column_width, style_for

        return column_width(self.creature, style_for(self.settings))

    def draw(self, layout: str, own: list[str], now: float, columns: int) -> list[str]:
        """The user's own lines, with ours below or beside them."""
        return self._pet_with(own, layout, now, columns) + ([] if layout == "segment" else self.remark_rows(columns))

    def remark_rows(self, columns: int) -> list[str]:
        return self.remark.rows(self.look, columns) if self.remark else []

    def _pet_with(self, own: list[str], layout: str, now: float, columns: int) -> list[str]:
        scene, look, colour = self.scene_at(now), self.look, self.colour(now)
        if scene.hidden:
            return own + self._without_pet(scene, now, columns)
        if self.has_sprite(layout, columns):
            return self._beside_sprite(scene, own, now, columns)
        if layout in ("rows", "sprite") and columns >= _ROWS_NEED:
            return own + rows(scene, look, now, columns, colour)
        from clawd_wrap.render.one_row import one_line, segment

        compose = one_line if layout == "line" and columns >= _ROWS_NEED else segment
        return [*own, compose(scene, look, now, columns, colour)]

    def _without_pet(self, scene: Scene, now: float, columns: int) -> list[str]:
        from clawd_wrap.render.one_row import facts

        shown = scene._replace(bosses=(), runs=()) if self.put_away else scene
        shown = shown if scene.mark in (*CALLS_FOR_THE_USER, "offline") else shown._replace(mark="")
        line = facts(shown, self.look, now, columns)
        return [line] if line else []

    def _beside_sprite(self, scene: Scene, own: list[str], now: float, columns: int) -> list[str]:
        from clawd_wrap.render.one_row import vitals
        from clawd_wrap.render.sprite_layout import sprite_layout, style_for

        line = vitals(scene, self.look, now, columns - self.inset("sprite", columns), self.colour(now))
        return sprite_layout(self.creature, scene, [*own, line], now, self.look, style_for(self.settings), columns)


def load_view(db: Db, session: str, folder: str, settings: Settings, look: Look, now: float) -> View:
    scene, state = load_scene(db, project_of(db, folder), settings, now), session_state.load(db, session)
    if settings.flag("statusline.session_xp"):
        scene = scene._replace(session_xp=state.xp)
    put_away = scene.hidden and documents.get(db, "hidden", default=False)
    view = View(scene, state, settings, look, put_away=put_away)
    if settings.flag("opinion") and not put_away:
        from clawd_wrap.agents.claude.opinion import remark

        view.remark = remark.load(db, session)
    return view


def offline_view(settings: Settings, look: Look, now: float) -> View:
    egg = lay(0, now)._replace(name=settings.text("name"))
    scene = Scene(egg, hidden=not settings.flag("pet"), mark="offline")
    return View(scene, session_state.SessionState(), settings, look, put_away=False)


def mark_at(state: SessionState, settings: Settings, now: float) -> str:
    if state.phase != FINISHED:
        return {WORKING: "working", BLOCKED: "ignored"}.get(state.phase, "")
    waited = now - state.since
    if waited >= settings.number("marks.ignored"):
        return "ignored"
    return "waiting" if waited >= settings.number("marks.waiting") else "finished"
