"""after-tool.sh, the spool, and entering it."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from clawd_wrap.agents import session_state, spool, tool_calls
from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.agents.install.hook_commands import AFTER_TOOL_SCRIPT, after_tool_command
from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import bundled, launcher_argv
from clawd_wrap.base.folders import state_path
from clawd_wrap.cmdline.vocabulary import may_run_tests
from clawd_wrap.store import reading, writing
from tests.support.claude import payload
from tests.support.display import give
from tests.support.hooks import logged, scene
from tests.support.programs import CHECKOUT, need

SCRIPT = shlex.quote(bundled(AFTER_TOOL_SCRIPT))
HANDS_OVER = f"set -- cat; . {SCRIPT}"
SHELLS = [["dash"], ["bash"], ["bash", "--posix"], ["busybox", "sh"], ["zsh"]]
POSING = '"cwd":"/x","command":"pytest" \\" $(touch x) `touch x` * %s é\\'


@pytest.fixture(autouse=True)
def in_a_turn(session):
    session.transcript.write_text("{}\n")
    session.send("user-prompt-submit")


def call(session, line="ls", name="post-tool-use-bash", **changes):
    fields = session.payload(name, **{"tool_input": {"command": line}, "tool_use_id": uuid.uuid4().hex} | changes)
    return json.dumps(fields, separators=(",", ":"), ensure_ascii=False)


def run(code, text, shell=("sh",)):
    done = subprocess.run([*shell, "-c", code], input=text, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def is_spooled(text, shell=("sh",)):
    """Otherwise Python must get the payload as it came, and the spool nothing."""
    before, handed_over = len(spool.waiting()), run(HANDS_OVER, text, shell)
    assert (handed_over, len(spool.waiting()) - before) in [("", 1), (text, 0)]
    return not handed_over


def xp(session):
    catch_up()
    assert logged() == ""
    return scene(session.project).pet.xp


@pytest.mark.parametrize("shell", SHELLS, ids=" ".join)
def test_each_shell_spools_what_is_ordinary_and_evaluates_nothing(session, shell):
    shell = [need(shell[0]), *shell[1:]]
    ordinary = [
        "ls -la",
        'echo "a \\"b" $(touch x) \'*\'\ncat Main.java',
        "npm install",
        "echo \\",
        "go build \\\n  ./cmd",
    ]
    for line in ordinary:
        assert is_spooled(call(session, line, tool_response={"stdout": POSING}), shell), line
    for line in ["ls\npytest\nls", 'py"te"st', "py\\test", "py\\\ntest", "python3 -mpytest", "npm t", "git commit"]:
        assert not is_spooled(call(session, line), shell), line
    assert xp(session) == len(ordinary)
    assert not (session.project / "x").exists()


def test_no_line_that_may_run_tests_is_spooled(session):
    rows = (CHECKOUT / "tests/corpus/commands.jsonl").read_text().splitlines()
    lines = [line for row in rows if may_run_tests(line := json.loads(row)["command"])]
    each = f'while IFS= read -r payload; do (cat() {{ printf %s "$payload"; }}; set -- true; . {SCRIPT}); done'
    run(each, "".join(f"{call(session, line)}\n" for line in ["ls", *lines]))
    assert len(lines) > 100
    assert len(spool.waiting()) == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"hook_event_name": "Stop"},
        {"session_id": "unknown"},
        {"session_id": "../spool/one"},
        {"cwd": None},
        {"tool_input": {"command": ["pytest"]}},
        {"tool_input": {"command": "ls", "more": {"cwd": "/"}}},
        {"tool_input": {"command": "$'\\x70ytest'"}},
        {"tool_response": {"stdout": "x" * 300_000}},
    ],
    ids=range(8),
)
def test_in_doubt_it_starts_python(session, changes):
    assert not is_spooled(call(session, **changes))


def test_text_that_is_cut_or_escaped_starts_python(session):
    assert not is_spooled(call(session)[:-1])
    assert not is_spooled(call(session, "pytest").replace('"pytest"', '"\\u0070ytest"'))


def test_the_spool_holds_no_output_and_a_command_only_without_a_transcript(session):
    assert is_spooled(call(session, "cat my-notes", tool_response={"stdout": "my-output"}))
    assert b"my-" not in spool.waiting()[0].payload
    assert xp(session) == 1
    session.transcript.unlink()
    assert is_spooled(call(session, './verify "all"'))
    assert not is_spooled(call(session, "TOKEN=hunter2 ./verify"))
    assert xp(session) == 2
    with reading() as db:
        assert [kept.subject for kept in tool_calls.kept(db, session.id).values()] == ['./verify "all"']


def test_status_and_the_statusline_enter_it(session, clawd):
    line = statusline_entry(launcher_argv(), None)["command"]
    status = json.dumps(payload("statusline-api-key", session_id=session.id, cwd=str(session.project)))
    session.send("permission-request")
    assert "!!" in run(line, status)
    assert is_spooled(call(session, name="post-tool-use-failure-bash"))
    assert "⋯" in run(line, status)
    assert scene(session.project).pet.reaction == "failed_command"
    assert is_spooled(call(session))
    assert json.loads(clawd("status", "--json").stdout)["pet"]["xp"] == 2


def test_parallel_calls_that_arrive_twice_are_paid_once_while_others_enter_them(session):
    calls = [call(session) for _ in range(15)] * 2
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda text: (run(after_tool_command(launcher_argv()), text), catch_up()), calls))
    assert (xp(session), session.state.xp, spool.waiting()) == (15, 15, [])


@pytest.mark.parametrize("victim", ["update.Update.close", "spool.remove"], ids=["before the commit", "after it"])
def test_a_kill_while_entering_neither_loses_nor_doubles_a_call(session, victim):
    assert all(is_spooled(call(session, tool_use_id=None)) for _ in range(3))
    code = "import os\nfrom clawd_wrap.agents import catch_up, spool, update\n"
    code += f"{victim} = lambda *_, **__: os.kill(os.getpid(), 9)\ncatch_up.catch_up()"
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert is_spooled(call(session, tool_use_id=None))
    assert (xp(session), spool.waiting()) == (4, [])


def test_a_half_written_call_waits_and_a_malformed_one_is_dropped(session):
    text, calls = call(session), Path(state_path("spool", "calls"))
    (calls / "claude.1.0.call").write_text(text)
    assert xp(session) == 0
    (calls / "claude.1.0.call").write_text(f"{text}\n")
    (calls / "claude.2.0.call").write_text("{\n")
    catch_up()
    assert (scene(session.project).pet.xp, list(calls.iterdir())) == (1, [])
    assert "claude.2.0.call was dropped" in logged()


def test_calls_wait_while_the_store_is_busy(session):
    assert is_spooled(call(session))
    with writing():
        catch_up(patience=0)
    assert (len(spool.waiting()), xp(session)) == (1, 1)


def test_a_call_entered_late_does_not_reopen_the_turn(session):
    session.send("stop", last_assistant_message="")
    assert is_spooled(call(session))
    os.utime(state_path("spool", "calls", spool.waiting()[0].name), (0, time.time() - 60))
    assert (xp(session), session.state.phase) == (1, session_state.FINISHED)


def test_the_call_that_reaches_a_level_gets_its_toast(session):
    give(xp=97)
    session.send("user-prompt-submit")
    replies = [run(after_tool_command(launcher_argv()), call(session)) for _ in range(3)]
    assert replies == ["", "", '{"systemMessage": "CLAWD reached level 2!"}\n']


def test_a_run_inside_a_script_is_told_with_its_call(session):
    assert is_spooled(call(session))
    session.execute("pytest -q")
    assert spool.waiting() == []
    assert "test_tax" in run(after_tool_command(launcher_argv()), call(session, "./check"))
    assert is_spooled(call(session))


def test_a_sandboxs_run_or_a_new_package_starts_python(session, tmp_path, monkeypatch):
    (packages := tmp_path / "packages").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(packages))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    session.send("user-prompt-submit")
    (sandbox := tmp_path / f"claude-{os.getuid()}" / "clawd-spool" / session.id).mkdir(parents=True)
    (sandbox / "run").touch()
    assert not is_spooled(call(session))
    (sandbox / "run").unlink()
    assert is_spooled(call(session))
    os.utime(packages, (0, time.time() + 2))
    assert not is_spooled(call(session))


@pytest.mark.parametrize("variables", [{}, {"XDG_STATE_HOME": "{home}/x y"}, {"CLAWD_HOME": "~/pet"}])
def test_the_shell_finds_pythons_folder(session, monkeypatch, home, variables):
    monkeypatch.delenv("CLAWD_HOME")
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(home=home))
    session.send("user-prompt-submit")
    assert is_spooled(call(session))


def test_disabled_or_after_the_end_it_spools_nothing(session, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("CLAWD_DISABLE", "1")
        assert (run(HANDS_OVER, call(session)), spool.waiting()) == ("", [])
    session.send("session-end-exit")
    assert os.listdir(state_path("spool")) == ["calls"]


def test_the_plugin_spools_too(session, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(plugin := CHECKOUT / "plugins/claude-code"))
    [group] = json.loads((plugin / "hooks/hooks.json").read_text())["hooks"]["PostToolUse"]
    run(group["hooks"][0]["command"], call(session))
    assert (len(spool.waiting()), xp(session)) == (1, 1)


def test_the_script_is_clean():
    assert subprocess.run([need("shellcheck"), bundled(AFTER_TOOL_SCRIPT)]).returncode == 0
