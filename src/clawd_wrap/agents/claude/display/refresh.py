"""One refresh of the statusline in Python: print a frame, and draw the next ones for the shell to play."""

import os
import time

from clawd_wrap.agents.claude import heartbeat
from clawd_wrap.agents.claude.display import frames
from clawd_wrap.agents.claude.display.payload import Payload, read_payload
from clawd_wrap.agents.claude.display.usage import Usage
from clawd_wrap.agents.claude.display.view import View, load_view, offline_view
from clawd_wrap.agents.claude.transcript import was_interrupted
from clawd_wrap.base import faults
from clawd_wrap.base.environment import claude_session
from clawd_wrap.render.look import look_for
from clawd_wrap.settings import load_settings, settings_path
from clawd_wrap.store import reading, revision_path, writing

_STORE_PATIENCE = 0.3
_CLAUDE_MARGIN = 4
_DEFAULT_COLUMNS = 120
_WHILE_THE_MOD_DRAWS = 10
_WHILE_OFFLINE = 3


class Refresh:
    def __init__(self, layout: str | None, *, nested: bool) -> None:
        """`nested`: the user's own statusline has called us, from inside another refresh."""
        self.key, self.own_command = os.environ.pop("CLAWD_FRAMES_KEY", ""), os.environ.pop("CLAWD_OWN_LINE", "")
        in_a_bar = layout == "segment"
        self.payload = read_payload(0.03 if in_a_bar and not claude_session() else 0.5)
        self.now = time.time()
        self.watches = self._watch_files() if self.key else []
        self.settings = load_settings()
        self.layout = layout or self.settings.text("statusline.layout")
        self.columns = _columns(self.payload)
        self.mod_draws = not in_a_bar and heartbeat.mod_is_alive(self.payload.session, self.now)
        self.silent = self.mod_draws or (nested and not in_a_bar)
        self.view, self.usage = self._read_store()
        if self.view.in_turn and was_interrupted(self.payload.transcript, self.view.state.since):
            self.view.end_turn()

    def run(self) -> None:
        own, own_lasts = self._own_lines()
        _write(frames.encoded(self._frame(own, self.now)))
        if self.key:
            self._draw_ahead(own, own_lasts)
        if self.usage:
            with writing(patience=_STORE_PATIENCE) as db:
                self.usage.report(db, self.now)

    def _watch_files(self) -> list[bytes]:
        paths = settings_path(), revision_path(), heartbeat.heartbeat_path(self.payload.session)
        return [frames.watch(path) for path in paths]

    def _read_store(self) -> tuple[View, Usage | None]:
        # tmux prints a command's escape sequences as text.
        look = look_for(self.settings, terminal=self.layout != "segment" or bool(self.payload.fields) or os.isatty(1))
        session, window = self.payload.session, self.payload.fullest_window(self.now)
        try:
            with reading(patience=_STORE_PATIENCE) as db:
                view = load_view(db, session, self.payload.folder, self.settings, look, self.now)
                dollars = self.payload.dollars if view.state.phase else 0  # only a turn has a use for the cost
                return view, Usage(db, session, session, window, dollars)
        except Exception as error:
            faults.log(f"statusline: {faults.describe(error)}")
            return offline_view(self.settings, look, self.now), None

    def _own_lines(self) -> tuple[list[str], int]:
        if not self.own_command:
            return [], frames.WHEN_QUIET
        from clawd_wrap.agents.claude.display.own_line import OwnLine

        inset = 0 if self.silent else self.view.inset(self.layout, self.columns)
        columns = str(self.columns + _CLAUDE_MARGIN - inset) if inset else os.environ.get("COLUMNS", "")
        interval = _whole(os.environ.pop("CLAWD_OWN_INTERVAL", ""))
        limit = self.settings.number("statusline.time_limit")
        return OwnLine(self.own_command, interval, limit, self.payload, columns).lines(self.now)

    def _frame(self, own: list[str], now: float) -> list[str]:
        return own if self.silent else self.view.draw(self.layout, own, now, self.columns)

    def _draw_ahead(self, own: list[str], own_lasts: int) -> None:
        # While the mod draws, neither the store nor the mod's heartbeat changes what we print.
        file = frames.FrameFile(self.payload.session, self.key, self.watches[:1] if self.mod_draws else self.watches)
        start, seconds = int(self.now), min(self._seconds_ahead(file), own_lasts)
        file.save(start, [self._frame(own, max(start + second + 0.5, self.now)) for second in range(seconds)])

    def _seconds_ahead(self, file: frames.FrameFile) -> int:
        """Fewer where something can change that the shell does not see."""
        if self.mod_draws:
            return _WHILE_THE_MOD_DRAWS
        if self.view.offline:
            return _WHILE_OFFLINE
        return frames.WHEN_QUIET if file.was_the_same() and not self.view.in_turn else frames.AFTER_A_CHANGE


def _columns(payload: Payload) -> int:
    columns = _whole(os.environ.get("COLUMNS", "")) or (os.isatty(1) and os.get_terminal_size(1).columns)
    return max((columns or _DEFAULT_COLUMNS) - (_CLAUDE_MARGIN if payload.fields else 0), 1)


def _whole(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 7 else 0


def _write(data: bytes) -> None:
    try:
        while data:
            data = data[os.write(1, data) :]
    except OSError:
        return
