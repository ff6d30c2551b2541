import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.game import events
from clawd_wrap.game.pet import DAY, FORMS, HOUR, Effect, apply, grown, has_left, hungered, lay, next_topic
from clawd_wrap.game.scene import BOSS_STAYS, LIVE_LAPSES, Boss, Live, Scene

EGG = lay(1, 0)
effects = st.builds(
    Effect, xp=st.integers(-50, 5000), hp=st.integers(-200, 200), hatches=st.booleans(), visit=st.booleans()
)


def test_a_new_pet():
    assert (EGG.form, EGG.hp, EGG.xp, EGG.level) == ("egg", 80, 0, 1)


@given(st.lists(st.tuples(effects, st.floats(0, 100 * DAY))))
def test_invariants_hold_whatever_the_clock_does(history):
    pet = EGG
    for effect, now in history:
        after = apply(pet, effect, now)
        assert 0 <= after.hp <= 100
        assert after.xp >= pet.xp
        assert after.level == 1 + after.xp // 100
        assert FORMS.index(after.form) >= FORMS.index(pet.form)
        pet = after


def test_each_whole_day_away_is_charged_once():
    assert hungered(EGG, DAY - 1).hp == 80
    back = apply(EGG, Effect(), 2.9 * DAY)
    assert (back.hp, apply(back, Effect(), 3.1 * DAY).hp) == (60, 60)
    assert apply(EGG, Effect(), 3 * DAY, starves=False).hp == 80
    assert (has_left(EGG, 7 * DAY - 1), has_left(EGG, 7 * DAY)) == (False, True)


@pytest.mark.parametrize(("true_time", "hp"), [(HOUR, 80), (2.5 * DAY, 60), (5 * DAY - 2 * HOUR, 40)])
def test_a_clock_that_jumps_ahead_and_back_costs_only_the_days_that_passed(true_time, hp):
    back = apply(apply(EGG, Effect(), 5 * DAY), Effect(), true_time)
    assert (back.hp, apply(back, Effect(), true_time).hp) == (hp, hp)


def test_a_clock_set_back_and_corrected_costs_nothing():
    pet = apply(lay(1, 30 * DAY), Effect(), 0)
    assert apply(pet, Effect(), 30 * DAY).hp == 80


@pytest.mark.parametrize(
    ("level", "age", "form"),
    [
        (4, DAY, "baby"),
        (5, 8 * HOUR - 1, "baby"),
        (5, 8 * HOUR, "kid"),
        (20, 2 * DAY, "teen"),
        (60, 4 * DAY, "adult"),
        (200, 29 * DAY, "adult"),
        (200, 30 * DAY, "elder"),
    ],
)
def test_forms_need_level_and_age(level, age, form):
    assert grown(EGG._replace(hatched_at=0, xp=(level - 1) * 100), age).form == form


@pytest.mark.parametrize(
    ("read", "written", "cold", "window", "hp"),
    [
        (80, 20, False, 0, 3),
        (79, 21, False, 0, 0),
        (19_999, 20_000, False, 0, -15),
        (20_000, 20_000, False, 0, 0),
        (0, 19_999, False, 0, 0),
        (0, 50_000, True, 0, 0),
        (90, 10, False, 90, 3),
        (90, 10, False, 91, -2),
        (0, 0, False, 0, 0),
    ],
)
def test_model_requests(read, written, cold, window, hp):
    assert events.model_request(read=read, written=written, uncached=0, cold=cold, window_percent=window).hp == hp


@pytest.mark.parametrize(
    ("hp", "boss", "now", "mood"),
    [
        (0, True, 1, "ko"),
        (10, True, 1, "fighting"),
        (24, False, 999, "sick"),
        (25, False, 999, "hungry"),
        (50, False, 300, "asleep"),
        (50, False, 299, "content"),
        (50, True, BOSS_STAYS, "asleep"),
    ],
)
def test_moods(hp, boss, now, mood):
    assert Scene(EGG._replace(hp=hp), (Boss("GO", "/", 1, 1, 0),) * boss).mood(now) == mood


def test_a_run_that_stops_beating_is_forgotten():
    scene = Scene(EGG, runs=(Live("GO", "/", 2, 5, 0),))
    assert ([boss.hp for boss in scene.bosses_at(1)], scene.bosses_at(LIVE_LAPSES)) == ([2], [])


def test_reactions_last_three_seconds_and_petting_ten():
    committed, petted = (Scene(apply(EGG, effect, 0)) for effect in (events.COMMIT, events.PETTING))
    assert [committed.reaction(2.9), committed.reaction(3), petted.reaction(9.9)] == ["commit", "", "petted"]


def test_an_urgent_reaction_interrupts():
    assert next_topic("commit", 1000, "boss_appears", 1005) == ("boss_appears", 1005)


def test_a_calm_reaction_does_not():
    assert next_topic("commit", 1000, "cache_hit", 1089) == ("commit", 1000)


def test_a_calm_reaction_waits_for_the_end_of_the_small_talk():
    assert next_topic("commit", 1000, "cache_hit", 1100) == ("cache_hit", 1180)
    assert next_topic("cache_hit", 1180, "failed_command", 1120) == ("cache_hit", 1180)
