import pytest

from clawd_wrap.render.look import Look
from clawd_wrap.watch.pages.text import output_rows


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("a.py ..F" + " " * 66 + "[ 25%]", ["a.py ..F      [ 25%]"]),
        (" 1 failed ".center(80, "="), ["===== 1 failed ====="]),
        ("_ " * 40, ["_ " * 10]),
        ("    assert total(cart) == 1200", ["    assert", "      total(cart) ==", "      1200"]),
    ],
)
def test_output_made_for_another_terminal_is_fitted_to_the_pane(line, rows):
    assert output_rows(line, Look(colour=False), 20) == rows
