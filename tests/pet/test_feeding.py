import pytest

from clawd_wrap.game.pet import DAY, Effect
from clawd_wrap.pet.feeding import feed
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.settings import load_settings
from clawd_wrap.store import writing

NOW = 1_700_000_000


@pytest.mark.parametrize("jump", [400 * DAY, 5 * DAY, -400 * DAY])
def test_after_a_jump_and_back_the_pet_is_there_and_time_runs(jump):
    with writing() as db:
        seed = feed(db, "p", [Effect(xp=7, hatches=True)], NOW).after.seed
        feed(db, "p", [Effect()], NOW + jump)
        assert load_scene(db, "p", load_settings(), NOW + 60).pet.seed == seed
        back = feed(db, "p", [Effect()], NOW + 60).after
        assert (back.seed, back.xp, back.hp, back.status, back.hatched_at) == (seed, 7, 80, "active", NOW)
        assert feed(db, "p", [Effect()], NOW + 2.5 * DAY).after.hp == 60
