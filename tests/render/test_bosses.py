import json
import os

import pytest
from wcwidth import wcswidth

from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Boss, Scene
from clawd_wrap.render.bosses.drawing import boss_rows
from clawd_wrap.render.bosses.figure import GUISES, SIZE_FROM_HP, ecosystems, figure_of
from clawd_wrap.render.characters.loader import built_in
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.look import Look
from clawd_wrap.render.stage import stage
from tests.support.display import plain

BOSSES = [*(bosses[0] for bosses in ecosystems().values()), "THEIRS"]
LOOKS = [Look(), Look(colour=False), Look(ascii=True), Look(ambiguous_width=2)]


def drawn(look, *state, **room):
    return tuple(boss_rows(figure_of(*state, **room), look))


def test_each_built_in_plugin_has_art_for_all_its_bosses(clawd):
    plugins = json.loads(clawd("plugins", "--json").stdout)["plugins"]
    assert {each["name"]: sorted(each["bosses"]) for each in plugins if each["built_in"]} == {
        name: sorted(bosses) for name, bosses in ecosystems().items()
    }


@pytest.mark.parametrize("look", LOOKS)
def test_every_boss_size_wound_and_guise_looks_different_and_fills_its_cells(look):
    states = [(boss, hp, peak) for boss in BOSSES for hp, peak in ((1, 1), (3, 3), (2, 3), (1, 3), (0, 3), (0, 1))]
    states += [(boss, hp, 300) for boss in BOSSES for hp in (300, 299, 150, 0)]
    states += [("GO", 1, 1, guise) for guise in GUISES]
    assert len({drawn(look, *state) for state in states}) == len(states)
    for state in states:
        figure, rows = figure_of(*state), list(map(plain, drawn(look, *state)))
        assert list(map(wcswidth, rows)) == [figure.width] * figure.height
        assert "".join(rows).isascii() == (look != Look())
        assert set("".join(figure.pixels)) <= {".", *figure.colours}
        assert figure.titles.keys() == {"en", "fr"}


@pytest.mark.parametrize("boss", BOSSES)
def test_a_boss_grows_with_its_peak_and_shrinks_to_its_room(boss):
    assert [figure_of(boss, 1, peak).width for peak in SIZE_FROM_HP] == [10, 16, 22]
    assert [figure_of(boss, 1, 50, room=room).width for room in ((21, 9), (80, 5), (1, 1))] == [16, 10, 10]


def test_the_gallery_shows_the_bosses_in_a_narrow_terminal(clawd):
    shown = clawd("gallery", "--bosses", env={**os.environ, "COLUMNS": "60"}).stdout
    assert all(words in shown for words in ("THE COILED TRACEBACK", "PYTEST", "5/10 HP", "does not load", "flaky"))
    assert max(map(len, shown.splitlines())) <= 60


@pytest.mark.parametrize(
    ("bosses", "told", "state"),
    [
        ([Boss("GO", "/", 2, 12, 0)], {}, ("GO", 2, 12)),
        ([Boss("GO", "/", 0, 0, 0, unloaded=1)], {}, ("GO", 0, 0, "unloaded")),
        ([Boss("GO", "/", 1, 1, 0)], {"guise": "flaky"}, ("GO", 1, 1, "flaky")),
        ([], {"fallen": Boss("GO", "/", 0, 3, 0)}, ("GO", 0, 3)),
    ],
)
def test_the_stage_draws_the_boss_as_it_stands(bosses, told, state):
    scene, look = Scene(lay(1, 0)._replace(reaction="ko"), tuple(bosses)), Look(colour=False)
    lines = stage(Creature(built_in("cat"), "kid"), scene, 1, look, (70, 12), night=False, **told)
    assert all(row in "\n".join(lines) for row in drawn(look, *state))
    assert set(map(len, lines)) == {70}
