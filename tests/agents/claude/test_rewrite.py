import json
import subprocess

import pytest

from tests.support.hooks import ledger


def rewrite(session, line):
    reply = session.send("pre-tool-use-bash", rewrites=True, tool_input={"command": line})
    return reply and reply["hookSpecificOutput"]["updatedInput"]["command"]


def save_settings(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding)


def test_only_the_command_changes_and_nothing_is_decided(session):
    given = {"command": "pytest", "timeout": 5, "run_in_background": True, "new": {"a": None}}
    changed = {"hookEventName": "PreToolUse", "updatedInput": given | {"command": "clawd run -- pytest"}}
    assert session.send("pre-tool-use-bash", rewrites=True, tool_input=given) == {"hookSpecificOutput": changed}
    assert session.send("pre-tool-use-bash", tool_input=given) == {}


@pytest.mark.parametrize(
    "marked",
    [
        "cd 'é x' &&  A=1 ^pytest -k \"a  b\" 2>&1 | tail # pytest",
        "^pytest; ^go test ./...",
        "clawd run -- pytest && ^uv run pytest",
    ],
)
def test_each_runner_is_wrapped_once(session, marked):
    line = rewrite(session, marked.replace("^", ""))
    assert line == marked.replace("^", "clawd run -- ")
    assert not rewrite(session, line)


@pytest.mark.parametrize("line", ["ls", "echo pytest", "sudo pytest", "docker compose run web pytest", "HOME=a pytest"])
def test_lines_left_alone(session, line):
    assert not rewrite(session, line)


@pytest.mark.parametrize(
    ("rule", "is_rewritten"),
    [
        ("Bash", False),
        ("*", False),
        ("Bash(*)", False),
        ("Bash(pytest:*)", False),
        ("Bash(pytest *)", False),
        ("Bash(pyt*)", False),
        ("Bash(* --slow)", False),
        ("Bash(pytest -k a --slow)", False),
        ("Bash(cd x && pytest *)", False),
        ("Bash(clawd:*)", False),
        ("Bash(rm:*)", True),
        ("Bash(test:*)", True),
        ("Bash(pytest -x:*)", True),
        ("Read(pytest)", True),
    ],
)
@pytest.mark.parametrize("kind", ["deny", "ask"])
def test_a_call_that_a_rule_could_match_is_left_alone(session, home, kind, rule, is_rewritten):
    save_settings(home / ".claude/settings.json", json.dumps({"permissions": {kind: [rule]}}))
    assert bool(rewrite(session, "cd x && 'pytest'  -k a --slow")) == is_rewritten


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize(
    "text", ['{"permissions": {"deny": ["Bash(pytest)"]}}', '{"sandbox": {"excludedCommands": ["pytest"]}}', "{,"]
)
def test_a_projects_settings_guard_too_even_unreadable(session, name, text):
    save_settings(session.project / ".claude" / name, text, "utf-8-sig")
    assert not rewrite(session, "pytest")


def test_it_works_with_clawd_off_the_path(session, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "/usr/bin:/bin")
        line = rewrite(session, "pytest -q")
    assert not line.startswith("clawd")
    assert subprocess.run(line, shell=True, capture_output=True).returncode == 1
    assert ledger(session.project) == [("wrapper", "appeared")]
    assert not rewrite(session, line)


@pytest.mark.parametrize("start", ["PATH=bin ", "export PATH=bin; ", ". ./env.sh && "])
def test_a_line_that_sets_its_own_path_still_runs(session, start):
    (session.project / "env.sh").write_text("PATH=bin")
    (session.project / "bin").mkdir()
    (session.project / "bin" / "pytest").write_text('#!/bin/sh\necho "${CLAWD_RUN:+wrapped}"\n')
    (session.project / "bin" / "pytest").chmod(0o755)
    line = rewrite(session, f"{start}pytest")
    assert subprocess.check_output(line, shell=True, text=True) == "wrapped\n"
