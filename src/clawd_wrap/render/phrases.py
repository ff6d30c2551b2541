"""What the pet says: a pure function of the scene and the time."""

from clawd_wrap.game.pet import PHRASE_SECONDS
from clawd_wrap.game.scene import Scene
from clawd_wrap.render.characters.loader import Character


def phrase(character: Character, scene: Scene, now: float, language: str) -> str:
    return phrase_about(character, scene.mood(now), scene.pet.topic, scene.pet.topic_at, now, language)


def phrase_about(character: Character, mood: str, topic: str, since: float, now: float, language: str) -> str:
    """A word on `topic` for 90 seconds from `since`; before and after, small talk that changes on the same beat."""
    beat = int((now - since) // PHRASE_SECONDS)
    remarks = lines(character, "reactions", topic, language) if beat == 0 and mood != "ko" else []
    if remarks:
        return remarks[int(since) % len(remarks)]
    small_talk = lines(character, "moods", mood, language) or lines(character, "moods", "content", language)
    return small_talk[(round(since) // PHRASE_SECONDS + beat) % len(small_talk)] if small_talk else ""


def lines(character: Character, group: str, name: str, language: str) -> list[str]:
    """The character's phrases for a mood or a reaction; in its other language if it lacks this one."""
    voice = character.voices.get(language) or next(iter(character.voices.values()), {})
    return list(voice.get(group, {}).get(name, ()))
