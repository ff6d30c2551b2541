import os
import shlex
import time

import pytest

from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.settings.editor import set_value


def own(command, **keys):
    return {"type": "command", "command": command, **keys}


def eventually(look, expected=bool):
    deadline = time.monotonic() + 60
    while not expected(seen := look()):
        assert time.monotonic() < deadline, seen
        time.sleep(0.1)
    return seen


def with_own_line(refresh, text="mine"):
    return eventually(refresh, lambda rows: any(text in row for row in rows))


@pytest.fixture(autouse=True)
def patient():
    set_value("statusline.time_limit", 60)


def test_runs_on_the_same_input_and_only_when_the_payload_changes(refresh, project):
    refresh.own = own("cat >>inputs; echo mine; echo; echo oops >&2")
    refresh()
    first = refresh.sent
    assert [row[:5] for row in with_own_line(refresh)] == ["mine", "CLAWD", "-    "]
    refresh()
    refresh()
    assert not refresh.started_python
    refresh(model={"id": "another"})
    eventually((project / "inputs").read_text, (first + refresh.sent).__eq__)


def test_keeps_its_own_interval(refresh):
    refresh.own = own("echo >>runs; echo mine $(wc -l <runs)", refreshInterval=1)
    refresh.later = 1
    eventually(refresh, lambda rows: rows[0] in ("mine 2", "mine 3"))


def test_a_slow_line_does_not_hold_up_the_rows_and_shows_when_it_ends(refresh, project):
    refresh.own = own("echo >>runs; until [ -e go ]; do sleep 0.05; done; echo mine")
    assert len(refresh()) == len(refresh()) == 2
    (project / "go").touch()
    assert len(with_own_line(refresh)) == 3
    assert (project / "runs").read_text() == "\n"


def test_a_hung_line_is_stopped_with_its_children(refresh, project):
    set_value("statusline.time_limit", 2)
    os.mkfifo(project / "alive")
    refresh.own = own("sleep 600 >alive & wait")
    assert len(refresh()) == 2
    assert (project / "alive").read_bytes() == b""


@pytest.mark.parametrize("command", ["echo mine; exit 1", "no-such-program", "yes"])
def test_a_failing_line_shows_nothing(refresh, command):
    refresh.own = own(command)
    eventually(lambda: (refresh(), not refresh.started_python)[1])
    assert len(refresh()) == 2


def test_a_line_that_calls_clawd_shows_the_rows_once(refresh):
    refresh.own = own("echo mine; clawd statusline")
    assert len(with_own_line(refresh)) == 3


def test_a_segment_that_the_user_asked_for_stays(refresh):
    refresh.own = own("echo mine $(clawd statusline --layout segment)")
    assert with_own_line(refresh)[0].endswith("Lv.1")


def test_a_tool_that_wraps_the_installed_command_does_not_recurse(refresh, project):
    refresh.own = own("sh tool")
    installed = statusline_entry(launcher_argv(), refresh.own)["command"]
    (project / "tool").write_text(f"echo mine; sh -c {shlex.quote(installed)}")
    assert [row[:5] for row in with_own_line(refresh)] == ["mine", "CLAWD", "-    "]


def test_the_sprite_stands_beside_it_and_takes_its_share_of_the_width(refresh, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    set_value("statusline.layout", "sprite")
    refresh.own = own("echo mine $COLUMNS")
    art, columns = with_own_line(refresh)[0].split("mine ")
    assert art.strip() and len(art) + int(columns) == 100


@pytest.mark.parametrize("size", [10, 200_000])
def test_a_payload_of_any_size_reaches_it_on_standard_input_alone(refresh, size):
    refresh.own = own('echo mine $(wc -c) "${CLAWD_PAYLOAD-unset}"')
    refresh(filler="x" * size)
    assert with_own_line(refresh)[0] == f"mine {len(refresh.sent.encode())} unset"
