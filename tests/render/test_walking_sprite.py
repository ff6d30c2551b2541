import pytest

from clawd_wrap.game.identity import SPECIES
from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Scene
from clawd_wrap.render.characters.loader import built_in, egg
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.look import Look
from clawd_wrap.render.phrases import phrase
from clawd_wrap.render.sprite_layout import SpriteStyle
from clawd_wrap.render.walking_sprite import sprite_with_speech, walk
from tests.support.display import plain

LOOK, STYLE = Look(colour=False), SpriteStyle()
SCENE = Scene(lay(1, 0))
WON = Scene(SCENE.pet._replace(reaction="ko"))
CREATURE = Creature(built_in(SPECIES[0]), "kid")


def test_speaks_in_a_bubble():
    lid, said, floor = sprite_with_speech(CREATURE, SCENE, 0, LOOK, STYLE, 100)[:3]
    assert said.endswith(f"┤ {phrase(CREATURE.character, SCENE, 0, 'en')} │")
    assert lid.endswith("╮") and floor.endswith("╯") and len(lid) == len(said) == len(floor)


def test_a_long_phrase_takes_a_second_line_at_80_columns():
    talker = CREATURE._replace(character=CREATURE.character._replace(voices={"en": {"moods": {"content": ["§" * 60]}}}))
    assert "".join(sprite_with_speech(talker, SCENE, 0, LOOK, STYLE, 74)).count("§") == 60


def test_confetti_falls():
    before, after = (
        [row[-30:] for row in sprite_with_speech(CREATURE, WON, now, LOOK, STYLE, 100)] for now in (0, 0.4)
    )
    assert before[0].strip() and before[0] != after[0] and before[:2] == after[1:3]


@pytest.mark.parametrize("species", SPECIES)
@pytest.mark.parametrize("columns", [58, 90, 200])
def test_the_height_is_steady_and_the_walk_stays_in_the_band(species, columns):
    creature = Creature(built_in(species), "baby")
    frames = [sprite_with_speech(creature, WON, now, LOOK, STYLE, columns) for now in range(0, 900, 45)]
    margin = max(walk(creature, WON, 0, STYLE, columns), default=0)
    assert len({len(frame) for frame in frames}) == 1
    assert max(margin + LOOK.width(plain(row)) for frame in frames for row in frame) <= columns


def test_walks_a_cell_at_a_time_unless_it_is_asleep_or_an_egg():
    steps = walk(CREATURE, SCENE, 0, STYLE, 200)
    assert {abs(a - b) for a, b in zip(steps, steps[1:] + steps[:1], strict=True)} == {0, 1}
    assert walk(CREATURE, SCENE, 600, STYLE, 200) == walk(Creature(egg(0), "egg"), SCENE, 0, STYLE, 200) == []
