"""Frames drawn ahead for the mod, with all it needs to know when to ask again."""

from contextlib import suppress
from typing import Any

from clawd_wrap.agents import session_state
from clawd_wrap.agents.claude import heartbeat
from clawd_wrap.agents.claude.display.usage import Usage
from clawd_wrap.agents.claude.display.view import View, load_view, offline_view
from clawd_wrap.agents.claude.mod.request import Request
from clawd_wrap.base import faults
from clawd_wrap.game.scene import FRAME_SECONDS, frame_number
from clawd_wrap.render import one_row
from clawd_wrap.render.look import look_for
from clawd_wrap.render.sprite_layout import style_for
from clawd_wrap.render.walking_sprite import sprite_with_speech, walk
from clawd_wrap.settings import Settings, settings_path
from clawd_wrap.store import StoreError, reading, revision_path, writing

_AFTER_A_CHANGE, _WHEN_QUIET = 15, 60
"""Seconds drawn ahead. Changes come in bursts, so a long run is drawn only once a short one has played out."""
_BAND_MARGIN = 2
"""The band above the prompt is this much narrower than the row below it."""


def draw_frames(request: Request, settings: Settings, now: float) -> dict[str, Any]:
    view, toasts = _read(request, settings, now)
    layout, first, columns = settings.text("statusline.layout"), frame_number(now), request.columns
    seconds = _WHEN_QUIET if request.quiet and not view.offline else _AFTER_A_CHANGE
    times = [max((first + step + 0.5) * FRAME_SECONDS, now) for step in range(int(seconds / FRAME_SECONDS))]
    has_sprite = view.has_sprite(layout, columns)
    suggestion = _take_suggestion(view)
    with suppress(OSError):
        heartbeat.beat(request.session)
    return {
        "first": first,
        "frames": [
            _with_sprite(view, at, columns) if has_sprite else _without_sprite(view, layout, at, columns)
            for at in times
        ],
        "walk": walk(view.creature, view.scene, now, style_for(settings), columns - _BAND_MARGIN) if has_sprite else [],
        "toasts": toasts,
        "suggestion": suggestion,
        "drawer": _drawer(view, request, now) if request.drawer else [],
        "watch": [revision_path(), settings_path()],
        "heartbeat": heartbeat.heartbeat_path(request.session),
    }


def _read(request: Request, settings: Settings, now: float) -> tuple[View, list[str]]:
    look = look_for(settings, terminal=True)
    try:
        with reading() as db:
            view = load_view(db, request.session, request.folder, settings, look, now)
            toasts = session_state.waiting_toasts(db, request.session)
            usage = Usage(db, request.session, f"mod {request.session}", request.window, request.dollars)
    except Exception as error:
        faults.log(f"mod: {faults.describe(error)}")
        return offline_view(settings, look, now), []
    if view.in_turn and not request.working:
        view.end_turn()
    if toasts or usage:
        with suppress(StoreError), writing(patience=2) as db:
            usage.report(db, now)
            return view, session_state.take_toasts(db, request.session)
    return view, []


def _take_suggestion(view: View) -> str:
    """It goes into the prompt box instead of a row."""
    if view.remark is None:
        return ""
    suggestion, view.remark = view.remark.suggestion, view.remark._replace(suggestion="")
    return suggestion


def _drawer(view: View, request: Request, now: float) -> list[str]:
    from clawd_wrap.agents.claude.mod.drawer import drawer_lines

    if view.offline:
        return view.draw("line", [], now, request.drawer)
    with reading() as db:
        return drawer_lines(db, request.session, view, now, request.drawer)


def _without_sprite(view: View, layout: str, now: float, columns: int) -> dict[str, list[str]]:
    return {"above": [], "below": view.draw(layout, [], now, columns)}


def _with_sprite(view: View, now: float, columns: int) -> dict[str, list[str]]:
    scene, style = view.scene_at(now), style_for(view.settings)
    vitals = one_row.vitals(scene, view.look, now, columns, view.colour(now), named=style.name)
    return {
        "above": sprite_with_speech(view.creature, scene, now, view.look, style, columns - _BAND_MARGIN),
        "below": [vitals, *view.remark_rows(columns)],
    }
