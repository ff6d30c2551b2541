"""Hands the hooks what only the statusline and the mod are told: the usage window and the chat's cost."""

from clawd_wrap.agents import model_requests
from clawd_wrap.agents.referee import spending
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import Db, documents

_KIND = "reported window"


class Usage:
    """The figures that are news. True if there are any."""

    def __init__(self, db: Db, session: str, reporter: str, window: list[float] | None, dollars: float) -> None:
        """Each `reporter` is judged apart: an idle pane repeats an old window, which must not replace a busy pane's."""
        self._session, self._reporter = session, reporter
        self._window = window if window and documents.get(db, _KIND, reporter) != window else None
        self._dollars = dollars if spending.is_news(db, session, dollars) else 0

    def __bool__(self) -> bool:
        return bool(self._window or self._dollars)

    def report(self, db: Db, now: float) -> None:
        if self._window:
            model_requests.save_usage_window(db, *self._window)
            documents.put(db, _KIND, self._reporter, self._window, lapses_at=now + 8 * DAY)
        if self._dollars:
            spending.report(db, self._session, self._dollars, now)
