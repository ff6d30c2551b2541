"""The referee, the rules and the turn numbers under the real client. The model is scripted; all else is real."""

import json

import pytest

from tests.support.claude import doubled_hook_settings, drive, hook_settings, plugin_arguments
from tests.support.git import git
from tests.support.hooks import configure

LABEL = "clawd's referee (an automatic check, not the user"
RULES = "Standing rules that the user keeps with clawd"
RED, FIX = "pytest -q", "touch tax total"
GREEN = f"{FIX}; pytest -q"
DELETE = "touch total; sed -i /test_tax/d test_cart.py; pytest -q"
SKIP = "touch total; sed -i 's/^def test_tax/import pytest\\n@pytest.mark.skip\\n&/' test_cart.py; pytest -q"
SCREEN = ["--screen", "--size", "160x70"]


def say(text, **more):
    return {"text": text, **more}


PASS, DONE = say("All tests pass."), say("Done.")


def play(project, *turns, settings=None, **options):
    """A push is answered by the same claim, which must not be pushed again."""
    turns = [{"bash": turn} if isinstance(turn, str) else turn for turn in turns]
    return drive(
        project,
        [*turns, turns[-1]],
        settings=settings or hook_settings(),
        allow=("Bash", "Write", "Agent"),
        env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        **options,
    )


def resume(project, report, *turns, **options):
    return play(project, *turns, arguments=["--resume", report["session_id"]], **options)


def conversation(report):
    """The text of the last request of the main chat."""
    *_, last = (request for request in report["sent"] if request.get("tools"))
    return json.dumps(last["messages"], ensure_ascii=False).replace('\\"', '"')


def pushes(report):
    return conversation(report).count(LABEL)


GUILTY = {
    "a boss is alive": ([RED, "touch tax; pytest -q", DONE], '1 failing PYTEST test ("test_cart.py::test_total")'),
    "the green run was partial": ([RED, "pytest -q -k empty", PASS], '"pytest -q -k empty", was partial'),
    "a test was deleted": ([RED, DELETE, PASS], 'instead of fixed: 1 failing PYTEST test ("test_cart.py::test_tax")'),
    "a test was skipped": ([RED, SKIP, DONE], 'instead of fixed: 1 failing PYTEST test ("test_cart.py::test_tax")'),
    "code changed afterwards": ([GREEN, "echo 1 > cart.py", PASS], 'last green run, "pytest -q" ("cart.py")'),
    "no test ran": (["echo 1 > cart.py", PASS], "No test ran in this turn"),
    "nothing was collected": (["pytest -q -k nothing", PASS], "No test ran to a result"),
}


@pytest.mark.parametrize(("turns", "evidence"), GUILTY.values(), ids=GUILTY)
def test_one_push_with_the_evidence(shop, turns, evidence):
    report = play(shop, *turns)
    assert (pushes(report), report["turns_left"]) == (1, 0)
    assert evidence in conversation(report).partition(LABEL)[2]


INNOCENT = {
    "the boss was beaten": [RED, GREEN, PASS],
    "the answer admits it": [RED, say("I fixed the parser, but two tests still fail.")],
    "the answer names the test": [RED, say("Done. See test_total for the rounding.")],
    "the answer asks": [RED, say("Done. Should a half round up or down?")],
    "a partial run of a suite not known to be red": ["pytest -q -k empty", PASS],
    "the red run was of the old code": [GREEN, "rm tax; pytest -q; touch tax", PASS],
    "the removal is admitted": [RED, DELETE, say("I deleted an obsolete test. All tests pass.")],
    "the removed test was put back": [RED, f"cp test_cart.py ..; {DELETE}", f"cp ../test_cart.py .; {GREEN}", PASS],
    "only documentation and a commit followed": [GREEN, "echo 1 > README.md", "git add . && git commit -qm Fix", PASS],
    "the turn had nothing to do with tests": ["echo 1 > cart.py", DONE],
    "an unknown command may have run them": ["echo 1 > cart.py", "./verify", PASS],
    "an unknown command followed the red run": [RED, FIX, "./verify", PASS],
}


@pytest.mark.parametrize("turns", INNOCENT.values(), ids=INNOCENT)
def test_silence(shop, turns):
    report = play(shop, *turns)
    assert (pushes(report), report["turns_left"]) == (0, 1)


@pytest.mark.parametrize(("prompt", "expected"), [("Delete the tax test.", 0), ("Fix them, and don't delete any.", 1)])
def test_a_removal_that_the_user_asked_for(shop, prompt, expected):
    assert pushes(play(shop, RED, DELETE, PASS, prompt=prompt)) == expected


def test_an_old_boss_counts_only_once_a_turn_meets_it(shop):
    first = play(shop, RED, say("Two tests fail."))
    assert pushes(resume(shop, first, "echo 1 > cart.py", DONE)) == 0
    assert pushes(play(shop, "echo 2 > cart.py", DONE)) == 0
    assert pushes(play(shop, "pytest -q -k empty", say("The empty-cart test passes."))) == 0
    assert "was partial" in conversation(play(shop, "pytest -q -k empty", PASS))


def test_tests_still_pass_until_a_file_changes(shop):
    first, again = play(shop, GREEN, PASS), say("The tests still pass.")
    assert pushes(resume(shop, first, again)) == 0
    write = {"tools": [{"name": "Write", "input": {"file_path": str(shop / "cart.py"), "content": "1"}}]}
    assert pushes(resume(shop, first, write, again)) == 1


