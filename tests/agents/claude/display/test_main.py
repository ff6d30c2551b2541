import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from clawd_wrap.agents import model_requests, session_state
from clawd_wrap.agents.claude import heartbeat
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.faults import log_path
from clawd_wrap.pet.scene import set_hidden
from clawd_wrap.render.creature import creature_for, palette
from clawd_wrap.settings import load_settings
from clawd_wrap.settings.editor import set_value
from clawd_wrap.store import pets, reading, writing
from clawd_wrap.store.connection import store_path
from tests.support.claude import payload
from tests.support.display import SESSION, give, plain, set_pane, summon
from tests.support.imports import libraries_in


def run(*arguments, **options):
    done = subprocess.run([*launcher_argv(), "statusline", *arguments], capture_output=True, timeout=60, **options)
    assert done.returncode == 0
    return done


@pytest.fixture
def show(project):
    def show(*arguments, **changes):
        sent = payload("statusline-api-key", **{"session_id": SESSION, "cwd": str(project), **changes})
        done = run(*arguments, input=json.dumps(sent).encode())
        assert done.stderr == b""
        return plain(done.stdout.decode()).splitlines()

    return show


def test_shows_the_boss_of_the_payloads_folder(show, project, tmp_path_factory):
    summon(project)
    pet, boss = show()
    assert pet.startswith("CLAWD      ┃ Lv.1 ")
    assert boss.startswith("PYTEST     ┃ boss ") and boss.endswith("Fails 3/3")
    assert show(cwd=str(tmp_path_factory.mktemp("other")))[1].split() == ["-", "┃"] * 3 + ["-"]


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff\x00{",
        b"[]",
        b"[" * 100_000,
        b'{"session_id": 1, "cwd": "a\\u0000", "workspace": [], "rate_limits": {"a": 1, "b": {"resets_at": NaN}}}',
        b'{"session_id": "../\\ud800", "cwd": "/\\ud800", "transcript_path": "/"}',
    ],
    ids=range(6),
)
def test_any_input_gets_the_rows(data, project):
    done = run(input=data)
    assert plain(done.stdout.decode()).startswith("CLAWD")
    assert len(done.stdout.splitlines()) == 2


@pytest.mark.parametrize("ends", [os.pipe, lambda: os.openpty()[::-1]], ids=["pipe", "terminal"])
def test_never_waits_for_a_silent_input(ends, project):
    ours, theirs = ends()
    assert run("--layout=segment", stdin=ours).stdout.decode().endswith("Lv.1\n")
    os.close(ours)
    os.close(theirs)


def test_a_wrong_argument_is_named_and_the_rows_still_show(project):
    done = run("--layout", "tower", input=b"")
    assert b"--layout rows|line|segment|sprite" in done.stderr
    assert b"CLAWD" in done.stdout


def test_looking_creates_no_store(show):
    show()
    assert not os.path.exists(store_path())


def test_fits_claude_codes_margin(show, monkeypatch):
    monkeypatch.setenv("COLUMNS", "83")
    assert 53 < len(show()[0]) <= 79


def test_the_layout_option_outranks_the_setting(show):
    set_value("statusline.layout", "line")
    assert [row[:5] for row in show()] == ["CLAWD"]
    assert len(show("--layout", "rows")) == 2


def test_the_rows_wear_the_colour_of_the_pet_as_it_now_looks(project):
    def is_worn():
        with reading() as db:
            colours = palette(creature_for(pets.focused(db, "/"), load_settings()))
        shown = run(input=b"{}").stdout.decode()
        return any(f"38;5;{colour}mCLAWD" in shown for colour in colours)

    give(xp=1)
    assert is_worn() and is_worn()
    give(hatches=True)
    assert is_worn()
    set_value("character", "whale")
    assert is_worn()


def test_each_pane_has_its_own_mark_and_xp(show):
    set_value("statusline.session_xp", True)
    set_pane(session_state.BLOCKED, xp=12)
    assert "!!" in show()[0] and show()[0].endswith("+12")
    assert "!" not in show(session_id="other")[0]


def test_an_interrupted_turn_loses_its_mark(show, tmp_path):
    set_pane(session_state.BLOCKED, seconds_ago=60)
    notice = {"type": "text", "text": "[Request interrupted by user for tool use]"}
    rows = [{"type": "user", "message": {"content": [notice]}}, {"type": "system"}]
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert "!!" not in show(transcript_path=str(transcript))[0]
    with transcript.open("a") as file:
        print(json.dumps({"type": "user", "message": {"content": "go on"}}), file=file)
    assert "!!" in show(transcript_path=str(transcript))[0]


def test_hiding_leaves_only_a_call_for_the_user(show, project):
    summon(project)
    with writing() as db:
        set_hidden(db, True)
    set_pane(session_state.WORKING)
    assert show() == []
    set_pane(session_state.FINISHED, seconds_ago=130)
    assert show() == show("--layout", "sprite") == ["!"]


def test_without_the_pet_the_facts_show(show, project):
    summon(project)
    set_value("pet", False)
    assert show() == ["PYTEST Fails 3/3"]


def test_an_unreadable_store_is_plainly_offline(show):
    Path(store_path()).mkdir(parents=True)
    assert "(·_·)? offline" in show()[0]
    assert "cannot use the store" in Path(log_path()).read_text()


def test_stands_down_for_the_mod_until_its_heartbeat_stops(show):
    heartbeat.beat(SESSION)
    os.utime(heartbeat.heartbeat_path(SESSION), (0, time.time() + 10))
    assert show() == []
    assert len(show("--layout", "segment")) == 1
    os.utime(heartbeat.heartbeat_path(SESSION), (0, time.time() - 60))
    assert len(show()) == 2


def test_an_idle_panes_usage_window_does_not_replace_a_busy_ones(show):
    resets = int(time.time()) + 3600

    def report(session, percent):
        limits = {"five_hour": {"used_percentage": percent, "resets_at": resets}}
        show(session_id=session, rate_limits=limits | {"seven_day": {"used_percentage": 99, "resets_at": 1}})
        with reading() as db:
            return model_requests.usage_window(db)

    assert report("idle", 42) == (42, resets)
    assert report("busy", 93) == (93, resets)
    assert report("idle", 42) == (93, resets)


def test_a_usage_window_that_does_not_say_when_it_resets_counts_for_a_while(show):
    show(rate_limits={"five_hour": {"used_percentage": 95}})
    with reading() as db:
        assert [model_requests.window_percent(db, time.time() + hours * 3600) for hours in (0, 3)] == [95, 0]


def test_it_imports_no_library_that_it_does_not_use(show, project):
    summon(project)
    show()
    python, *options = launcher_argv()
    command = [python, "-X", "importtime", *options, "statusline"]
    done = subprocess.run(command, input="{}", capture_output=True, text=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()[1:]}
    assert "sqlite3" in loaded
    assert libraries_in(loaded).isdisjoint({"click", "pluggy", "platformdirs", "rich", "tomlkit"})
