"""whoami, simulate and gallery."""

import json
import os
import time
from pathlib import Path

import pytest

from clawd_wrap.game.identity import identity
from clawd_wrap.game.pet import DAY, lay
from clawd_wrap.settings import editor
from clawd_wrap.store import pets, reading, writing

SNAPSHOTS = Path(__file__).parents[1] / "render/snapshots"
SHINY = next(seed for seed in range(1000) if identity(seed).shiny)


@pytest.fixture
def pet():
    now = time.time()
    pet = lay(SHINY, now)._replace(name="Pip", form="kid", xp=750, hatched_at=now - DAY - 600, kos=3)
    with writing() as db:
        pets.save(db, pet)
        pets.save_focus_map(db, {pets.EVERYWHERE: pet.seed})
    return pet


def test_the_gallery_matches_its_snapshot(clawd):
    """After changing the art: COLUMNS=100 clawd gallery > tests/render/snapshots/gallery.txt"""
    shown = clawd("gallery", env={**os.environ, "COLUMNS": "100"}).stdout
    assert shown == (SNAPSHOTS / "gallery.txt").read_text(encoding="utf-8")


def test_the_gallery_fits_a_narrow_ascii_terminal(clawd):
    shown = clawd("gallery", "--form", "elder", env={**os.environ, "COLUMNS": "40", "LC_ALL": "C"}).stdout
    assert shown.isascii()
    assert 30 < max(map(len, shown.splitlines())) <= 40


def test_the_gallery_checks_a_file(clawd, project):
    (project / "mine.json").write_text('{"colours": ["#ffffff"], "face": "E", "forms": {"baby": [[7]]}}')
    result = clawd("gallery", "mine.json")
    assert result.returncode == 1
    assert result.stderr.endswith("mine.json: forms.baby[0][0]: must be a string\n")


def test_whoami_shows_the_sheet(clawd, pet):
    shown, born = clawd("whoami").stdout, identity(pet.seed)
    assert f"kid {born.species}" in shown
    assert f"{'★' * born.stars:☆<5} {born.rarity}, shiny" in shown
    assert "teen at level 20 (1,150 XP to go) and age 2 days (23 hours to go)" in shown
    assert all(stat.capitalize() in shown for stat in born.stats)
    assert "\x1b" not in shown


def test_the_sheet_and_the_roster_fit_a_narrow_terminal(clawd, pet):
    with writing() as db:
        pets.save(db, pet._replace(personality="Talks a lot. " * 9))
        pets.save_focus_map(db, {pets.EVERYWHERE: pet.seed, "/a/project/far/away": pet.seed})
    shown = "".join(clawd(name, env={**os.environ, "COLUMNS": "50"}).stdout for name in ("whoami", "roster"))
    assert max(map(len, shown.splitlines())) <= 50
    assert shown.count("lot.") == 9 and "focused in /a/project/far/away" in shown


def test_whoami_keeps_the_secrets_of_an_egg(clawd):
    facts = json.loads(clawd("whoami", "--json").stdout)
    assert [facts[key] for key in ("form", "species", "rarity", "shiny", "stats", "name_ideas")] == ["egg"] + [None] * 5
    shown = clawd("whoami").stdout
    assert "an egg" in shown and "Grit" not in shown


def test_the_character_setting_changes_the_look_alone(clawd, pet):
    before = json.loads(clawd("whoami", "--json").stdout)
    clawd("config", "set", "character", "whale")
    assert json.loads(clawd("whoami", "--json").stdout) == before | {"character": "whale"}
    assert "no character is called" in clawd("config", "set", "character", "yeti").stderr
    editor.set_value("character", "yeti")
    result = clawd("whoami", "--json")
    assert json.loads(result.stdout) == before
    assert "no character is called 'yeti'" in result.stderr


@pytest.mark.parametrize(("xp", "form"), [(0, "baby"), (399, "baby"), (400, "kid"), (5900, "adult"), (19900, "elder")])
def test_simulate_previews_a_form_and_changes_nothing(clawd, pet, xp, form):
    shown = clawd("simulate", xp).stdout
    assert f"{form} {identity(pet.seed).species}" in shown
    assert f"level {1 + xp // 100}," in shown
    with reading() as db:
        assert pets.every(db) == [pet]
