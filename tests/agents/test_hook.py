import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clawd_wrap.agents.claude import install
from clawd_wrap.agents.claude.payload import event_of
from clawd_wrap.agents.fields import Fields
from clawd_wrap.base.bundled import launcher_argv
from tests.support.claude import PAYLOADS, payload
from tests.support.hooks import logged, modules_of_hook, scene

RECORDED = [path.stem for path in sorted(PAYLOADS.glob("*.json")) if "hook_event_name" in path.read_text()]
REWRITE = install.ARGUMENTS["rewrite"]
JUNK = st.sampled_from([None, True, -1, 1e400, "", "\0", "\ud800", "/", "../..", [], [1], {}, {"command": 1}])


def hook(data, *arguments, **variables):
    argv = [*launcher_argv(), "hook", *arguments]
    return subprocess.run(argv, input=data, capture_output=True, env=os.environ | variables, timeout=120)


def ordinary_call(session, call="a"):
    return json.dumps(session.payload("post-tool-use-bash", tool_input={"command": "ls"}, tool_use_id=call)).encode()


@pytest.mark.parametrize("data", [b"", b"{", b"[]", b"\xff\xfe\x00", b"[" * 100_000], ids=range(5))
def test_bad_input_is_logged_in_silence(data):
    done = hook(data, "--no-such-option")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "hook: the payload" in logged()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_payload_with_a_byte_order_mark_counts(session, encoding):
    hook(ordinary_call(session).decode().encode(encoding))
    assert scene(session.project).pet.xp == 1


@settings(max_examples=150)
@given(name=st.sampled_from(RECORDED), data=st.data())
def test_a_field_of_the_wrong_type_is_no_fault(session, name, data):
    field = data.draw(st.sampled_from(sorted(set(payload(name)) - {"hook_event_name"})))
    assert "decision" not in json.dumps(session.send(name, rewrites=True, **{field: data.draw(JUNK)})).lower()


def test_an_unknown_event_is_ignored(session):
    assert session.send("stop", hook_event_name="Tomorrow") == {}


def test_an_unusable_store_costs_neither_the_functions_nor_a_word(session, tmp_path):
    Path(os.environ["CLAWD_HOME"], "clawd.db").mkdir(parents=True)
    done = hook(json.dumps(session.payload("session-start-startup")).encode(), CLAUDE_ENV_FILE=str(tmp_path / "env"))
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "cannot use the store" in logged()
    assert (tmp_path / "env").read_text()


def test_disabled_it_does_nothing(session):
    assert hook(ordinary_call(session), CLAWD_DISABLE="1").returncode == 0
    assert not os.path.exists(os.environ["CLAWD_HOME"])


def test_calls_that_arrive_twice_and_at_once_count_once(session):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(hook, [ordinary_call(session, call) for call in "aabbcc"]))
    assert (scene(session.project).pet.xp, session.state.xp, logged()) == (3, 3, "")


@pytest.mark.parametrize("wired", install.HOOKS["functions"], ids=lambda hook: hook.event)
def test_every_wired_hook_is_an_event(wired):
    assert event_of(Fields({"hook_event_name": wired.event, "notification_type": "idle_prompt"}), 0) is not None


def test_an_unknown_agent_is_logged_in_silence(session):
    done = hook(ordinary_call(session), "--agent", "nobody")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "no agent is called 'nobody'" in logged()


def test_an_ordinary_call_on_the_rewrite_route_opens_no_store(session):
    hook(data := json.dumps(session.payload("pre-tool-use-bash", tool_input={"command": "ls"})).encode(), *REWRITE)
    loaded = modules_of_hook(data, *REWRITE)
    assert "json" in loaded
    assert "sqlite3" not in loaded
