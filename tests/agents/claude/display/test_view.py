import pytest

from clawd_wrap.agents.claude.display.view import mark_at
from clawd_wrap.agents.session_state import BLOCKED, FINISHED, WORKING, SessionState
from clawd_wrap.settings import load_settings
from clawd_wrap.settings.editor import set_value


@pytest.mark.parametrize(
    ("state", "after", "mark"),
    [
        ("", 900, ""),
        (WORKING, 900, "working"),
        (BLOCKED, 0, "ignored"),
        (FINISHED, -5, "finished"),
        (FINISHED, 119, "finished"),
        (FINISHED, 120, "waiting"),
        (FINISHED, 599, "waiting"),
        (FINISHED, 600, "ignored"),
    ],
)
def test_marks(state, after, mark):
    assert mark_at(SessionState(state, 1000), load_settings(), 1000 + after) == mark


def test_the_thresholds_are_settings():
    set_value("marks.waiting", 5)
    set_value("marks.ignored", 10)
    assert [mark_at(SessionState(FINISHED, 0), load_settings(), now) for now in (4, 5, 10)] == [
        "finished",
        "waiting",
        "ignored",
    ]
