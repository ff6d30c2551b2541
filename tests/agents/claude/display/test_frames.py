"""The frames file, and shell/statusline.sh which plays it."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from clawd_wrap.agents import session_state
from clawd_wrap.agents.claude import heartbeat
from clawd_wrap.base.bundled import bundled
from clawd_wrap.pet import roster
from clawd_wrap.settings import settings_path
from clawd_wrap.settings.editor import set_value
from clawd_wrap.store import writing
from tests.support.display import SESSION, give, set_pane, summon
from tests.support.programs import need

SHELLS = [["dash"], ["bash"], ["bash", "--posix"], ["busybox", "sh"]]
HOSTILE = "$(touch x)`touch x`;%s\\n*'\""


@pytest.mark.parametrize("shell", SHELLS, ids=" ".join)
def test_plays_without_python_until_something_changes(refresh, project, shell):
    refresh.shell = [need(shell[0]), *shell[1:]]
    Path(settings_path()).parent.mkdir()
    Path(settings_path()).write_bytes('\ufeff# é \\ *\r\n\r\n  name = "Zoë"'.encode())
    drawn = refresh()
    assert refresh.started_python and drawn[0].startswith("ZOË")
    assert refresh()[1] == drawn[1] and not refresh.started_python
    summon(project)
    assert refresh()[1].endswith("Fails 3/3")
    refresh.later = 4
    assert refresh()[1].endswith("Fails 3/3") and not refresh.started_python


@pytest.mark.parametrize("shell", SHELLS, ids=" ".join)
def test_nothing_is_evaluated(refresh, project, shell):
    refresh.shell = [need(shell[0]), *shell[1:]]
    with writing() as db:
        roster.hatch(db, "/", time.time(), "$(>x)%s\\*")
    refresh(cwd=f"/{HOSTILE}")
    assert refresh()[0].startswith("$(>X)%S\\*") and not refresh.started_python
    assert len(refresh(session_id=f"../{HOSTILE}")) == 2
    assert list(project.iterdir()) == []


def test_one_render_lasts_two_minutes_and_marks_ripen_within_it(refresh):
    set_pane(session_state.FINISHED, seconds_ago=80)
    assert "✓" in refresh()[0]  # it saves a new cost, which must not outdate its own frames
    faces = set()
    for refresh.later in range(110, 120):
        faces.add(row := refresh()[0])
        assert "!" in row and not refresh.started_python
    assert len(faces) > 1


def test_during_a_turn_only_a_transcript_that_grew_ends_the_frames_early(refresh, tmp_path):
    set_pane(session_state.WORKING)
    refresh(transcript_path=str(transcript := tmp_path / "chat.jsonl"))
    refresh.later = 100
    assert "⋯" in refresh()[0] and not refresh.started_python
    notice = {"type": "user", "message": {"content": [{"text": "[Request interrupted by user]"}]}}
    transcript.write_text(f"{json.dumps(notice)}\n")
    os.utime(transcript, (0, time.time() + 2))
    refresh.later = 14
    assert "⋯" in refresh()[0] and not refresh.started_python
    refresh.later = 15
    assert "⋯" not in refresh()[0]


@pytest.mark.parametrize("later", [-1, -86400, 120, 86400])
def test_a_clock_that_jumps_gets_fresh_frames(refresh, later):
    refresh()
    refresh.later = later
    assert len(refresh()) == 2 and refresh.started_python


def test_every_change_is_seen_at_the_next_refresh(refresh, monkeypatch):
    def window(percent):
        return {"rate_limits": {"five_hour": {"used_percentage": percent, "resets_at": 1}}}

    changes = [
        lambda: set_value("name", "Ada"),
        lambda: set_value("name", "Bob"),
        lambda: os.unlink(settings_path()),
        lambda: monkeypatch.setenv("COLUMNS", "60"),
        lambda: monkeypatch.setenv("NO_COLOR", "1"),
        lambda: refresh.payload.update(session_id="another"),
        lambda: refresh.payload.update(cwd="/a,b"),
        lambda: refresh.payload.update(cwd="/a,c"),
        lambda: refresh.payload.update(window(90)),
        lambda: refresh.payload.update(window(91)),
        lambda: refresh.payload.update(rate_limits={"five_hour": {"resets_at": 1, "used_percentage": 92}}),
        lambda: refresh.payload.update(rate_limits={"five_hour": {"resets_at": 1, "used_percentage": 93}}),
    ]
    refresh()
    for number, change in enumerate(changes):
        change()
        refresh()
        assert refresh.started_python, number
        refresh(context_window={"used_percentage": number})
        assert not refresh.started_python, number


def test_the_mods_first_beat_is_seen_despite_an_old_one(refresh):
    heartbeat.beat(SESSION)
    os.utime(heartbeat.heartbeat_path(SESSION), (0, 0))
    assert len(refresh()) == 2
    Path(heartbeat.heartbeat_path(SESSION)).write_text("1798196431000")
    assert refresh() == []
    give(xp=1)
    assert refresh() == [] and not refresh.started_python


def test_a_cut_file_is_drawn_again(refresh):
    refresh()
    refresh.frames.write_bytes(refresh.frames.read_bytes().partition(b"CLAWD")[0])
    assert len(refresh()) == 2 and refresh.started_python


@pytest.mark.parametrize("variables", [{}, {"XDG_CACHE_HOME": "{home}/x y"}, {"CLAWD_HOME": "~/pet"}])
def test_the_shell_finds_pythons_cache(refresh, monkeypatch, home, variables):
    monkeypatch.delenv("CLAWD_HOME")
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(home=home))
    refresh()
    assert len(refresh()) == 2 and not refresh.started_python


def test_a_new_session_clears_away_old_files(refresh):
    refresh()
    old = refresh.frames
    refresh(session_id="second")
    recent = refresh.frames
    os.utime(old, (0, time.time() - 2 * 86400))
    refresh(session_id="third")
    assert set(old.parent.iterdir()) == {recent, refresh.frames}


def test_the_script_is_clean():
    assert subprocess.run([need("shellcheck"), bundled("shell/statusline.sh")]).returncode == 0
