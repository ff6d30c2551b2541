"""The hooks under the real client. The model is scripted; everything else is real."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import programs
from tests.support.claude import doubled_hook_settings, drive, hook_settings, seen_by_model
from tests.support.git import init_repository
from tests.support.hooks import ledger, logged, scene, write_suite

DONE = {"text": "All done."}
HIT = {"cache_read_input_tokens": 9000}
MISS = {"cache_creation_input_tokens": 45_000}
QUICK = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


@pytest.fixture(autouse=True)
def suite(project):
    write_suite(project)
    yield
    assert logged() == ""


def play(project, *turns, settings=None, allow=("Bash",), env=None, **options):
    turns = [{"bash": turn} if isinstance(turn, str) else turn for turn in turns]
    settings = settings or hook_settings()
    return drive(project, [*turns, DONE], settings=settings, allow=allow, env=QUICK | (env or {}), **options)


def until(condition):
    return f"until {condition}; do sleep 0.1; done"


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_from_summons_to_knockout(project, shell):
    init_repository(project)
    lines = ["pytest -q", "touch tax && pytest -q", "touch total; pytest -q", "git add . && git commit -qm Fix"]
    report = play(project, *lines, env={"SHELL": programs.need(shell)})
    assert ledger(project) == [("wrapper", "appeared"), ("wrapper", "fought"), ("wrapper", "ko")]
    pet = scene(project).pet
    assert (pet.xp, pet.kos, pet.commits) == (4 + 5 + 70 + 20, 1, 1)
    assert r"1 fixed (\"test_cart.py::test_tax\"); 1 still failing" in seen_by_model(report)
    assert "K.O." not in seen_by_model(report)
    assert "appears" not in str([result["content"] for result in report["tool_results"]])


def test_toasts_reach_the_screen_and_never_the_model(project):
    turns = ["pytest -q", "touch tax total; pytest -q", {"text": "Green.", "usage": MISS}]
    steps = [{"send": "go"}, {"wait": "Cache miss"}, {"send": "more"}, {"wait": "All done"}, {"capture": 1}]
    report = play(project, *turns, steps=steps, options=["--screen", "--size", "140x60"])
    screen, seen = "\n".join(report["screens"][0]), seen_by_model(report)
    for toast in ("PYTEST appears with 2 HP", "K.O.! PYTEST is beaten", "Cache miss: 45,000 tokens rewritten"):
        assert screen.count(toast) == 1
        assert toast not in seen


def test_clear_keeps_the_boss_and_compaction_is_no_cache_miss(project):
    steps = [{"send": "go"}, {"wait": "First"}, {"send": "/compact"}, {"wait": "Compacted"}]
    steps += [
        {"send": "on"},
        {"wait": "Second"},
        {"send": "/clear", "sleep": 2},
        {"send": "again"},
        {"wait": "All done"},
    ]
    turns = ["pytest -q", {"text": "First."}, {"text": "<summary>Tests.</summary>"}, {"text": "Second.", "usage": MISS}]
    report = play(project, *turns, "clawd status --json", steps=steps, options=["--screen"])
    assert '"PYTEST"' in report["tool_results"][-1]["content"]
    assert (scene(project).pet.hp, scene(project).bosses) == (80, ())


RULES = {"allow": "allowed", "ask": "asked", "deny": "denied", None: "unruled"}


def permissions_met(project, settings, mode):
    """What became of `pytest -k WORD` under each kind of rule."""
    rules = {kind: [f"Bash(pytest -k {word}:*)"] for kind, word in RULES.items() if kind}
    lines = [f"pytest -k {word}" for word in RULES.values()]
    report = play(project, *lines, settings=settings | {"permissions": rules}, allow=(), mode=mode)
    return {word: _fate(result["content"]) for word, result in zip(RULES.values(), report["tool_results"], strict=True)}


def _fate(content):
    return "run" if "deselected" in content else "deny" if "has been denied" in content else "prompt"


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("manual", {"allowed": "run", "asked": "prompt", "denied": "deny", "unruled": "prompt"}),
        ("acceptEdits", {"allowed": "run", "asked": "prompt", "denied": "deny", "unruled": "prompt"}),
        ("dontAsk", {"allowed": "run", "asked": "deny", "denied": "deny", "unruled": "deny"}),
    ],
)
def test_the_functions_leave_permissions_as_they_are(project, mode, expected):
    assert permissions_met(project, {}, mode) == expected
    assert permissions_met(project, hook_settings(), mode) == expected
    assert ledger(project) == [("wrapper", "nothing")]
    assert scene(project).pet.xp == 1


def test_the_rewrite_costs_a_prompt_and_grants_nothing(project):
    met = permissions_met(project, hook_settings("rewrite"), "manual")
    assert met == {"allowed": "prompt", "asked": "prompt", "denied": "deny", "unruled": "prompt"}


def test_the_rewrite_wraps_a_run_but_not_one_that_a_rule_guards(project):
    settings = hook_settings("rewrite") | {"permissions": {"deny": ["Bash(pytest -x:*)"], "ask": ["Bash(pytest -v:*)"]}}
    report = play(project, "pytest -x", "pytest -v", "env A=1 pytest -q | tail -1", settings=settings)
    assert [_fate(result["content"]) for result in report["tool_results"][:2]] == ["deny", "prompt"]
    assert ledger(project) == [("wrapper", "appeared")]


def test_the_wrapper_sees_past_a_pipe_and_past_30000_characters(project):
    report = play(project, "pytest -q | head -1", "NOISE=noise pytest -q", "touch tax total; pytest -q | tail -1")
    assert "3 failed" not in report["tool_results"][1]["content"]
    assert r"1 broke (\"test_cart.py::test_empty\")" in seen_by_model(report)
    assert ledger(project) == [("wrapper", "appeared"), ("wrapper", "fought"), ("wrapper", "ko")]


MISSED = "command pytest"


def test_the_hooks_read_what_the_functions_miss(project):
    (project / "sub").mkdir()
    red = [f"{MISSED} -q", f"{MISSED} -q | head -1", f"NOISE=noise {MISSED} -q", "cd sub"]
    play(project, *red, f"cd .. && touch tax total && seq 20000 && {MISSED} -q")
    sources, events = zip(*ledger(project), strict=True)
    assert set(sources) == {"hook"}
    assert (events[0], events[-1], scene(project).pet.kos) == ("appeared", "ko", 1)
    assert not {"ko", "fled", "clean"} & set(events[:-1])


@pytest.mark.parametrize(("runner", "source"), [("pytest", "wrapper"), (MISSED, "hook")])
def test_a_background_run_counts_once(project, runner, source):
    background = {"bash": {"command": f"{runner} -q", "run_in_background": True}}
    notified = until('grep -qs "<task[-]id>b" "$CLAUDE_CONFIG_DIR"/projects/*/*.jsonl')
    report = play(project, background, notified, "true")
    assert ledger(project) == [(source, "appeared")]
    assert "2 failing" in seen_by_model(report)


def test_a_subagent_fights_and_feeds(project):
    task = {"description": "Test", "prompt": "ERRAND", "subagent_type": "general-purpose", "run_in_background": False}
    own = [{"bash": "pytest -q", "usage": MISS}, {"bash": f"touch tax; {MISSED} -q", "usage": HIT}, {"text": "Back."}]
    turns = [{"tools": [{"name": "Agent", "input": task}]}, *(turn | {"when": "ERRAND"} for turn in own)]
    report = play(project, *turns, allow=("Bash", "Agent"))
    assert ledger(project) == [("wrapper", "appeared"), ("hook", "fought")]
    assert (scene(project).pet.hp, scene(project).pet.xp) == (83, 7)
    assert "PYTEST appears" not in seen_by_model(report)


def test_a_sandboxed_run_is_spooled_in_silence(project):
    programs.need("bwrap")
    programs.need("socat")
    sandbox = {"enabled": True, "failIfUnavailable": True, "enableWeakerNestedSandbox": True}
    lines = ['touch "$CLAWD_HOME/probe"', "pytest -q", "touch tax total; pytest -q"]
    report = play(project, *lines, settings=hook_settings() | {"sandbox": sandbox})
    assert "Read-only" in report["tool_results"][0]["content"]
    assert "clawd:" not in report["tool_results"][1]["content"]
    assert ledger(project) == [("wrapper", "appeared"), ("wrapper", "ko")]


def test_two_projects_at_once_keep_their_own_bosses(project, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    write_suite(other)
    (other / "tax").touch()

    def fight(folder, rival):
        meet = f"touch ready; {until(f'test -e {rival}/ready')}"
        options = ["--config-dir", tmp_path / f"{folder.name}-config"]
        return play(folder, "pytest -q", meet, "touch tax total; pytest -q", options=options)

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(fight, (project, other), (other, project))
    assert ledger(project) == ledger(other) == [("wrapper", "appeared"), ("wrapper", "ko")]
    assert ("2 fixed" in seen_by_model(first), "2 fixed" in seen_by_model(second)) == (True, False)
    assert scene(project).pet.xp == 6 + 70 + 60


def test_hooks_installed_twice_count_and_tell_once(project):
    settings = doubled_hook_settings()
    parallel = [{"name": "Bash", "input": {"command": line}} for line in ("pytest -q", f"{MISSED} -q -k tax")]
    report = play(project, {"tools": parallel}, {"bash": f"touch tax; {MISSED} -q", "usage": HIT}, settings=settings)
    assert sorted(source for source, _ in ledger(project)) == ["hook", "hook", "wrapper"]
    assert (scene(project).pet.hp, scene(project).pet.xp) == (83, 3 + 5)
    assert str(report["sent"][-1]["messages"]).count("1 fixed") == 1


def test_each_request_counts_once_through_resume_and_fork(project):
    first = play(project, {"bash": "true", "usage": HIT}, {"bash": "true", "usage": MISS})
    assert scene(project).pet.hp == 80 + 3 - 15
    for hp, extra in ((71, []), (74, ["--fork-session"])):
        play(project, {"bash": "true", "usage": HIT}, arguments=["--resume", first["session_id"], *extra])
        assert scene(project).pet.hp == hp


def test_a_denied_command_startles_the_pet_and_pays_nothing(project):
    play(project, "rm x", settings=hook_settings() | {"permissions": {"deny": ["Bash(rm:*)"]}})
    assert (scene(project).pet.reaction, scene(project).pet.xp) == ("failed_command", 0)


def test_disabled_hooks_leave_no_trace(project):
    report = play(project, "pytest -q", env={"CLAWD_DISABLE": "1"})
    assert "2 failed" in report["tool_results"][0]["content"]
    assert not os.path.exists(os.environ["CLAWD_HOME"])
