import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.game.identity import SPECIES
from clawd_wrap.game.pet import FORMS, lay
from clawd_wrap.game.vitals import CONTENT, DIRE
from clawd_wrap.render.card.lettering import cells, has_strokes
from clawd_wrap.render.card.picture import Card, card_svg
from clawd_wrap.render.card.png import drawable, to_png
from clawd_wrap.render.characters.loader import built_in, egg
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.sprites import expressions

PET = lay(1, 0)._replace(name="Clawd", form="adult", xp=6540, kos=37, commits=412)
VITALS = {"health": 92, "hunger": 48, "hygiene": 0, "social": None}
CARD = Card(PET, Creature(built_in("cat"), "adult"), "shop", VITALS, "content")
MOODS = [expression.name for expression in expressions("repository")]


def labels(card):
    return {node.get("aria-label"): node for node in ElementTree.fromstring(card_svg(card)) if node.get("aria-label")}


def test_the_card_tells_the_state():
    root = ElementTree.fromstring(card_svg(CARD))
    assert (root.get("width"), root.get("height")) == ("1200", "630")
    told = {"CLAWD", "adult cat · gen. 1", "66", "37", "412", "shop", "content", "92", "48", "0", "-"}
    assert told < labels(CARD).keys()


def test_an_egg_gives_nothing_away():
    cards = (CARD._replace(pet=lay(seed, 0), creature=Creature(egg(0), "egg")) for seed in range(20))
    assert len(set(map(card_svg, cards))) == 1


def test_the_egg_on_the_card_cracks():
    cards = (CARD._replace(pet=lay(0, 0)._replace(xp=xp), creature=Creature(egg(xp), "egg")) for xp in (0, 10, 30, 60))
    assert [card_svg(card).count('stroke-width="6"') for card in cards] == [0, 1, 2, 3]


@pytest.mark.parametrize("species", SPECIES)
def test_no_species_needs_a_font(species):
    character = built_in(species)
    for voice in character.voices.values():
        assert all(has_strokes(text) for texts in voice["moods"].values() for text in texts)
    for index, mood in enumerate(MOODS * 2):
        creature = Creature(character, FORMS[1 + index % 5], shiny=True)
        assert "<text" not in card_svg(CARD._replace(creature=creature, mood=mood, language=("en", "fr")[index % 2]))


def test_a_character_may_use_any_printable_ascii():
    assert has_strokes("".join(map(chr, range(32, 127))))


names = st.text(st.characters(), max_size=40) | st.sampled_from(
    ["W" * 500, "鯨" * 99, '</title><a b="&', "\udcff", "\uffff"]
)


@given(names, st.integers(0, 10**12), st.sampled_from(MOODS), st.sampled_from(["en", "fr"]))
def test_any_name_stays_text_and_inside_the_card(name, xp, mood, language):
    talker = CARD.creature.character._replace(name=name, voices={"en": {"moods": {"content": [name[:60]]}}})
    card = Card(PET._replace(name=name, xp=xp), Creature(talker, "kid"), name, VITALS, mood, language)
    for label, node in labels(card).items():
        left, _, scale = (float(part) for part in node.get("transform")[10:-1].replace(") scale(", " ").split())
        assert left >= 40 and left + cells(label) * 10 * scale <= 1160
    tags = {node.tag.partition("}")[2] for node in ElementTree.fromstring(card_svg(card)).iter()}
    assert "a" not in tags


def test_the_png_has_the_size_of_the_card():
    png = to_png(card_svg(CARD))
    assert (png[1:4], int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) == (b"PNG", 1200, 630)


def test_a_character_that_no_font_has_is_left_out():
    assert drawable("Zoé <\U0010fff0") == "Zoé <"


def test_a_png_without_the_extra_explains_itself(monkeypatch):
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    with pytest.raises(ClawdError, match=r"clawd-wrap\[png\]"):
        to_png(card_svg(CARD))


def test_a_vital_has_the_colour_that_it_has_in_the_terminal():
    def colours(value):
        meters = ElementTree.fromstring(card_svg(CARD._replace(vitals={"social": value})))
        return {node.get("fill") for node in meters}

    assert colours(1) == colours(DIRE - 1) != colours(DIRE) == colours(CONTENT - 1) != colours(CONTENT) == colours(100)
