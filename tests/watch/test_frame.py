import os
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.compare.suite import FailingTest, Suite
from clawd_wrap.game.identity import SPECIES
from clawd_wrap.game.pet import FORMS, lay
from clawd_wrap.game.scene import Boss, Live, Scene
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.look import Look
from clawd_wrap.render.stage import stage
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.suites import StoredSuite
from clawd_wrap.watch.frame import frame
from clawd_wrap.watch.state import State, Work
from tests.support.fights import enter, outcome

PLAIN = Look(colour=False)


def state_of(scene, character="cat"):
    settings = Settings(load_settings().values | {"character": character}, [])
    names = ["测试\x1b[2J" * 20 + str(number) for number in range(30)]
    suite = Suite({name: FailingTest(Failure(name), frozenset(), 0) for name in names})
    work = Work("/", {SuiteKey("/", "", "PLAYWRIGHT", "."): StoredSuite(suite)})
    return State(settings, scene, creature_for(scene.pet, settings), work)


@given(
    st.sampled_from(SPECIES),
    st.sampled_from(FORMS),
    st.sampled_from(["calm", "boss", "running", "won"]),
    st.builds(Look, st.just(False), st.booleans(), st.just(1), st.sampled_from(["en", "fr"])),
    st.integers(1, 160),
    st.integers(1, 50),
    st.floats(1e9, 1e9 + 86400),
)
def test_every_frame_fits_its_pane(species, form, moment, look, columns, height, now):
    pet = lay(1, now)._replace(name="Clawd", form=form, reaction="ko" * (moment == "won"), reacted_at=now)
    bosses = (Boss("PLAYWRIGHT", "/", 30, 50_000, now),) * (moment in ("boss", "running"))
    state = state_of(Scene(pet, bosses, (Live("PLAYWRIGHT", "/", 1, 2, now),) * (moment == "running")), species)
    lines = frame(state, look, now, columns, height)
    assert len(lines) <= height
    assert all(look.width(line) <= columns and "\x1b" not in line for line in lines)


@pytest.mark.parametrize(("night", "moves"), [(False, True), (True, False)])
def test_the_pet_walks_by_day_and_sleeps_at_night(night, moves):
    scene = Scene(lay(1, 0)._replace(form="baby"))
    feet = {
        stage(state_of(scene).creature, scene, now, PLAIN, (70, 14), night=night)[-2].index("(")
        for now in range(100, 130)
    }
    assert (len(feet) > 5) is moves


@pytest.mark.parametrize("bosses", [(), (Boss("PLAYWRIGHT", "/", 1000, 50_000, 0),)])
@pytest.mark.parametrize("size", [(59, 12), (79, 11), (50, 18)])
def test_the_bubble_holds_a_long_phrase(bosses, size):
    scene = Scene(lay(1, 0)._replace(form="baby"), bosses)
    cat = state_of(scene).creature
    talker = cat._replace(character=cat.character._replace(voices={"en": {"moods": {"content": ["§§§§§ " * 10]}}}))
    assert "".join(stage(talker, scene, 0, PLAIN, size, night=False)).count("§") == 50


def test_off_a_terminal_it_prints_one_plain_frame(clawd, project):
    enter(project, outcome("test_total"), at=time.time())
    done = clawd("watch", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "clawd_wrap.watch.frame" in done.stderr and "textual" not in done.stderr
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert all(text in done.stdout for text in ("PYTEST 1/1", "✗ test_total", "health", "fight"))
