import threading

import pytest

from tests.support.clients import FIX, GREEN, RED
from tests.support.hooks import ledger, scene


@pytest.fixture
def copilot(client_of):
    client = client_of("copilot")
    client.prompt()
    return client


def start_in_background(copilot):
    copilot.send(copilot.payload("post-tool-use-background", tool_input={"command": "pytest -q", "mode": "async"}))


def write_result(copilot, text):
    copilot.write_row({"type": "tool.execution_complete", "data": {"result": {"content": text}}})


def long_payload(copilot, saved, status):
    payload = copilot.payload("camel-case-post-tool-use-long", sessionId=copilot.id, toolArgs={"command": "pytest -q"})
    first, _, rest = payload["toolResult"]["textResultForLlm"].partition("\n")
    text = f"{first.partition('/tmp')[0]}{saved}\n{rest.replace('exit code 3', f'exit code {status}')}"
    return payload | {"toolResult": {"textResultForLlm": text}}


def test_a_long_output_is_read_from_its_file_and_is_no_win_without_it(copilot, project, tmp_path):
    (saved := tmp_path / "saved output.txt").write_text(RED)
    assert "test_tax" in copilot.send(long_payload(copilot, saved, 1)).context
    copilot.execute(FIX)
    saved.unlink()
    copilot.send(long_payload(copilot, saved, 0))
    assert [boss.hp for boss in scene(project).bosses] == [2]
    saved.write_text(GREEN)
    assert "K.O." in copilot.send(long_payload(copilot, saved, 0)).toasts


def test_a_background_run_counts_once_when_the_model_reads_it(copilot, project):
    start_in_background(copilot)
    result = copilot.result(RED, 1, shell=2)
    reading = {"tool_name": "read_bash", "tool_input": {"shellId": "2"}, "tool_result": {"text_result_for_llm": result}}
    assert "test_tax" in copilot.send(copilot.payload("post-tool-use-failing", **reading)).context
    write_result(copilot, result)
    assert copilot.answer("All tests pass.").push
    assert (ledger(project), scene(project).pet.xp) == ([("hook", "appeared")], 1)


def test_a_background_run_that_the_client_read_counts_at_the_answer(copilot):
    start_in_background(copilot)
    write_result(copilot, copilot.result(GREEN, 0, shell=2))  # of an earlier shell with this id
    write_result(copilot, "<command started in background with shellId: 2>")
    write_result(copilot, copilot.result(RED, 1, shell=2))
    write_result(copilot, copilot.result("", 1, shell=2))
    assert "test_tax" in copilot.answer("All tests pass.").push


def test_the_answer_is_awaited_and_an_earlier_one_is_not_taken_for_it(copilot):
    copilot.shell("pytest -q", RED, 1)
    copilot.write_answer("Hello.")
    copilot.write_row({"type": "hook.start", "data": {"hookType": "agentStop", "input": {"timestamp": 1}}})
    late = threading.Timer(0.1, copilot.write_answer, ["All tests pass."])
    late.start()
    stop = copilot.payload("camel-case-agent-stop", sessionId=copilot.id, transcriptPath=str(copilot.transcript))
    assert copilot.send(stop).push
    late.join()
