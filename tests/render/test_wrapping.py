import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.render.look import RED, Look
from clawd_wrap.render.wrapping import cells_of, continued, packed, unpainted, wrapped

LOOK = Look()
WORDS = st.sampled_from(["a", "12", "`b c`", "`", "日本語", "twelve-cells", " ", "✗", LOOK.paint("red 1 text", RED)])


@given(st.lists(WORDS, max_size=30), st.integers(26, 60))
def test_every_word_stays_whole_and_every_line_fits(words, columns):
    text = "x " + " ".join(words)
    lines = wrapped(text, LOOK, columns)
    assert " ".join(lines).split() == text.split()
    assert all(cells_of(line, LOOK) <= columns for line in lines)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("It hatches soon, with `clawd hatch`.", ["It hatches soon, with", "`clawd hatch`."]),
        ("The fight was won and paid +15 XP", ["The fight was won and paid", "+15 XP"]),
        ("  ✗ the cart adds up all of its prices", ["  ✗ the cart adds up all of", "    its prices"]),
        ("Next   teen at level twenty or later", ["Next   teen at level twenty or", "       later"]),
        ("  ✗ tests/test_cart.py::test_the_total", ["  ✗ tests/test_cart.py::", "    test_the_total"]),
        ("such as the tests/test_cart.py::test_the_total", ["such as the", "tests/test_cart.py::", "test_the_total"]),
        ("/home/someone/projects/shop/tests/cart", ["/home/someone/projects/shop/", "tests/cart"]),
    ],
)
def test_where_a_line_breaks(text, lines):
    assert wrapped(text, LOOK, 30) == lines


def test_parts_move_whole_to_the_next_line():
    lines = packed(["K.O.!", "", "2 fixed", "the egg hatched!", "+5 XP"], LOOK, 24)
    assert list(map(unpainted, lines)) == ["K.O.! · 2 fixed", "the egg hatched! · +5 XP"]


def test_a_part_longer_than_a_line_starts_where_there_is_room():
    lines = packed(["3 HP", "test_total, test_count, test_tax"], LOOK, 24)
    assert list(map(unpainted, lines)) == ["3 HP · test_total,", "test_count, test_tax"]


def test_a_continued_command_still_runs():
    lines = continued("printf '%s|' 'one  two three' \"four five\" six seven eight", LOOK, 24)
    assert len(lines) > 2 and max(map(len, lines)) <= 24
    printed = subprocess.run(["sh", "-c", "\n".join(lines)], capture_output=True, text=True).stdout
    assert printed == "one  two three|four five|six|seven|eight|"
