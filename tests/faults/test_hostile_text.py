"""Other people's text stays text, wherever it is shown."""

import json
import re
import subprocess
import time
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base import faults
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.ledger.logs import RunLog
from clawd_wrap.run.ci import report_to_ci
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.settings import editor, load_settings
from clawd_wrap.store import pets, writing
from tests.support.ci_logs import github, pytest_output
from tests.support.fights import enter, outcome
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal

HOSTILE = "\x1b]52;c;eA==\x07\x1b[2J\x9b2J\u202e\r<script>$(touch pwned)`id`]]> *a* [b](c) ~~d~~"
OUR_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
COMMANDS = ["status", "last", "last --log", "history", "history test_", "whoami", "roster", "pet", "repo", "config"]
COMMANDS += ["simulate 9000", "statusline", "statusline --layout sprite", "rematch", "log", "hatch --yes"]


@pytest.fixture
def tainted(project):
    editor.set_value("name", HOSTILE)
    log = RunLog(load_settings())
    log.feed(HOSTILE.replace("\r", "\n").encode())  # a return would overwrite what precedes it
    faults.log(HOSTILE)
    result = outcome(Failure(f"test_{HOSTILE}", HOSTILE, 1))
    enter(project, result, at=time.time(), command=HOSTILE, argv=(HOSTILE,), log=log.save())
    with writing() as db:
        pets.save(db, pets.every(db)[0]._replace(name=HOSTILE, personality=HOSTILE))


def is_inert(text):
    return re.sub(r"\r\n|[\n\t]", " ", OUR_COLOURS.sub("", text)).isprintable()


def on_a_terminal(*arguments):
    with Terminal([CLAWD, *arguments]) as terminal:
        assert terminal.wait() in (0, 1)
        return terminal.output.decode()


def markup_in(markdown):
    blocks = MarkdownIt("gfm-like", {"linkify": False}).parse(markdown)
    return {token.type for block in blocks for token in block.children or [block]}


@pytest.mark.parametrize("command", COMMANDS)
def test_on_a_terminal(tainted, command):
    shown = on_a_terminal(*command.split())
    assert shown and is_inert(shown)


def test_in_the_card(tainted, clawd):
    card = ElementTree.fromstring(clawd("card", "-o", "-").stdout)
    assert not [element for element in card.iter() if element.tag.endswith("script")]


def test_in_json(tainted, clawd):
    printed = clawd("last", "--json").stdout
    assert printed.isascii() and json.loads(printed)["failing"] == [f"test_{HOSTILE}"]


def test_in_watch(tainted):
    with Terminal([CLAWD, "watch"], columns=200, rows=40) as terminal:
        terminal.wait_until(lambda: r"test_\x1b]52" in "".join(terminal.lines))
        shown = terminal.output.decode(errors="replace").replace("\x1b]22;default\x07", "")  # Textual's mouse pointer
        assert not re.search("\x1b]52|[\x07\x9b\u202e]", shown)


def test_in_a_scanned_log_and_report(project):
    name = "\x9b2J\u202e\x07"
    (project / HOSTILE).write_bytes(github(f"pytest -k {name}", pytest_output([name]), 1, name))
    (project / "report").write_text(
        '<testsuite name="&#x9b;"><testcase classname="&#13;&#x202e;" name="&#x9b;2J"><failure/></testcase></testsuite>'
    )
    shown, refused = on_a_terminal("scan", HOSTILE, "report"), on_a_terminal("scan", f"no {HOSTILE}")
    assert shown.count(r"\x9b2J") >= 3 and "cannot read" in refused
    assert is_inert(shown + refused)


@pytest.mark.parametrize("layout", ["rows", "line", "segment", "sprite"])
def test_in_the_installed_statusline(tainted, project, layout):
    editor.set_value("statusline.layout", layout)
    command = statusline_entry(launcher_argv(), None)["command"]
    payload = json.dumps({"session_id": "chat", "cwd": str(project), "session_name": HOSTILE})
    for _ in ("drawn by Python", "played by the shell"):
        shown = subprocess.check_output(command, shell=True, input=payload.encode(), stderr=subprocess.STDOUT).decode()
        assert "PYTEST" in shown and is_inert(shown)
    assert list(project.iterdir()) == []


@pytest.fixture
def ask_as_the_mod(clawd, project):
    request = {"session": "chat", "folder": str(project), "columns": 200}
    return lambda **fields: json.loads(clawd("mod", input=json.dumps(request | fields)).stdout)


@pytest.mark.parametrize("typed", ["status", "pet", "hatch", f"character {HOSTILE}", f"rule add {HOSTILE}", HOSTILE])
def test_in_the_mods_answers(tainted, ask_as_the_mod, typed):
    text = ask_as_the_mod(typed=typed)["text"]
    assert r"\x1b" in text.lower() and is_inert(text)
    assert markup_in(text) <= {"paragraph_open", "paragraph_close", "text", "fence"}


def test_in_the_mods_frames(tainted, ask_as_the_mod):
    film = ask_as_the_mod(drawer=60)
    shown = "".join([*film["drawer"], *film["frames"][0]["below"]])
    assert r"\x1b" in shown.lower() and is_inert(shown)


def test_in_ci(project, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    (project / HOSTILE).touch()
    (project / "a.py").touch()
    failures = Failure(f"a\n::warning::{HOSTILE}", "a.py", 1), Failure("b", HOSTILE, 1)
    report_to_ci([enter(project, outcome(*failures))], load_settings(), fresh_line=True, exit_code=1)
    said, summary = capfd.readouterr().err, (tmp_path / "summary").read_bytes().decode()
    assert re.findall(r"(?m)^::(\w+)", said) == ["error", "error"] and is_inert(said + summary)
    assert not markup_in(summary) & {"html_inline", "html_block", "link_open", "em_open", "s_open"}
