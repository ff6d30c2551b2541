import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from clawd_wrap.game.identity import SPECIES
from clawd_wrap.game.pet import FORMS, lay
from clawd_wrap.game.scene import MOODS, Scene
from clawd_wrap.render.characters.loader import built_in, egg
from clawd_wrap.render.creature import Creature, pet_colour
from clawd_wrap.render.look import Look
from clawd_wrap.render.sprite_layout import SpriteStyle, beside, column_width, sprite_layout
from clawd_wrap.render.sprites import Expression, body, compact_face, expressions, painted, sprite, sprite_width
from tests.support.display import plain

EXPRESSIONS = [each for group in ("moods", "reactions", "repository") for each in expressions(group)]
CONTENT = Expression("moods", "content")
TIMES = [0.4 * frame for frame in range(24)]
CAT = Creature(built_in("cat"), "kid")
SCENE = Scene(lay(1, 0)._replace(name="Clawd"))
PLAIN = Look(colour=False)

looks = st.builds(Look, st.booleans(), st.booleans(), st.sampled_from([1, 2]), st.sampled_from(["en", "fr"]))
styles = st.builds(SpriteStyle, st.booleans(), st.booleans(), st.booleans(), st.booleans())
species = st.sampled_from(SPECIES).map(built_in)
poses = st.lists(st.lists(st.text("EM █▄/", max_size=20), min_size=1, max_size=6), min_size=1, max_size=3)
home_made = st.fixed_dictionaries({"baby": poses}, optional={"teen": poses}).map(
    lambda forms: CAT.character._replace(forms=forms)
)
creatures = st.builds(Creature, species | home_made, st.sampled_from(FORMS[1:]), st.booleans())


@pytest.mark.parametrize("name", [*SPECIES, "egg"])
def test_every_frame_keeps_its_size(name):
    eggs = [Creature(egg(xp), "egg") for xp in (0, 10, 30, 60)]
    for creature in eggs if name == "egg" else [Creature(built_in(name), form, True) for form in FORMS[1:]]:
        heights, faces = set(), set()
        frames = [(each, now) for each in EXPRESSIONS for now in (TIMES if each == CONTENT else TIMES[:8])]
        for (expression, now), look in product(frames, [Look(), Look(ascii=True), Look(ambiguous_width=2)]):
            rows = sprite(creature, expression, now, look)
            assert {look.width(row) for row in rows} == {sprite_width(creature)}
            assert "".join(rows).isascii() or not look.ascii
            heights.add(len(rows))
            faces.add(len(compact_face(creature, expression, now)))
        assert len(heights) == len(faces) == 1


@given(creatures, looks, styles, st.integers(0, 100), st.floats(0, 2e9), st.text(max_size=30), st.integers(30, 90))
def test_the_lines_start_in_one_column_and_the_caption_fits(creature, look, style, hp, now, name, columns):
    scene = Scene(lay(1, now)._replace(hp=hp, name=name))
    rows = sprite_layout(creature, scene, ["§", "§"], now, look, style, columns)
    assert all(row.startswith("\x1b[0m") for row in rows)
    rows = [plain(row) for row in rows]
    starts = [look.width(row[:-1]) for row in rows if row.endswith("§")][:2]
    assert starts == [column_width(creature._replace(form="elder"), style)] * 2
    assert max(map(look.width, rows)) <= columns
    assert len(rows) <= 3 or not style.short
    assert "".join(rows).replace("§", "").isascii() or not look.ascii


@pytest.mark.parametrize("name", SPECIES)
def test_each_mood_shows_on_each_species(name):
    creature = Creature(built_in(name), "baby")
    faces = {tuple(sprite(creature, Expression("moods", mood), 0, PLAIN)) for mood in MOODS}
    assert len(faces) == len(MOODS)
    assert {wcswidth(row) for rows in faces for row in rows} == {sprite_width(creature)}


def test_a_knocked_out_pet_lies_still_and_a_content_one_moves():
    assert len({tuple(body(CAT, Expression("moods", "ko"), now)) for now in TIMES}) == 1
    assert len({tuple(body(CAT, CONTENT, now)) for now in TIMES}) > 2


def test_only_the_phoenix_and_shiny_pets_change_colour():
    def colours(creature):
        return {pet_colour(creature, now) for now in TIMES}

    assert colours(CAT) == {215}
    assert colours(CAT._replace(shiny=True)) == {215, 178, 220, 222}
    assert len(colours(Creature(built_in("phoenix"), "kid"))) == 4


def test_a_shiny_pet_shows_without_colour():
    assert "*" in sprite(CAT._replace(shiny=True), CONTENT, 0, Look(colour=False, ascii=True))[0]


def test_a_face_set_in_blocks_is_drawn_in_reverse():
    assert painted(["█o█ z"], CAT, 0, Look()) == [
        "\x1b[38;5;215m█\x1b[0m\x1b[7;38;5;215mo\x1b[0m\x1b[38;5;215m█ z\x1b[0m"
    ]


def test_the_layout_with_a_border():
    rows = sprite_layout(CAT, SCENE, ["main", "42%"], 0, PLAIN, SpriteStyle(border=True))
    assert [plain(row).rstrip() for row in rows] == [
        "╭─────────────────────╮",
        r"│    /\___/\          │ main",
        "│   (= owo =) ,       │ 42%",
        "│    (u___u)_/        │ CLAWD: I sat on your keyboard. It compiles.",
        "╰─────────────────────╯",
    ]


def saying(words, name="cat", form="kid"):
    return Creature(built_in(name)._replace(voices={"en": {"moods": {"content": [words]}}}), form)


@pytest.mark.parametrize("name", SPECIES)
@pytest.mark.parametrize("words", [" ".join(["§§§§§"] * 10), "§" * 60, "鯨" * 60])
@pytest.mark.parametrize("columns", [44, 80])
def test_a_long_phrase_is_said_whole(name, words, columns):
    rows = beside(saying(words, name, "baby"), SCENE, ["Lv.1"], 0, PLAIN, SpriteStyle(), columns)
    assert "".join(rows).count(words[0]) == words.count(words[0])
    assert max(map(PLAIN.width, rows)) <= columns


def test_in_a_statusline_a_long_phrase_takes_only_spare_rows():
    rows = sprite_layout(saying("Tea for two. " * 4), SCENE, ["main"], 0, PLAIN, SpriteStyle(), 43)
    assert [plain(row)[21:] for row in rows] == ["main", "CLAWD: Tea for two.", "Tea for two. Tea for…"]


def test_a_hidden_pet_leaves_the_lines_alone():
    assert sprite_layout(CAT, SCENE._replace(hidden=True), ["main"], 0, PLAIN, SpriteStyle()) == ["main"]


def test_the_layout_imports_nothing_heavy():
    code = "import sys; had = set(sys.modules); import clawd_wrap.render.sprite_layout; print(*set(sys.modules) - had)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"click", "dataclasses", "jsonschema", "pathlib", "platformdirs", "random", "wcwidth"} & set(loaded)
