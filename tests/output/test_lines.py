import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.output.lines import LINE_LIMIT, Lines, plain


def cleaned(chunks, marks=()):
    lines = Lines(marks)
    return "".join(map(lines.feed, chunks)) + lines.flush()


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"\x1b[1;31mred\x1b[0m\x1b(B\r\nnext", "\nred\nnext"),
        (b"test result: \x1b[32mok\x1b[m\x0f. \x0e88\x0f passed\r\n", "\ntest result: ok. 88 passed"),
        (b"ok\x1b[m\x0f$<2>. $<2>\n", "\nok. $<2>"),
        (b"1/2\r\x1b[K2/2\r\r\n", "\n1/2\r2/2"),
        (b"old\x1b[1A\x1b[2K\x1b[1Gnew\n", "\nold\rnew"),
        (b"\x1b]8;;file:///a\x1b\\a\x1b]8;;\x1b\\ \x1b]9;4;1\x07b\x1b[?25l\x1b=\n", "\na b"),
        (b"\x1b]never closed\nnext\n", "\n\nnext"),
        (b"|\x08/\x08ok \xff\n", "\nok \ufffd"),
    ],
)
def test_terminal_bytes_become_plain_lines(data, text):
    assert cleaned([data]) == text


PIECES = [b"\n", b"\r", b"\r\n", b"\x1b", b"[", b"1", b"m", b"A", b"]", b"\x07", b"\x08", "✓".encode(), b"@", b" "]


@given(st.lists(st.sampled_from([*PIECES, b"x" * (LINE_LIMIT - 2)])).map(b"".join), st.data())
def test_any_split_gives_the_same_text(data, draw):
    cuts = sorted(draw.draw(st.lists(st.integers(0, len(data)))))
    chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert cleaned(chunks, ["@"]) == cleaned([data], ["@"])


@given(st.lists(st.sampled_from([*PIECES, b"\x1b[1m", b"\x1b[m", b"\x1b[", b"\xff"])).map(b"".join))
def test_a_line_is_cleaned_alike_in_a_flood_of_colour(data):
    line = data.decode(errors="surrogateescape")
    assert plain("\x1b[1m.\n" * 1000 + line) == ".\n" * 1000 + plain(line)


def test_an_endless_line_takes_bounded_memory():
    chunks = [b"x" * 65536] * 1000 + [b"\nafter\n"]
    tracemalloc.start()
    text = cleaned(chunks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert text == "\n" + "x" * (LINE_LIMIT - 1) + "\nafter"
    assert peak < 1_000_000


def test_a_repainted_screen_is_read_as_it_ends():
    data = b"before\n@ 1 failed\nrunning\n\x1b[2A\x1b[2C7\x1b[3D\x1b[1Bdone\x1b[0K\n"
    assert cleaned([data], ["@"]) == "\nbefore\n@ 7 failed\ndone\n"


def test_a_shift_of_character_set_takes_no_column():
    assert cleaned([b"@\x1b[m\x0f 1 failed\n\x1b[1A\x1b[2C7"], ["@"]).split("\n")[1] == "@ 7 failed"
