"""Reads characters: the built-in species, the egg and the user's own files."""

from __future__ import annotations

import json
import os
import zlib
from typing import Any, NamedTuple

from clawd_wrap.base import cache
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.base.folders import config_path
from clawd_wrap.base.text import inert, shorten
from clawd_wrap.game.identity import SPECIES
from clawd_wrap.render import data_file

SIZE_LIMIT = 64 * 1024
_SCHEMA = os.path.join(os.path.dirname(__file__), "character.schema.json")

Pose = list[str]


class Character(NamedTuple):
    name: str
    colours: list[str]
    face: str
    mouth: str
    idle: list[int]
    forms: dict[str, list[Pose]]
    voices: dict[str, dict[str, Any]]

    @property
    def width(self) -> int:
        """Of its widest form."""
        return max(len(row) for poses in self.forms.values() for pose in poses for row in pose)

    def title(self, language: str) -> str:
        return str(self.voices.get(language, {}).get("name", self.name))


def built_in(species: str) -> Character:
    return _character(species, data_file(f"characters/species/{species}"))


def egg(xp: int) -> Character:
    """The egg, with the cracks that this much XP has made."""
    document = data_file("characters/egg")
    stages = [poses for needed, poses in document["cracks_at_xp"].items() if xp >= int(needed)]
    return _character("egg", {**document, "forms": {"egg": stages[-1]}})


def crack_marks() -> list[int]:
    """The XP at which each look of the egg begins, from 0."""
    return [int(xp) for xp in data_file("characters/egg")["cracks_at_xp"]]


def character_names() -> list[str]:
    """All that the `character` setting takes by name: the species, then the user's files."""
    folder = config_path("characters")
    files = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    own = [name.removesuffix(".json") for name in files if name.endswith(".json") and not name.startswith(".")]
    return list(dict.fromkeys([*SPECIES, *own]))


def load_character(choice: str, relative_to: str) -> Character:
    """The character at a path, else the user's of that name, else the built-in one."""
    if os.sep in choice or choice.endswith(".json"):
        return _read(os.path.join(relative_to, os.path.expanduser(choice)))
    path = config_path("characters", f"{choice}.json")
    if os.path.exists(path):
        return _read(path)
    if choice.lower() in SPECIES:
        return built_in(choice.lower())
    raise ClawdError(f"no character is called '{shorten(choice, 40)}': choose from {', '.join(character_names())}")


def _read(path: str) -> Character:
    data = _bytes_of(path)
    try:
        document = json.loads(decode(data))
        # jsonschema takes longer to import than a whole statusline, so it sees each version of a file once.
        stamp = (data, cache.file_stamp(_SCHEMA))
        problem = cache.remember(f"character-{zlib.crc32(os.fsencode(path)):x}", stamp, lambda: _problem(document))
    except (ValueError, RecursionError) as error:
        problem = f"not valid JSON: {error}"
    if problem:
        raise ClawdError(f"{path}: {problem}")
    return _character(inert(os.path.basename(path).removesuffix(".json")), document)


def _bytes_of(path: str) -> bytes:
    if not os.path.isfile(path):
        raise ClawdError(f"{path}: {'not a file' if os.path.exists(path) else 'no such file'}")
    try:
        with open(path, "rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise ClawdError(f"{path}: {error.strerror}") from error
    if len(data) > SIZE_LIMIT:
        raise ClawdError(f"{path}: larger than the limit of {SIZE_LIMIT // 1024} KiB")
    return data


def _problem(document: object) -> str:
    from clawd_wrap.render.characters.validation import first_problem

    return first_problem(document)


def _character(name: str, document: dict[str, Any]) -> Character:
    return Character(
        name,
        document["colours"],
        document["face"],
        document.get("mouth", "_"),
        [int(pose) for pose in document.get("idle", range(8))],
        document["forms"],
        document.get("voices", {}),
    )
