import json
import time

import pytest

from clawd_wrap.game.pet import DAY, Effect
from clawd_wrap.pet.feeding import feed
from clawd_wrap.store import reading, runs, writing
from tests.support.fights import ask, enter, outcome
from tests.support.git import commit_all
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal


def earn(folder, xp, at=None):
    with writing() as db:
        feed(db, str(folder), [Effect(xp=xp, hatches=True)], at or time.time())


def roster():
    return [(pet["name"], pet["xp"], pet["status"], pet["focused"]) for pet in ask("roster")["pets"]]


def test_only_the_focused_pet_gains_xp(clawd, project):
    clawd("hatch", "--name", "Ada")
    clawd("roster", "new", "--yes")
    clawd("roster", "rename", "Bob")
    earn(project, 7)
    clawd("roster", "focus", "ada")
    earn(project, 2)
    assert roster() == [("Ada", 2, "active", True), ("Bob", 7, "active", False)]


def test_a_repository_can_have_its_own_pet(clawd, project, tmp_path):
    commit_all(project)
    clawd("hatch", "--name", "Ada")
    clawd("roster", "focus", "--here")
    earn(project, 7)
    assert (ask("status")["pet"]["xp"], ask("status", cwd=tmp_path)["pet"]["name"]) == (7, "Ada")
    clawd("roster", "focus", "--unpin")
    assert ask("status")["pet"]["name"] == "Ada"


def test_retiring_deletes_nothing(clawd):
    clawd("hatch", "--name", "Ada")
    clawd("roster", "retire")
    assert roster() == [("Ada", 0, "retired", False), ("CLAWD", 0, "active", True)]


def test_a_pet_leaves_after_a_week_and_can_be_called_back(clawd, project):
    earn(project, 250, at=time.time() - 8 * DAY)
    assert {key: ask("status")["pet"][key] for key in ("generation", "xp", "hp")} == {
        "generation": 2,
        "xp": 0,
        "hp": 80,
    }
    assert roster()[0] == ("CLAWD", 250, "left", False)
    clawd("roster", "focus", "1")
    assert (ask("status")["pet"]["xp"], ask("status")["pet"]["hp"]) == (250, 80)


def test_looking_is_no_visit_and_ci_never_starves(project, monkeypatch):
    earn(project, 1, at=time.time() - 3.5 * DAY)
    assert [ask("status")["pet"]["hp"] for _ in range(2)] == [50, 50]
    monkeypatch.setenv("CI", "true")
    earn(project, 1)
    assert ask("status")["pet"]["hp"] == 80


@pytest.mark.parametrize(
    "arguments", [("roster", "new"), ("roster", "focus", "nobody"), ("hatch", "--name", "a\x1b[2J")]
)
def test_refusals_are_one_line(clawd, arguments):
    done = clawd(*arguments)
    assert (done.returncode, done.stderr.count("\n"), "\x1b" in done.stderr) == (1, 1, False)


def test_the_first_hatch_on_a_terminal_asks(project, tmp_path):
    (tmp_path / "note.md").write_text("")
    with Terminal([CLAWD, "hatch"]) as terminal:
        for question, answer in [
            ("Which notes?", "folder"),
            ("Which folder?", tmp_path),
            ("2 XP", "y"),
            ("name?", "Pip"),
        ]:
            terminal.expect(question)
            terminal.type(f"{answer}\n")
        terminal.expect("Pip has hatched")
    assert ask("status")["pet"]["xp"] == 2


def test_naming_a_hatched_pet_asks_nothing(project):
    earn(project, 1)
    with Terminal([CLAWD, "hatch", "--name", "Pip"]) as terminal:
        assert terminal.wait() == 0
    assert terminal.lines == ["CLAWD had hatched already, and is now called Pip."]
    assert ask("status")["pet"]["name"] == "Pip"


def test_hiding_lasts_while_xp_banks(clawd, project):
    clawd("hide")
    earn(project, 120)
    assert "Lv." not in clawd().stdout
    clawd("show")
    assert "Lv.2" in clawd().stdout


def test_petting_is_counted(clawd):
    clawd("pet")
    assert "petted 2 times" in clawd("pet").stdout


def test_import_buddy_only_reads(clawd, home):
    assert "no buddy" in clawd("roster", "import-buddy").stdout
    config = json.dumps({"oauthAccount": "secret", "companion": {"name": "Quill", "personality": "Dry."}})
    (home / ".claude.json").write_text(config)
    for _ in range(2):
        clawd("roster", "import-buddy")
    assert roster() == [("Quill", 0, "active", True)]
    assert (ask("whoami")["personality"], (home / ".claude.json").read_text()) == ("Dry.", config)
    assert "secret" not in clawd("export").stdout


def test_export_and_import_move_everything(clawd, project, tmp_path, monkeypatch):
    enter(project, outcome("a", "b"), at=time.time(), argv=("pytest",))
    enter(project, outcome("b", passed=6), at=time.time(), argv=("pytest",))
    clawd("config", "set", "name", "Ada")
    before = ask("status")
    clawd("export", tmp_path / "all.json")
    monkeypatch.setenv("CLAWD_HOME", str(tmp_path / "other"))
    assert "1 new pet and 2 runs" in clawd("import", tmp_path / "all.json").stdout
    assert "0 new pets and 0 runs" in clawd("import", tmp_path / "all.json").stdout
    assert ask("status") == before
    with reading() as db:
        assert {(run.source, run.argv) for run in runs.latest(db, str(project))} == {("import", ())}
    assert "did not come from `clawd run`" in clawd("rematch").stderr


@pytest.mark.parametrize(
    "damage", [lambda text: text[:40], lambda text: text.replace('"hp": 80', '"hp": "x"'), lambda _: "[]"]
)
def test_a_bad_export_changes_nothing(clawd, tmp_path, monkeypatch, damage):
    clawd("hatch", "--name", "Ada")
    exported = damage(clawd("export").stdout)
    monkeypatch.setenv("CLAWD_HOME", str(tmp_path / "other"))
    done = clawd("import", "-", input=exported)
    assert (done.returncode, "export" in done.stderr, ask("status")["pet"]["name"]) == (1, True, "CLAWD")
