import pytest

from clawd_wrap.game.moments import Showing, note_moment


@pytest.mark.parametrize(
    ("moments", "drawn"),
    [
        pytest.param([(0, [1]), (1, [1]), (2, [1, 2]), (3, [3])], [0, 3], id="only other tests get another"),
        pytest.param([(0, [1]), (20, [1]), (40, [1]), (71, [1])], [0, 71], id="until they keep still"),
        pytest.param([(minute, [minute]) for minute in (0, 1, 2, 3, 31)], [0, 1, 2, 31], id="three in half an hour"),
        pytest.param([(0, []), (1, []), (2, [1])], [0], id="unnamed tests may be the same"),
        pytest.param([(500, [1]), (0, [1])], [500, 0], id="the clock went back"),
    ],
)
def test_which_moments_are_drawn(moments, drawn):
    known, minutes = [], []
    for minute, tests in moments:
        fresh, known = note_moment(known, Showing(tests, minute * 60, minute * 60))
        minutes += [minute] * fresh
    assert minutes == drawn
