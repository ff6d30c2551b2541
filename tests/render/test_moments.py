from itertools import product

import pytest

from clawd_wrap.game.moments import Victory
from clawd_wrap.render.bosses.figure import GUISES
from clawd_wrap.render.characters.loader import built_in
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.look import Look
from clawd_wrap.render.moments import MOST_LINES, Encounter, encounter_scene, victory_scene
from clawd_wrap.render.wrapping import cells_of, unpainted

KITTEN = Creature(built_in("cat"), "baby")
PETS = [KITTEN, Creature(built_in("phoenix"), "elder"), Creature(built_in("whale"), "teen", shiny=True)]
LOOKS = [Look(), Look(colour=False, language="fr"), Look(ascii=True, language="fr"), Look(ambiguous_width=2)]
ARRIVAL = Encounter("PYTEST", 4, "", "NameError: name 'rund' is not defined", "src/shop.py:2", 3)
WON = Victory("PYTEST", (4, 5, 1, 0), 5, 252, 125)


def scenes(pet, look, columns):
    long = ARRIVAL._replace(hp=1200, message="日本語の\x1b[2J " * 40 + "x" * 90, place="deep/" * 30 + "a.py:1")
    for encounter in (ARRIVAL, long, Encounter("A" * 40, 1), *(long._replace(guise=guise) for guise in GUISES)):
        yield encounter_scene(pet, encounter, look, columns)
    for victory in (
        WON,
        Victory("A" * 40, (1, 0), 1, 0, 60),
        Victory("GO", tuple(range(9000, -1, -9)), 9000, 1e5, 350),
    ):
        yield victory_scene(pet, victory, look, columns)


@pytest.mark.parametrize(("look", "columns"), list(product(LOOKS, (44, 60, 80, 200))))
def test_every_scene_fits_its_terminal(look, columns):
    for lines in (lines for pet in PETS for lines in scenes(pet, look, columns)):
        text = "".join(lines)
        assert 4 <= len(lines) <= MOST_LINES
        assert max(cells_of(line, look) for line in lines) <= columns
        assert "\x1b" not in (unpainted(text) if look.colour else text)
        assert text.isascii() or not look.ascii


def test_a_terminal_too_narrow_gets_none():
    assert not any(scenes(KITTEN, Look(), 24))


@pytest.mark.parametrize("columns", [50, 100])
def test_a_scene_shows_the_pet_and_tells_what_happened(columns):
    arrival = unpainted("\n".join(encounter_scene(KITTEN, ARRIVAL, Look(), columns)))
    assert all(words in arrival for words in ("(=OoO=)", "PYTEST", ARRIVAL.message, "src/shop.py:2 · 3 of 4 tests"))
    victory = unpainted("\n".join(victory_scene(KITTEN, WON, Look(), columns)))
    assert all(words in victory for words in ("(=^v^=)", "4 rounds · 4m12s · +125 XP in all", "HP 4 › 5 › 1 › 0"))


def test_in_french():
    assert "4 manches" in "".join(victory_scene(KITTEN, WON, Look(language="fr"), 80))
