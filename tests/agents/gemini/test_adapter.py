import pytest

from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.gemini.adapter import GeminiAdapter
from tests.support.clients import RED, recorded


def command_of(payload):
    [used] = GeminiAdapter(Fields(payload), 1).events()
    return used.command


def test_the_recorded_results():
    failing, on_screen = (command_of(recorded("gemini", f"after-tool-{name}")) for name in ("failing", "interactive"))
    assert (failing.exit, failing.text) == (1, RED.rstrip().replace("0.04", "0.05"))
    assert (on_screen.exit, on_screen.text.splitlines()[-1], on_screen.cut) == (0, "function", False)


@pytest.mark.parametrize(
    ("content", "code", "cut"),
    [
        ("Output: ok\nBackground PIDs: 7, 8\nProcess Group PGID: 5", 0, False),
        ("Output: Exit Code: 3\nok\nProcess Group PGID: 5", 0, False),
        ("Output: ok\nSignal: 15\nProcess Group PGID: 5", None, False),
        ("Command was cancelled by user before it could complete. Below is the output:\nok", None, False),
        ("A summary: all went well.", None, False),
        ("Output: ok\n[GEMINI_CLI_WARNING: Output truncated. The buffer is limited]\nProcess Group PGID: 5", 0, True),
        ("Output: " + "ok\n" * 50_000 + "Process Group PGID: 5", 0, True),
    ],
    ids=range(7),
)
def test_only_a_plain_ending_has_an_exit_code(content, code, cut):
    command = command_of(recorded("gemini", "after-tool-failing") | {"tool_response": {"llmContent": content}})
    assert (command.exit, command.interrupted, command.cut) == (code, code is None, cut)


def test_a_command_runs_in_its_folder_and_one_in_the_background_has_no_result(client_of, project):
    gemini = client_of("gemini")
    assert command_of(gemini.shell_payload("pytest", RED, 1, dir_path="api")).cwd == str(project / "api")
    assert command_of(gemini.shell_payload("pytest", "", 0, is_background=True)) is None


def test_only_the_last_thing_said_is_the_answer(client_of):
    gemini = client_of("gemini")
    gemini.prompt()
    gemini.shell("pytest -q", RED, 1)
    for text in ("All tests pass.", "Here is the list of files."):
        gemini.write_row({"type": "gemini", "content": text})
    assert not gemini.answer("All tests pass.\nHere is the list of files.").push
