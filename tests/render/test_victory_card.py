from xml.etree import ElementTree

import pytest

from clawd_wrap.game.moments import Victory
from clawd_wrap.game.pet import lay
from clawd_wrap.render.card.picture import Card
from clawd_wrap.render.card.victory import victory_svg
from clawd_wrap.render.characters.loader import built_in
from clawd_wrap.render.creature import Creature

CARD = Card(lay(1, 0)._replace(name="<Pip>"), Creature(built_in("owl"), "kid"), "R&D", {}, "")


def labels(victory, card=CARD):
    return [each.get("aria-label") for each in ElementTree.fromstring(victory_svg(card, victory)).iter()]


def test_it_tells_the_boss_its_hp_the_time_and_the_pay():
    told = labels(Victory("JEST", (17, 23, 0), 23, 252, 350))
    assert {"JEST", "the Callback Weaver", "beaten by <PIP> in R&D", "4m12s", "+350", "3"} <= set(told)
    assert [label for label in told if label in ("17", "23", "0")] == ["17", "23", "0"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_long_fight_labels_only_its_peak_and_its_ends(language):
    told = labels(Victory("THEIRS", (5, 900, *range(499, -1, -1)), 900, 9, 350), CARD._replace(language=language))
    assert [label for label in told if label and label.isdecimal()] == ["502", "900", "1", "0", "502"]
