import pytest

from tests.support.clients import FIX, GREEN, RED, recorded
from tests.support.hooks import ledger, scene


@pytest.fixture
def codex(client_of):
    client = client_of("codex")
    client.prompt()
    return client


def test_the_recorded_payload_and_its_row(codex, project):
    row = recorded("codex", "transcript-row-command")
    row["payload"]["item"]["cwd"] = project.as_uri()
    codex.write_row(row)
    assert "2 failing" in codex.send(codex.payload("post-tool-use-failing")).context


def test_of_a_polled_command_the_transcript_has_the_whole_output(codex):
    payload = codex.shell_payload("pytest -q", RED, 1) | {"tool_response": RED.splitlines()[-1]}
    assert "test_cart.py::test_total" in codex.send(payload).context


@pytest.mark.parametrize("doubt", ["no transcript", "cut", "no exit code"])
def test_an_unknown_status_or_a_cut_output_is_no_win(codex, project, doubt):
    codex.shell("pytest -q", RED, 1)
    codex.execute(FIX)
    output = f"...\n... command output truncated for persistence ...\n{GREEN}" if doubt == "cut" else GREEN
    payload = codex.shell_payload("pytest -q", output, None if doubt == "no exit code" else 0)
    codex.send(payload | ({"transcript_path": None} if doubt == "no transcript" else {}))
    assert [boss.hp for boss in scene(project).bosses] == [2]


def test_a_command_that_fired_no_hook_counts_at_the_answer_and_once(codex, project):
    codex.write_item("pytest -q", GREEN, 0)  # of an earlier turn
    for kind in ("task_complete", "task_started"):
        codex.write_row({"type": "event_msg", "payload": {"type": kind}})
    codex.shell("ls")
    codex.write_item("pytest -q", GREEN, 0, source="user_shell")
    codex.write_item("pytest -q", RED, 1)
    heard = codex.answer("All tests pass.")
    assert ("test_tax" in heard.push, heard.context) == (True, "")
    codex.answer("Two fail.", again=True)
    assert (ledger(project), scene(project).pet.xp) == ([("hook", "appeared")], 2)
