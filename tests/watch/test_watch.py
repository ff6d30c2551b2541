import signal
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.base.folders import config_path
from clawd_wrap.game.identity import SPECIES
from clawd_wrap.game.pet import FORMS, lay
from clawd_wrap.game.scene import Boss, Live, Scene
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.look import Look
from clawd_wrap.render.stage import stage
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.watch.frame import frame
from clawd_wrap.watch.picker import Picker
from clawd_wrap.watch.state import State
from tests.support.fights import enter, outcome
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal

PLAIN = Look(colour=False)


def state_of(scene, character="cat"):
    settings = Settings(load_settings().values | {"character": character}, [])
    return State(settings, scene, creature_for(scene.pet, settings), ("测试\x1b[2J" * 20,) * 30, (3, 9, 1))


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
    for compose in (frame, Picker(state).frame):
        lines = compose(state, look, now, columns, height)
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


def test_the_picker_does_not_save_a_character_whose_file_is_at_fault():
    path = Path(config_path("characters", "torn.json"))
    path.parent.mkdir(parents=True)
    path.write_text("{")
    picker = Picker(state_of(Scene(lay(1, 0)), character=""))
    picker.move(-1)
    assert not picker.choose() and load_settings().text("character") == ""


def test_off_a_terminal_it_prints_one_plain_frame(clawd, project):
    enter(project, outcome("test_total"), at=time.time())
    done = clawd("watch")
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert all(text in done.stdout for text in ("PYTEST 1/1", "✗ test_total", "health", "fight"))


def test_it_follows_a_fight_survives_resizing_and_gives_the_terminal_back(project):
    with Terminal([CLAWD, "watch"]) as terminal:

        def shows(text):
            terminal.wait_until(lambda: text in "\n".join(terminal.lines))

        shows("Waiting for a run")
        enter(project, outcome("test_total", "test_tax"), at=time.time())
        shows("✗ test_tax")
        terminal.resize(3, 8)
        terminal.resize(24, 70)
        enter(project, outcome(passed=7), at=time.time())
        shows("K.O.! PYTEST is beaten")
        terminal.type("cj\x1b[B")
        shows("> cactus")
        terminal.type("\r")
        terminal.wait_until(lambda: load_settings().text("character") == "cactus")
        terminal.process.send_signal(signal.SIGTERM)
        assert (terminal.wait(), terminal.modes) == (143, terminal.first_modes)
        assert terminal.output.endswith(b"\x1b[?25h")
