import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Boss, Scene
from clawd_wrap.render import data_file
from clawd_wrap.render.look import Look
from clawd_wrap.render.rows import rows

PLAIN = Look(colour=False)
PET = lay(1, 0)._replace(name="Clawd", xp=630, commits=12, kos=3)
BOSS = Boss("PYTEST", "/", 3, 6, 0)


def test_the_rows():
    assert rows(Scene(PET), PLAIN, 0) == [
        "CLAWD      ┃ Lv.7 (◕ᴗ◕)            ┃ HP ▰▰▰▰▰▰▰▰▱▱ 80      ┃ XP ▰▰▰▱▱▱▱▱▱▱ 12c 3ko",
        "-          ┃ -                     ┃ -                     ┃ -",
    ]
    assert (
        rows(Scene(PET, (BOSS,)), PLAIN, 0)[1]
        == "PYTEST     ┃ boss (╬ ಠ_ಠ)          ┃ HP ▰▰▰▰▰▱▱▱▱▱         ┃ Fails 3/6"
    )


def test_several_bosses_show_the_latest():
    assert rows(Scene(PET, (BOSS, Boss("GO", "/", 1, 1, 5))), PLAIN, 0)[1].startswith("GO         ┃ boss (╬ ಠ_ಠ) +1")


def test_french():
    top, bottom = rows(Scene(PET, (BOSS,)), PLAIN._replace(language="fr"), 0)
    assert "Nv.7" in top and "PV ▰" in top and "Échecs 3/6" in bottom


@pytest.mark.parametrize(("columns", "cells"), [(82, 4), (76, 4), (70, 3), (40, 2), (12, 1)])
def test_narrow_terminals_drop_cells(columns, cells):
    assert [row.count("┃") + 1 for row in rows(Scene(PET, (BOSS,)), PLAIN, 0, columns)] == [cells, cells]


@pytest.mark.parametrize(("hp", "end"), [(3, "▰ 3"), (50_000, "▰")])
def test_without_its_cell_the_count_follows_the_bar_whole_or_not_at_all(hp, end):
    assert rows(Scene(PET, (Boss("GO", "/", hp, hp, 0),)), PLAIN, 0, 50)[1].endswith(end)


def test_a_hidden_pet_leaves_the_facts():
    assert rows(Scene(PET, (BOSS,), hidden=True), PLAIN, 0) == ["PYTEST Fails 3/6"]


looks = st.builds(Look, st.just(False), st.booleans(), st.sampled_from([1, 2]), st.sampled_from(["en", "fr"]))


@given(
    looks,
    st.text(max_size=30),
    st.integers(0, 100),
    st.sampled_from(["", *data_file("faces")["unicode"]["reactions"]]),
    st.sampled_from(["", "working", "ignored", "offline"]),
    st.booleans(),
    st.integers(1, 120),
)
def test_nothing_shifts_or_overflows(look, name, hp, reaction, mark, boss, columns):
    scene = Scene(PET._replace(name=name, hp=hp, reaction=reaction), (BOSS,) * boss, mark=mark)
    separator = look.pick("┃", " | ")
    layouts = set()
    for now in [step * 0.4 for step in range(16)] + [400 + step * 0.4 for step in range(6)]:
        for row in rows(scene, look, now, columns):
            assert look.width(row) <= columns and "\x1b" not in row and (row.isascii() or not look.ascii)
            if "|" not in name and "┃" not in name:
                layouts.add(tuple(map(look.width, row.split(separator)[:-1])))
    assert len(layouts) <= 1


def test_every_face_is_measured_as_wcwidth_does_and_fits():
    faces = data_file("faces")["unicode"]
    for face in [*itertools.chain(*faces["moods"].values()), *faces["reactions"].values(), *faces["boss"]]:
        assert PLAIN.width(face) == wcswidth(face) <= 10
        assert PLAIN._replace(ambiguous_width=2).width(face) <= 11