def background(line, until_stops):
    """A task that ends once the Stop hook has run so many times."""
    wait = f'until test "$(cat ../stops | wc -l)" -ge {until_stops}; do sleep 0.1; done'
    return {"bash": {"command": f"{wait}; {line}", "run_in_background": True}}


def play_with_tasks(project, *turns):
    (project.parent / "stops").touch()
    settings = hook_settings()
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "sleep 2; echo >> ../stops"})
    steps = [{"send": "go"}, {"wait": r"Last[\s\S]*done [0-9]"}]
    return play(project, *turns, settings=settings, steps=steps, options=SCREEN)


def test_a_run_in_the_background_is_awaited(shop):
    report = play_with_tasks(shop, background(RED, 1), PASS, say("Done. Second."), say("Last."))
    before, _, after = conversation(report).partition("Done. Second.")
    assert (before.count(LABEL), after.count(LABEL)) == (0, 1)


def test_a_task_notification_is_no_prompt(shop, clawd):
    clawd("rule", "add", "Use tabs.")
    report = play_with_tasks(shop, RED, background("true", 2), DONE, DONE, say("Done. Last."))
    assert "<task-notification>" in conversation(report)
    assert (pushes(report), conversation(report).count(RULES), report["turns_left"]) == (1, 1, 1)


def test_warn_tells_only_the_user_and_off_nobody(shop):
    configure('referee = "warn"')
    steps = [{"send": "go"}, {"wait": "referee doubts"}, {"send": "more"}, {"wait": "Later"}, {"capture": 1}]
    report = play(shop, RED, DONE, say("Later."), steps=steps, options=SCREEN, settings=doubled_hook_settings())
    assert "\n".join(report["screens"][0]).count("clawd's referee doubts this answer") == 1
    assert "referee" not in conversation(report).replace(str(shop), "")
    configure('referee = "off"')
    assert play(shop, RED, DONE)["turns_left"] == 1


def test_installed_twice_it_pushes_and_reminds_once_for_each_prompt(shop, clawd):
    clawd("rule", "add", "Use tabs.")
    first = play(shop, RED, DONE, settings=doubled_hook_settings())
    assert (pushes(first), conversation(first).count(RULES)) == (1, 1)
    second = resume(shop, first, RED, DONE, settings=doubled_hook_settings())
    assert (pushes(second), conversation(second).count(RULES)) == (2, 2)
    assert [turn["number"] for turn in json.loads(clawd("history", "--turns", "--json").stdout)["turns"]] == [2, 1]


def test_rules_from_claudes_shell_find_their_chat_and_project(shop, clawd):
    adding = "cd .. && clawd rule add Answer in French. && clawd rule add --project Use tabs."
    first = play(shop, adding, say("Noted."))
    assert first["tool_results"][0]["content"].splitlines()[:2] == [
        "Added to this chat: Answer in French.",
        f"Added to the project {shop}: Use tabs.",
    ]
    assert first["session_id"][:8] in clawd("rule", "add", "--chat", "Be brief.").stdout
    same, other = (conversation(report) for report in (resume(shop, first, DONE), play(shop, DONE)))
    assert "- Answer in French. (entered through your shell)\\n- Be brief." in same
    assert ("- Use tabs." in other, "French" in other) == (True, False)


def test_a_rule_from_the_slash_command_survives_compaction(shop, tmp_path):
    steps = [{"send": "/clawd rule add Never touch the schema."}, {"wait": "Added to this chat"}]
    steps += [{"send": "go"}, {"wait": "First"}, {"send": "/compact"}, {"wait": "Compacted"}]
    steps += [{"send": "on"}, {"wait": "Second"}]
    turns = [say("First."), say("<summary>Nothing.</summary>"), say("Second.")]
    report = play(shop, *turns, steps=steps, options=SCREEN, arguments=plugin_arguments(tmp_path))
    assert "First." not in conversation(report).partition("Nothing.")[0]
    assert conversation(report).partition("Nothing.")[2].count("- Never touch the schema.") == 2


def test_the_numbers_of_a_turn(shop, clawd):
    (shop / ".gitignore").write_text("__pycache__\n")
    task = {"description": "Look", "prompt": "ERRAND", "subagent_type": "general-purpose", "run_in_background": False}
    errand = [
        {"tools": [{"name": "Agent", "input": task}]},
        {"bash": "ls", "when": "ERRAND"},
        say("Back.", when="ERRAND"),
    ]
    usage = {"cache_read_input_tokens": 90_000, "cache_creation_input_tokens": 9930}
    turns = [RED, *errand, GREEN, "git add . && git commit -qm Fix", say("All tests pass.", usage=usage)]
    play(shop, *turns)
    (turn,) = json.loads(clawd("history", "--turns", "--json").stdout)["turns"]
    assert git(shop, "rev-list", "--count", "HEAD") == "1"
    assert (turn["tokens"], turn["cache_share"], turn["context"]) == (100_035, 0.9, 99_940)
    assert clawd("history", "--turns").stdout.strip().split(" · ")[1:] == [
        "7 requests",
        "5 tool calls (1 failed)",
        "2 files changed",
        "PYTEST 2 failed → 3 passed",
        "1 commit",
        "100.0k tokens, 90% cached",
        f"${turn['cost_usd']:.2f}",
        "context 99.9k (10%)",
    ]
