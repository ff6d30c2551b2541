import json

import pytest

from clawd_wrap.agents.claude.opinion.recent_turns import read_recent_turns
from clawd_wrap.agents.claude.opinion.redaction import excerpt
from clawd_wrap.base.secrets import mask_eagerly
from tests.support.claude import PAYLOADS

SECRET = "Zq8" + "xw" * 12


@pytest.mark.parametrize(
    "form",
    [
        *("ghp_{}", "github_pat_{}", "sk-ant-api03-{}", "sk_live_{}", "xoxb-{}", "glpat-{}", "eyJhbGci.{}.abc"),
        *("export AWS_SECRET_ACCESS_KEY={}", '"password": "a {}"', "apiKey: '{}'", "DB_PASS = {}", "?token={}&a=1"),
        *("postgres://me:{}@db/x", "redis://:p@{}@db", "Authorization: Basic {}", "-H 'Cookie: a=1; b={}'"),
        *("bearer {}", "--password {}", "--api-key={}", "curl -u me:{}", "the password is {}", "{}4A7b9C2"),
        "-----BEGIN OPENSSH PRIVATE KEY-----\n{}\n-----END OPENSSH PRIVATE KEY-----",
        "-----BEGIN RSA PRIVATE KEY-----\n{}",
    ],
)
def test_secrets_are_redacted(form):
    assert "xwxw" not in mask_eagerly(f"before {form.format(SECRET)} after")


def test_the_value_of_a_secret_variable_is_redacted(monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "correct horse")
    assert mask_eagerly("it printed correct horse") == "it printed [redacted]"


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "tests/test_token.py::test_password_is_hashed FAILED",
        "assert token == 3",
        "https://example.invalid:8080/a@b",
        "TestTheParserAcceptsVeryLongNamesInUtf8",
        "task-notification-for-the-background-job",
    ],
)
def test_ordinary_text_stays(text):
    assert mask_eagerly(text) == text


@pytest.mark.parametrize("filler", ["a ", "token", "://a:", "-", "eyJ", "token='", "-----BEGIN ", " -u a"])
def test_a_cut_never_shows_part_of_a_secret(filler):
    text = f"{'.' * 80} ghp_{SECRET} {filler * 200_000} ghp_{SECRET} {'.' * 80}"
    cut = excerpt(text, 200)
    assert "xw" not in cut
    assert len(cut) < 240


def test_a_recorded_transcript():
    [turn] = read_recent_turns(str(PAYLOADS / "transcript.jsonl"), 4, "All finished.").turns
    assert (turn.prompts, turn.answer) == (["Follow the script."], "All finished.")
    assert turn.steps[:3] == ["Claude said: Running.", "Claude used Bash, command: pytest -q", "Result: RAN pytest -q"]
    assert turn.steps[-1].startswith("Notice, not from the user")


def test_a_long_turn_keeps_its_ends_and_what_was_typed_during_it(chat):
    chat.prompt("Go.")
    for number in range(50):
        chat.use(f"step {number}")
    with chat.transcript.open("a") as file:
        queued = {"type": "queued_command", "prompt": "And the docs.", "origin": {"kind": "human"}}
        file.write(json.dumps({"type": "attachment", "attachment": queued}) + '\n{"message": 4}\n{"message": {\n')
    [turn] = read_recent_turns(str(chat.transcript), 4, "Not on disk yet.").turns
    assert (turn.prompts, turn.answer) == (["Go.", "And the docs."], "Not on disk yet.")
    assert [turn.steps[at][-14:] for at in (0, 10, -2)] == ["ommand: step 0", "[60 steps cut]", "mmand: step 49"]


def test_a_skill_starts_a_turn_and_a_local_command_does_not(chat):
    skill = "<command-message>review</command-message>\n<command-name>/review</command-name>"
    for text in ("Go.", "<command-name>/model</command-name>", "[Request interrupted by user]", skill):
        chat.write("user", text)
    assert read_recent_turns(str(chat.transcript), 4).prompts == ["Go.", skill]
