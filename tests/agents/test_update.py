import json
import os
import time
import uuid
from pathlib import Path

import pytest

from clawd_wrap.agents import model_requests, session_state
from clawd_wrap.agents.claude import heartbeat, transcript
from clawd_wrap.agents.hook import respond
from clawd_wrap.store import documents, reading, writing
from tests.support.claude import PAYLOADS
from tests.support.hooks import Session, configure, scene


def request(read=0, written=0):
    usage = {"input_tokens": 5, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
    return json.dumps({"type": "assistant", "message": {"id": uuid.uuid4().hex, "usage": usage}}) + "\n"


def append(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(rows)


def hp_after(session, *rows):
    append(session.transcript, *rows)
    session.bash("ls")
    return scene(session.project).pet.hp


def test_a_recorded_transcript_counts_each_request_once(session):
    text = (PAYLOADS / "transcript.jsonl").read_text()
    rows = [row for row in map(json.loads, text.splitlines()) if row["type"] == "assistant"]
    hits = {row["message"]["id"] for row in rows if row["message"]["usage"]["cache_read_input_tokens"]}
    assert hp_after(session, text) == hp_after(session) == 80 + 3 * len(hits) > 80


def test_a_miss_costs_and_is_toasted_with_its_size(session):
    assert hp_after(session, request(written=50_000)) == 80
    miss = request(written=61_234)
    append(session.transcript, miss, miss)
    assert session.bash("ls") == {"systemMessage": "Cache miss: 61,234 tokens rewritten"}
    assert (hp_after(session), scene(session.project).pet.reaction) == (65, "cache_miss")


def test_compaction_excuses_one_request(session):
    boundary = '{"type": "system", "subtype": "compact_boundary"}\n'
    assert hp_after(session, request(), boundary) == hp_after(session, request(written=50_000)) == 80
    session.send("session-start-compact")
    assert hp_after(session, request(written=50_000), request(written=50_000)) == 65


def test_each_subagent_starts_cold_and_is_read_by_the_end_of_the_turn(session):
    append(session.transcript, request())
    append(Path(transcript.subagent_path(str(session.transcript), "a")), request(written=50_000), request(read=900))
    session.send("stop", last_assistant_message="")
    assert scene(session.project).pet.hp == 83


def test_a_row_still_being_written_waits_and_junk_is_skipped(session):
    hit = request(read=900)
    assert hp_after(session, '"usage"\n', '{"usage\n', '{"type": "assistant", "message": "usage"}\n', hit[:40]) == 80
    assert hp_after(session, hit[40:]) == 83


def test_a_copied_or_replaced_transcript_counts_only_what_is_new(session):
    rows = [request(read=900), request(read=900)]
    assert hp_after(session, *rows) == 86
    assert hp_after(Session(session.project, "fork"), *rows, request(read=900)) == 89
    session.transcript.write_text(request(read=900))
    assert hp_after(session) == 92


def test_a_session_resumed_from_before_clawd_brings_no_history(session):
    append(session.transcript, (PAYLOADS / "transcript.jsonl").read_text().replace('"2026-', '"2020-'))
    assert session.send("session-start-resume") == {}
    assert scene(session.project).pet.hp == 80


def test_only_the_end_of_a_huge_transcript_is_read(session):
    append(session.transcript, request(read=900))
    os.truncate(session.transcript, 200 << 20)
    assert hp_after(session, "\n", request(read=900)) == 83


@pytest.mark.parametrize(("percent", "resets_in", "hp"), [(95, 600, 78), (90, 600, 83), (95, -1, 83)])
def test_a_full_usage_window_strains_until_it_resets(session, percent, resets_in, hp):
    with writing() as db:
        model_requests.save_usage_window(db, percent, time.time() + resets_in)
    assert hp_after(session, request(read=900)) == hp


def test_a_failed_command_pays_and_outshines_a_cache_hit(session):
    append(session.transcript, request(read=900))
    session.bash("false", status=1)
    pet = scene(session.project).pet
    assert (pet.xp, pet.reaction) == (1, "failed_command")


@pytest.mark.parametrize(("setting", "toasts"), [("", ["CLAWD reached level 2!"]), ("pet = false", [])])
def test_the_hundredth_call_is_a_level(session, setting, toasts):
    configure(setting)
    assert [reply["systemMessage"] for _ in range(101) if (reply := session.bash("ls"))] == toasts


def test_toasts_go_to_a_live_mod_and_come_back_when_it_dies(session):
    heartbeat.beat(session.id)
    append(session.transcript, request(), request(written=30_000))
    assert session.bash("ls") == {}
    with writing() as db:
        assert session_state.waiting_toasts(db, session.id) == ["Cache miss: 30,000 tokens rewritten"]
    os.utime(heartbeat.heartbeat_path(session.id), (0, 0))
    assert session.bash("ls") == {"systemMessage": "Cache miss: 30,000 tokens rewritten"}


def test_the_end_of_a_session_clears_the_heartbeats_of_killed_ones(session):
    killed = "0a1b2c3d-0000-4000-8000-0123456789ab"
    for name in (session.id, "alive", killed):
        heartbeat.beat(name)
    os.utime(heartbeat.heartbeat_path(killed), (0, 0))
    session.send("session-end-clear")
    assert os.listdir(os.path.dirname(heartbeat.heartbeat_path("alive"))) == ["alive"]


def test_the_states_of_a_pane(session):
    for name, changes, state in [
        ("session-start-startup", {}, ""),
        ("user-prompt-submit", {}, session_state.WORKING),
        ("session-start-compact", {}, session_state.WORKING),
        ("permission-request", {}, session_state.BLOCKED),
        ("post-tool-use-bash", {"tool_name": "Edit"}, session_state.WORKING),
        ("notification-permission", {}, session_state.BLOCKED),
        ("notification-permission", {"notification_type": "idle_prompt"}, session_state.FINISHED),
        ("user-prompt-submit", {}, session_state.WORKING),
        ("stop", {}, session_state.FINISHED),
        ("post-tool-use-bash", {"agent_id": "background"}, session_state.FINISHED),
        ("session-end-exit", {}, ""),
    ]:
        session.send(name, **changes)
        assert (name, session.state.phase) == (name, state)
    assert session.state.xp == 1


@pytest.mark.parametrize("rewrites", [False, True])
def test_the_functions_are_appended_once_and_only_on_their_route(session, tmp_path, monkeypatch, rewrites):
    (file := tmp_path / "env.sh").write_text("export THEIRS=1")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(file))
    for _ in range(2):
        session.send("session-start-startup", rewrites=rewrites)
    assert file.read_text().splitlines()[0] == "export THEIRS=1"
    assert file.read_text().count("function clawd_call") == (not rewrites)


@pytest.mark.parametrize(("settings", "left"), [("", None), ("logs = flase", "kept")])
def test_nothing_lapses_while_the_settings_cannot_be_read(session, settings, left):
    configure(settings)
    with writing() as db:
        documents.put(db, "chat rules", "old", "kept", lapses_at=1)
    for chore in respond(json.dumps(session.payload("stop")).encode(), route="").chores:
        chore()
    with reading() as db:
        assert documents.get(db, "chat rules", "old") == left
