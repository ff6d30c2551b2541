"""plugins/opencode/server.mjs in Node, with the adapter behind it."""

from tests.support.clients import FIX, GREEN, RED, recorded
from tests.support.hooks import ledger, scene

CLAIM = recorded("opencode", "text-complete")


def next_request(opencode, *parts):
    """The ids of the messages that the model is sent after the claim, when its message has these parts."""
    info = {"sessionID": opencode.id}
    messages = [{"info": info | {"id": name}, "parts": list(parts)} for name in (CLAIM["input"]["messageID"], "queued")]
    done = opencode.call("experimental.chat.messages.transform", input={}, output={"messages": messages})
    return [message["info"]["id"] for message in done["output"]["messages"]]


def test_headless_a_push_is_queued_with_the_users_agent_and_withdrawn_if_a_tool_call_follows(client_of):
    opencode = client_of("opencode", "run")
    opencode.prompt()
    opencode.shell("pytest -q", RED, 1)
    [queued] = opencode.call("experimental.text.complete", **CLAIM)["prompts"]
    assert (queued["noReply"], queued["agent"], queued["model"]["modelID"]) == (True, "build", "mock")
    assert "queued" not in next_request(opencode, {"type": "tool"})
    assert opencode.call("experimental.text.complete", **CLAIM)["prompts"]


def test_a_cut_output_is_read_from_its_file_and_a_timeout_is_no_win(client_of, project, tmp_path):
    opencode = client_of("opencode")
    (saved := tmp_path / "saved").write_text(RED)
    assert "test_tax" in opencode.shell("pytest -q", "...", 1, truncated=True, outputPath=str(saved)).context
    opencode.execute(FIX)
    opencode.shell(
        "pytest -q", GREEN, recorded("opencode", "tool-execute-after-timed-out")["output"]["metadata"]["exit"]
    )
    assert [boss.hp for boss in scene(project).bosses] == [2]


def test_a_subagents_run_belongs_to_its_parent(client_of, project):
    opencode, created = client_of("opencode"), recorded("opencode", "session-created")
    opencode.prompt()
    created["properties"] |= {"sessionID": "ses_child", "info": {"parentID": opencode.id}}
    opencode.call("event", input={"event": created})
    opencode.shell("pytest -q", RED, 1, session="ses_child")
    assert "test_tax" in opencode.answer("All tests pass.").push
    assert ledger(project) == [("hook", "appeared")]


def test_no_hook_throws(client_of):
    opencode = client_of("opencode")
    for hook in ("event", "chat.message", "shell.env", "tool.execute.after", "experimental.chat.messages.transform"):
        assert opencode.call(hook, input={}, output={})["output"] == {}
