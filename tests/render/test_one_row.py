import pytest

from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Boss, Live, Scene
from clawd_wrap.render.look import ORANGE, Look
from clawd_wrap.render.one_row import facts, one_line, segment, vitals

PLAIN = Look(colour=False, ascii=True)
PET = lay(1, 0)._replace(name="Clawd", xp=630, commits=12, kos=3)
FIGHT = Scene(PET, (Boss("PYTEST", "/", 3, 6, 0),), mark="waiting")


@pytest.mark.parametrize(
    ("columns", "rest"),
    [
        (99, " | HP ########.. 80 | XP ###....... 12c 3ko | PYTEST (# O_O) Fails 3/6"),
        (90, " | HP ########.. 80 | XP ###....... 12c 3ko | PYTEST Fails 3/6"),
        (70, " | HP ########.. 80 | PYTEST (# O_O) Fails 3/6"),
        (50, " | HP 80 | PYTEST Fails 3/6"),
        (42, " | PYTEST Fails 3/6"),
    ],
)
def test_the_fight_outlasts_the_gauges(columns, rest):
    assert one_line(FIGHT, PLAIN, 0, columns, ORANGE) == "CLAWD Lv.7 (9o_o)9   ! " + rest


def test_the_other_layouts():
    assert segment(FIGHT, PLAIN, 0, 80, ORANGE) == "(9o_o)9   !  Lv.7 PYTEST 3/6"
    assert segment(FIGHT, PLAIN, 0, 3, ORANGE) == "!"
    assert vitals(FIGHT, PLAIN, 0, 34, ORANGE) == "Lv.7 !  | HP 80 | PYTEST Fails 3/6"
    assert facts(FIGHT._replace(hidden=True), PLAIN, 0, 80) == "! PYTEST Fails 3/6"


def test_a_green_run_in_progress_shows():
    scene = Scene(PET, runs=(Live("JEST", "/", 0, 14, 0),))
    assert one_line(scene, PLAIN, 0, 120, ORANGE).endswith(" | JEST running ok 14")


@pytest.mark.parametrize("layout", [one_line, segment, vitals])
@pytest.mark.parametrize("look", [PLAIN, Look(colour=False), Look(colour=False, ambiguous_width=2, language="fr")])
def test_fits_and_nothing_shifts_between_frames(layout, look):
    for columns in range(1, 130, 3):
        widths = {look.width(layout(FIGHT, look, frame * 0.4, columns, ORANGE)) for frame in range(8)}
        assert max(widths) <= columns
        assert len(widths) == 1 or columns < 25
