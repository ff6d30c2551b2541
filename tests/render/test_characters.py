import copy
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import config_path
from clawd_wrap.game.identity import CHOSEN_SPECIES, SPECIES, identity
from clawd_wrap.game.pet import lay
from clawd_wrap.render import data_file
from clawd_wrap.render.characters.loader import built_in, character_names, egg, load_character
from clawd_wrap.render.characters.validation import first_problem
from clawd_wrap.render.creature import creature_for
from clawd_wrap.settings import Settings

BLOB = {
    "colours": ["#ff8800"],
    "face": "(EME)",
    "mouth": "o",
    "idle": [0, 1],
    "forms": {"baby": [["(EME)"]]},
    "voices": {"fr": {"name": "pâté", "moods": {"content": ["Blop."]}}},
}
PET = lay(7, 0)._replace(form="kid", hatched_at=0)


def save(name, data):
    path = Path(config_path("characters", f"{name}.json"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return path


@pytest.mark.parametrize("species", SPECIES)
def test_a_species_is_a_valid_character_that_grows_and_moves(species):
    document = data_file(f"characters/species/{species}")
    assert first_problem(document) == ""
    forms = list(document["forms"].values())
    sizes = [len("".join(poses[0]).replace(" ", "")) for poses in forms]
    assert len(sizes) == 5 and sizes == sorted(set(sizes))
    assert all(rest != moving and "".join(rest).count("E") == 2 for rest, moving in forms)
    assert json.dumps(forms, ensure_ascii=False).isascii() == (species not in CHOSEN_SPECIES)


def test_each_species_has_its_own_colour_and_face():
    characters = [built_in(species) for species in SPECIES]
    assert len({tuple(each.colours) for each in characters}) == len({each.face for each in characters}) == 16
    assert [each.name for each in characters if len(each.colours) > 1] == ["phoenix"]


def test_the_egg_cracks_as_it_gains_xp():
    shells = [str(egg(xp).forms) for xp in (0, 9, 10, 30, 60, 5000)]
    assert [shells.index(shell) for shell in shells] == [0, 0, 2, 3, 4, 4]


def places(value, path=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


ODD_VALUES = [None, True, 1, 1.0, 1.5, -1, 8, "", "x", "x\n", "\x1b[2J", "█é", "█", "#12abEF", "x" * 21, "x" * 61]
ODD_VALUES += [[], {}, ["x"], [["x"]], [["x"] * 7], [0] * 65, {"baby": [["x"]]}, {"surprise": 1}, "\u202e"]


@pytest.mark.parametrize("path", list(places(BLOB)), ids=str)
def test_each_odd_value_is_refused_in_our_words_or_can_be_loaded(path):
    for value in [*ODD_VALUES, "delete"]:
        parent = document = copy.deepcopy(BLOB)
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] = value
        if value == "delete":
            del parent[path[-1]]
        if problem := first_problem(document):
            assert re.match(rf"{path[0]}\S*: (must|missing|unknown field)", problem), value
        else:
            assert load_character(str(save("odd", document)), ".").face == document["face"]


def test_a_file_is_validated_once_for_each_edit():
    def loads_jsonschema():
        code = (
            "import sys, clawd_wrap.render.characters.loader as m; m.load_character('blob', '.'); print(*sys.modules)"
        )
        return "jsonschema" in subprocess.check_output([sys.executable, "-c", code], text=True).split()

    save("blob", BLOB)
    assert (loads_jsonschema(), loads_jsonschema()) == (True, False)
    save("blob", BLOB | {"face": ""})
    with pytest.raises(ClawdError, match="face: must be 1 to 9"):
        load_character("blob", ".")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (BLOB | {"forms": {"baby": [["ok", "\x1b[2J"]]}}, "forms.baby[0][1]: must be up to 20 printable ASCII"),
        (BLOB | {"forms": {"kid": [["ok"]]}}, "forms.baby: missing"),
        (BLOB | {"color": "red"}, "color: unknown field (expected $schema, colours,"),
        (BLOB | {"colours": ["red"]}, "colours[0]: must be a colour such as #ffaf5f"),
        (BLOB | {"idle": [8]}, "idle[0]: must be a whole number from 0 to 7"),
        (BLOB | {"colours": []}, "colours: must have 1 to 16 items, not 0"),
        ([], "must be an object"),
        (b'{\n"face": }', "not valid JSON: Expecting value: line 2"),
        (b"", "not valid JSON"),
        pytest.param(b"[" * 60_000, "not valid JSON", id="deep"),
        pytest.param(b" " * 70_000, "larger than the limit of 64 KiB", id="large"),
    ],
)
def test_a_bad_file_is_reported_by_file_and_field_and_the_default_is_drawn(data, message):
    path = save("blob", data)
    creature = creature_for(PET, Settings({"character": "blob"}, []))
    assert creature.problem.startswith(f"{path}: {message}")
    assert creature.character.name == identity(PET.seed).species


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_read_as_people_save_them(encoding):
    save("blob", json.dumps(BLOB, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding))
    assert load_character("blob", ".").title("fr") == "pâté"


def test_the_setting_takes_a_species_a_name_or_a_path():
    path = save("blob", BLOB)
    choices = ["", "Whale", "blob", str(path), "characters/blob.json", "~/clawd/characters/blob.json"]
    drawn = [creature_for(PET, Settings({"character": choice}, [])).character.name for choice in choices]
    assert drawn == [identity(PET.seed).species, "whale", "blob", "blob", "blob", "blob"]
    assert character_names() == [*SPECIES, "blob"]


def test_an_egg_shows_neither_its_species_nor_its_shine():
    shiny = next(seed for seed in range(1000) if identity(seed).shiny)
    settings = Settings({"character": "whale"}, [])
    assert creature_for(lay(shiny, 0), settings) == creature_for(lay(shiny + 1, 0), Settings({"character": ""}, []))


def test_what_is_not_a_character_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    for choice, message in [("pipe.json", "not a file"), ("gone.json", "no such file"), ("yeti", "choose from bat,")]:
        with pytest.raises(ClawdError, match=message):
            load_character(choice, str(tmp_path))


def test_the_example_in_the_manual_is_valid():
    manual = (Path(__file__).parents[2] / "docs/pet-rules.md").read_text(encoding="utf-8")
    save("example", re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1].encode())
    assert list(load_character("example", ".").forms) == ["baby", "teen"]
