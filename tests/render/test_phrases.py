from itertools import groupby

import pytest

from clawd_wrap.game.identity import SPECIES
from clawd_wrap.game.pet import lay, next_topic
from clawd_wrap.game.scene import MOODS, Scene
from clawd_wrap.render.characters.loader import built_in
from clawd_wrap.render.look import Look
from clawd_wrap.render.phrases import lines, phrase, phrase_about
from clawd_wrap.render.sprites import expressions

CAT = built_in("cat")
TOPICS = [*(("moods", mood) for mood in MOODS), *expressions("reactions")]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_species_has_thirty_phrases_of_its_own_that_cover_every_topic(language):
    said = [[lines(built_in(species), *topic, language) for topic in TOPICS] for species in SPECIES]
    assert all(all(topics) and sum(map(len, topics)) == 30 for topics in said)
    phrases = {text for topics in said for texts in topics for text in texts}
    assert len(phrases) == 30 * 16
    assert all(Look(ascii=True).safe(text).count("?") == text.count("?") for text in phrases)


def test_a_reaction_is_spoken_of_for_90_seconds():
    scene = Scene(lay(1, 1000)._replace(topic="commit", topic_at=1000))
    assert phrase(CAT, scene, 1000, "fr") == phrase(CAT, scene, 1089.9, "fr") in lines(CAT, "reactions", "commit", "fr")
    assert phrase(CAT, scene, 1090, "fr") in lines(CAT, "moods", "content", "fr")


def test_a_stream_of_calm_events_never_cuts_a_phrase_short():
    topic, since, said = "commit", 1000.0, []
    for now in range(1000, 1900):
        if now % 7 == 0:
            topic, since = next_topic(topic, since, "cache_hit", now)
        said.append(phrase_about(CAT, "content", topic, since, now, "en"))
    assert [len(list(seconds)) for _, seconds in groupby(said)] == [90] * 10


def test_small_talk_goes_through_every_phrase():
    said = {phrase_about(CAT, "content", "", 0, 90 * beat, "en") for beat in range(5)}
    assert said == set(lines(CAT, "moods", "content", "en"))


def test_a_knocked_out_pet_does_not_cheer():
    assert phrase_about(CAT, "ko", "commit", 0, 1, "en") == "Eight lives left."


def test_a_character_makes_do_with_the_phrases_that_it_has():
    terse = CAT._replace(voices={"en": {"moods": {"content": ["Hm."]}}})
    assert phrase_about(terse, "sick", "commit", 0, 1, "fr") == "Hm."
    assert phrase_about(CAT._replace(voices={}), "sick", "commit", 0, 1, "en") == ""
