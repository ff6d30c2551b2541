import json
import os
import subprocess
import sys
import time

import pytest

from clawd_wrap.base.folders import state_path
from clawd_wrap.pet import note_sources
from clawd_wrap.pet.feeding import new_egg
from clawd_wrap.pet.notes import RECOUNT_EVERY, recount, recount_in_background_if_due, sources
from clawd_wrap.settings import load_settings
from clawd_wrap.settings.editor import set_value
from clawd_wrap.store import documents, pets, reading, writing
from tests.repo.helpers import pet, xp


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("words")


def source(name):
    return next(found for found in sources(load_settings()) if found.name == name)


def recount_as_a_hook_does():
    subprocess.run([sys.executable, "-m", "clawd_wrap.pet.notes"], check=True)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "notes", "secret-one.md", "secret-dir/secret-two.MD")
    set_value("notes.folder", str(tmp_path / "notes"))
    return tmp_path / "notes"


def test_notes_are_off_until_chosen(home):
    write(home / ".claude/projects", "a/memory/one.md", "a/memory/MEMORY.md", "b/memory/two.md", "b/other.md")
    assert recount().source is None
    recount_in_background_if_due()
    assert not os.path.exists(state_path("notes-counted"))
    set_value("notes.source", "memory")
    assert (recount().xp, xp()) == (6, 6)


def test_memory_follows_claudes_config_folder(tmp_path, monkeypatch):
    write(tmp_path, "projects/a/memory/one.md")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    assert source("memory").found == 1


def test_only_notes_count(folder):
    write(folder, "index.md", "_index.md", ".trash/a.md", "node_modules/a.md", "a.txt", "folder.md/a.png")
    (folder / "loop").symlink_to(folder)
    (folder / "self.md").symlink_to("self.md")
    (folder / "dangling.md").symlink_to("gone")
    assert source("folder").found == 2


def test_tidying_neither_costs_nor_pays(folder):
    assert recount().xp == 4
    (folder / "secret-one.md").unlink()
    assert (recount().xp, xp()) == (0, 4)
    write(folder, "again.md")
    assert recount().xp == 0
    seen_at = pet().seen_at
    write(folder, "more.md")
    assert (recount().xp, xp(), pet().seen_at) == (2, 6, seen_at)
    set_value("notes.folder", str(folder.rename(folder.with_name("moved"))))
    assert recount().xp == 0


def test_from_zero(folder):
    assert [recount(from_zero=True).xp, recount().xp] == [0, 0]
    write(folder, "new.md")
    assert recount().xp == 2


def test_from_zero_holds_for_a_source_chosen_later(folder):
    set_value("notes.source", "off")
    recount(from_zero=True)
    set_value("notes.source", "folder")
    assert recount()[1:] == (0, 2)


def test_a_later_egg_starts_at_zero(folder):
    recount()
    with writing() as db:
        pets.save_focus_map(db, {pets.EVERYWHERE: new_egg(db, time.time()).seed})
    recount()
    assert (pet().generation, xp()) == (2, 0)


def test_a_vault_weighs_by_the_nearest_directory(folder):
    set_value("notes.weights", {"work/": 5, "work/old": 0})
    write(folder, "work/deep/a.md", "work/old/b.md")
    assert recount().xp == 2 + 2 + 5 + 0
    (folder / "secret-one.md").rename(folder / "work/moved.md")
    assert recount().xp == 0
    write(folder, "work/new.md")
    os.utime(folder / "work/new.md", (0, time.time() + 5))
    assert recount().xp == 5


def test_a_zero_has_a_reason(tmp_path, monkeypatch):
    assert "no memory" in source("memory").reason
    assert "not set" in source("folder").reason
    write(tmp_path, "text/a.txt", "indexes/index.md", "many/a.md", "many/b.md")
    monkeypatch.setattr(note_sources, "ENTRY_LIMIT", 1)
    reasons = {
        "gone": "not exist",
        "text": "no Markdown",
        "indexes": "only index",
        "text/a.txt": "Not a",
        "many": "limit",
    }
    for place, reason in reasons.items():
        set_value("notes.folder", str(tmp_path / place))
        assert reason in source("folder").reason
    set_value("notes.weights", {"work": "lots"})
    assert '"work" must be a whole number' in source("vault").reason


def test_a_folder_that_is_away_keeps_its_mark(folder):
    recount()
    away = folder.rename(folder.with_name("away"))
    assert recount().mark == 2
    away.rename(folder)
    assert recount().xp == 0


@pytest.mark.parametrize(("from_zero", "total"), [(False, 6), (True, 2)])
def test_hooks_leave_the_existing_notes_to_the_user(folder, from_zero, total):
    recount_as_a_hook_does()
    write(folder, "new.md")
    recount_as_a_hook_does()
    assert xp() == 2
    recount(from_zero=from_zero)
    assert xp() == total


def test_the_background_recount_runs_now_and_then(folder, monkeypatch):
    started, spawn = [], os.posix_spawn
    monkeypatch.setattr(os, "posix_spawn", lambda *args, **options: started.append(spawn(*args, **options)))
    recount_in_background_if_due()
    recount_in_background_if_due()
    assert [os.waitpid(child, 0)[1] for child in started] == [0]
    write(folder, "new.md")
    os.utime(state_path("notes-counted"), (0, time.time() - RECOUNT_EVERY))
    recount_in_background_if_due()
    os.waitpid(started[1], 0)
    assert xp() == 2


def test_no_note_is_opened_named_or_stored(folder, home):
    write(home, ".claude/projects/secret-project/memory/secret-three.md")
    trapped = """import os, sys
sys.addaudithook(lambda event, arguments: event == "open" and "secret-" in str(arguments[0]) and os._exit(9))
from clawd_wrap.__main__ import main
main()"""
    for options in ([], ["--json"]):
        done = subprocess.run([sys.executable, "-c", trapped, "notes", *options], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        assert "secret" not in done.stdout
    assert [found["count"] for found in json.loads(done.stdout)["sources"]] == [1, 2, 2]
    with reading() as db:
        assert "secret" not in str(documents.get(db, "notes"))


def test_hooks_can_afford_the_import():
    code = "import sys, clawd_wrap.pet.notes; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"click", "subprocess", "dataclasses", "tomlkit", "pluggy", "platformdirs"} & set(loaded)
