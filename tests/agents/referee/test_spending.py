import json

import pytest

from clawd_wrap.agents import session_state
from clawd_wrap.agents.referee.spending import spent
from clawd_wrap.store import reading, writing


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("statusline", {"session_id": "one", "cost": {"total_cost_usd": 0.25}}),
        ("mod", {"session": "one", "folder": ".", "columns": 80, "dollars": 0.25}),
    ],
)
def test_a_display_passes_on_the_cost(clawd, command, fields):
    with writing() as db:
        session_state.save(db, "one", session_state.SessionState(session_state.WORKING), 0)
    clawd(command, input=json.dumps(fields))
    with reading() as db:
        assert spent(db, "one") == 0.25
