import pytest

from clawd_wrap.game.pet import Pet
from clawd_wrap.game.scene import Scene
from clawd_wrap.game.vitals import MOODS, Earnings, Signals, vitals_of
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.look import Look
from clawd_wrap.render.vitals import Report, markdown_report, terminal_view
from clawd_wrap.settings import load_settings

SIGNALS = Signals(0, 9, 10, 8, 83.5, True, 7200, 3, 12, 240, 2, 1)
PLAIN = Look(colour=False)


def checked_in(repository="shop", mood="content", form="adult", hidden=False):
    pet = Pet(7, 0, 0, name="Pip", form=form)
    scene, creature = Scene(pet, hidden=hidden), creature_for(pet, load_settings())
    return Report(repository, vitals_of(SIGNALS), mood, SIGNALS, Earnings(2, 40, 10), scene, creature)


def test_a_hidden_pet_leaves_the_facts():
    assert terminal_view(checked_in(hidden=True), PLAIN, 0, 100) == [
        "shop is content",
        "health  ▰▰▰▰▰▰▰▰▰▱  96  tests pass, 83% covered, workflows pass, 8/10 runs green",
        "hunger  ▰▰▰▰▰▰▰▰▱▱  88  last commit 2h ago, 3 this week",
        "hygiene ▰▰▰▰▰▰▰▰▱▱  88  12 markers in 240 files",
        "social  ▰▰▰▰▰▰▰▱▱▱  75  2 stale branches, 1 unpushed commit",
    ]


def test_the_pet_wears_each_mood():
    pictures = {tuple(line[:18] for line in terminal_view(checked_in(mood=mood), PLAIN, 0, 100)) for mood in MOODS}
    assert len(pictures) == len(MOODS)


@pytest.mark.parametrize("look", [PLAIN, Look(colour=False, ascii=True)])
@pytest.mark.parametrize("form", ["egg", "baby", "elder"])
def test_it_never_wraps(look, form):
    for columns in (10, 40, 64, 80):
        lines = terminal_view(checked_in("商店\x1b[2J" * 20, form=form), look, 0, columns)
        assert all(look.width(line) <= columns and line.isprintable() for line in lines)
        assert not look.ascii or "".join(lines).isascii()


def test_the_report_keeps_a_name_as_text():
    report = markdown_report(checked_in("<b>*x*"))
    assert report.startswith("### &#60;b&#62;&#42;x&#42; is content\n")
    assert "+50 XP: 2 commits, best coverage" in report
