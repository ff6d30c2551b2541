"""One refresh of the statusline in Python: print a frame, and draw the next ones for the shell to play."""

import os
import time
from contextlib import suppress

from clawd_wrap.agents import session_state, spool
from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.agents.claude import heartbeat
from clawd_wrap.agents.claude.display import frames
from clawd_wrap.agents.claude.display.payload import Payload, read_payload
from clawd_wrap.agents.claude.display.usage import Usage
from clawd_wrap.agents.claude.display.view import View, load_view, offline_view
from clawd_wrap.agents.claude.transcript import was_interrupted
from clawd_wrap.base import faults
from clawd_wrap.base.environment import claude_session
from clawd_wrap.base.files import is_newer
from clawd_wrap.render.look import look_for
from clawd_wrap.settings import load_settings, settings_path
from clawd_wrap.store import reading, revision_path, writing
from clawd_wrap.worktree.position import head_files, locate

_STORE_PATIENCE = 0.3
_CLAUDE_MARGIN = 4
_DEFAULT_COLUMNS = 120
_WHILE_THE_MOD_DRAWS = 10
_WHILE_OFFLINE = 3
_WHILE_UNSURE = 15
_CLOCK_STEP = 2


class Refresh:
    def __init__(self, layout: str | None, *, nested: bool) -> None:
        """`nested`: the user's own statusline has called us, from inside another refresh."""
        self.key, self.own_command = os.environ.pop("CLAWD_FRAMES_KEY", ""), os.environ.pop("CLAWD_OWN_LINE", "")
        in_a_bar = layout == "segment"
        self.payload = read_payload(0.03 if in_a_bar and not claude_session() else 0.5)
        catch_up(patience=_STORE_PATIENCE)
        self.now = time.time()
        self._report_usage()  # before the store is watched, or our own write would outdate the frames
        self.watches = self._watch_files() if self.key else []
        self.settings = load_settings()
        self.layout = layout or self.settings.text("statusline.layout")
        self.columns = _columns(self.payload)
        self.mod_draws = not in_a_bar and heartbeat.mod_is_alive(self.payload.session, self.now)
        self.silent = self.mod_draws or (nested and not in_a_bar)
        self.view = self._read_store()
        if self.view.in_turn and was_interrupted(self.payload.transcript, self.view.state.since):
            self.view.end_turn()

    def run(self) -> None:
        own, own_lasts = self._own_lines()
        _write(frames.encoded(self._frame(own, self.now)))
        if self.key:
            self._draw_ahead(own, own_lasts)

    def _report_usage(self) -> None:
        session, window = self.payload.session, self.payload.fullest_window(self.now)
        with suppress(Exception):  # reading the view says what is wrong with the store
            with reading(patience=_STORE_PATIENCE) as db:
                has_turns = session_state.load(db, session).phase  # only a turn has a use for the cost
                usage = Usage(db, session, session, window, self.payload.dollars if has_turns else 0)
            if usage:
                with writing(patience=_STORE_PATIENCE) as db:
                    usage.report(db, self.now)

    def _watch_files(self) -> list[bytes]:
        paths = settings_path(), revision_path(), heartbeat.heartbeat_path(self.payload.session)
        return [frames.watch(path) for path in (*paths, *head_files(locate(self.payload.folder)))]

    def _read_store(self) -> View:
        # tmux prints a command's escape sequences as text.
        look = look_for(self.settings, terminal=self.layout != "segment" or bool(self.payload.fields) or os.isatty(1))
        try:
            with reading(patience=_STORE_PATIENCE) as db:
                return load_view(db, self.payload.session, self.payload.folder, self.settings, look, self.now)
        except Exception as error:
            faults.log(f"statusline: {faults.describe(error)}")
            return offline_view(self.settings, look, self.now)

    def _own_lines(self) -> tuple[list[str], int]:
        if not self.own_command:
            return [], frames.SECONDS_AHEAD
        from clawd_wrap.agents.claude.display.user_statusline import OwnLine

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
        transcript = self.payload.transcript if self.view.in_turn and "\n" not in self.payload.transcript else ""
        start, seconds = int(self.now), min(self._seconds_ahead(transcript), own_lasts)
        drawn = [self._frame(own, max(start + second + 0.5, self.now)) for second in range(seconds)]
        file.save(start, drawn, transcript)

    def _seconds_ahead(self, transcript: str) -> int:
        """Fewer where something can change that the shell does not see."""
        if self.mod_draws:
            return _WHILE_THE_MOD_DRAWS
        if self.view.offline or spool.waiting():
            return _WHILE_OFFLINE
        # A run can be killed, and the shell cannot tell a transcript's change from frames of the same moment.
        is_unsure = self.view.scene.runs or is_newer(transcript, self.now - _CLOCK_STEP)
        return _WHILE_UNSURE if is_unsure else frames.SECONDS_AHEAD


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
