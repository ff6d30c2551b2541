from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.watch.layout import arrange, arrange_picker


def overlap(one, other):
    across = one.x < other.x + other.width and other.x < one.x + one.width
    return across and one.y < other.y + other.height and other.y < one.y + one.height


@given(st.integers(10, 300), st.integers(5, 90), st.integers(0, 2), st.booleans(), st.booleans())
def test_the_parts_share_the_window(columns, rows, head_rows, stage, zoomed):
    main = arrange(columns, rows, head_rows=head_rows, stage=stage, zoomed=zoomed)
    assert ("details" if zoomed else "failures") in main and (stage or "stage" not in main)
    for boxes in (main.values(), arrange_picker(columns, rows).values()):
        assert all(box.x + box.width <= columns and box.y + box.height <= rows for box in boxes)
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))
