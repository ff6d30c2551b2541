import json
import time

import pytest

from clawd_wrap.agents import model_requests, session_state
from clawd_wrap.agents.claude.mod.main import answer, as_typed
from clawd_wrap.agents.claude.mod.request import parse_request
from clawd_wrap.settings import load_settings
from clawd_wrap.store import pets, reading, writing
from tests.support.display import SESSION, plain, set_pane, summon


@pytest.fixture
def ask(project):
    where = {"session": SESSION, "folder": str(project), "columns": 110}
    return lambda **fields: answer(parse_request(json.dumps(where | fields).encode()))


def rows(film):
    return [plain(row) for row in film["frames"][0]["below"]]


def test_frames_begin_now_and_move(ask, project):
    summon(project)
    before, film, after = time.time(), ask(quiet=True), time.time()
    assert before - 0.5 < film["first"] * 0.4 <= after + 0.1
    assert len(ask()["frames"]) < len(film["frames"]) == 150
    assert len({frame["below"][0] for frame in film["frames"]}) > 1
    assert rows(film)[1].endswith("Fails 3/3")


def test_toasts_are_handed_over_once(ask):
    with writing() as db:
        session_state.queue_toasts(db, SESSION, ["Level 2"], time.time())
    assert [ask()["toasts"], ask()["toasts"]] == [["Level 2"], []]


def test_the_usage_window_reaches_the_hooks(ask):
    ask(limits=[{"percentUsed": 93.5, "resetsAt": "2100-01-01T00:00:00.000Z"}, {"percentUsed": 99}])
    with reading() as db:
        assert model_requests.usage_window(db) == (93.5, 4102444800)


def test_a_turn_that_was_broken_off_loses_its_mark(ask):
    set_pane(session_state.BLOCKED)
    assert "!!" in rows(ask(working=True))[0]
    assert "!!" not in rows(ask(working=False))[0]


def test_status_pet_hide_and_show(ask, project):
    summon(project)
    assert "Fails 3/3" in ask(typed="")["text"]
    assert ask(typed=" PET ")["text"] == "CLAWD is happy. Petted 1 time."
    ask(typed="hide")
    assert rows(ask()) == []
    ask(typed="show")
    assert len(rows(ask())) == 2


def test_status_tells_several_bosses_apart(ask, project):
    (project / ".git").mkdir()
    for name in ("api", "web"):
        (project / name).mkdir()
        (project / name / "pyproject.toml").touch()
        summon(project / name)
    assert {"PYTEST in api: 3 failing", "PYTEST in web: 3 failing"} < set(ask(typed="status")["lines"])


def test_hatch_and_egg(ask):
    assert ask(typed="hatch Mr *Pinch*")["text"].startswith(r"Mr \*Pinch\* hatched: ")
    assert "already hatched" in ask(typed="hatch")["text"]
    assert "generation 2" in ask(typed="egg")["text"]
    with reading() as db:
        assert [(pet.name, pet.form) for pet in pets.every(db)] == [("Mr *Pinch*", "baby"), ("", "egg")]


def test_character_and_layout(ask):
    assert "jellyfish" in ask(typed="character")["text"]
    assert "no character is called" in ask(typed="character nobody")["text"]
    assert "must be one of" in ask(typed="layout tower")["text"]
    for typed in ("hatch", "character jellyfish", "layout sprite"):
        ask(typed=typed)
    assert load_settings().text("character") == "jellyfish"
    film = ask()
    assert len(film["frames"][0]["above"]) >= 3 and film["walk"] and rows(film)[0].startswith("CLAWD Lv.1")
    ask(typed="character own")
    assert load_settings().text("character") == ""


@pytest.mark.parametrize("typed", ["dance", "egg salad"])
def test_unknown_words_get_the_list_and_change_nothing(ask, typed):
    assert f"There is no /clawd {typed}.\n/clawd status" in ask(typed=typed)["text"]
    with reading() as db:
        assert pets.every(db) == []


def test_text_cannot_leave_its_fence():
    assert as_typed("a\n````") == "\n`````\na\n````\n`````"


@pytest.mark.parametrize("data", ["", "[]", '{"session": "a", "folder": "/", "columns": "wide"}'])
def test_a_bad_request_is_refused(clawd, data):
    done = clawd("mod", input=data)
    assert (done.returncode, done.stdout) == (1, "")
    assert "expected the mod's request" in done.stderr
