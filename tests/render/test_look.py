import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.render.look import Look, look_for
from clawd_wrap.settings import load_settings

looks = st.builds(Look, ambiguous_width=st.sampled_from([1, 2]))
texts = st.text("ab é鯨🐳·", max_size=60)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, Look()),
        ({"NO_COLOR": "1"}, Look(colour=False)),
        ({"LANG": "fr_FR.UTF-8"}, Look(language="fr")),
        ({"LC_ALL": "C"}, Look(ascii=True)),
    ],
)
def test_the_look_follows_the_environment(monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert look_for(load_settings(), terminal=True) == expected


def test_the_c_locale_is_ascii_though_python_coerces_it(clawd, monkeypatch):
    monkeypatch.setenv("LANG", "C")
    assert "CLAWD      | Lv.1" in clawd("status").stdout


@given(looks, texts, st.integers(0, 40))
def test_a_cut_keeps_all_that_fits(look, text, cells):
    starts = [text[:end] for end in range(len(text) + 1)]
    assert look.cut(text, cells) == max((start for start in starts if look.width(start) <= cells), key=len)


@given(looks, texts, st.integers(2, 40))
def test_wrapping_loses_only_spaces(look, text, cells):
    lines = look.wrap(text, cells, 99)
    assert all(look.width(line) <= cells for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("look", "most", "lines"),
    [
        (Look(), 3, ["One two", "three", "four"]),
        (Look(), 2, ["One two", "three…"]),
        (Look(ascii=True), 1, ["One..."]),
        (Look(), 0, []),
    ],
)
def test_what_does_not_fit_ends_in_an_ellipsis(look, most, lines):
    assert look.wrap("One two three four", 7, most) == lines
