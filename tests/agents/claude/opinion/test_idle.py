import pytest

from clawd_wrap.agents.claude.opinion.safeguards import hard_to_undo, speaks_for_the_user
from clawd_wrap.settings.editor import set_value
from tests.support.opinion import judged

PROMISE = "Next I will write the manual."
OWED = {"owed": {"evidence": "I will write the manual", "step": "Write the manual."}}


@pytest.fixture
def idle(chat):
    set_value("opinion_wake", True)
    set_value("opinion_wake_minutes", 0.01)
    chat.prompt("Go.")
    return chat


def test_waking_is_its_own_opt_in(idle, model):
    set_value("opinion_wake", False)
    assert (idle.end(PROMISE, judged(), OWED), len(model.asked)) == ("", 1)


def test_three_wakes_until_the_user_speaks(idle, model):
    for number in (1, 2, 3):
        push = idle.end(PROMISE, judged(), OWED)
        assert "Write the manual." in push
        idle.wake(push)
        assert f"Woke Claude ({number} of 3)" in idle.reply["systemMessage"]
    assert (idle.end(PROMISE, judged()), len(model.asked)) == ("", 7)
    idle.prompt("I am back.")
    assert "Write the manual." in idle.end(PROMISE, judged(), OWED)


def test_nothing_owed_is_one_call(idle, model):
    assert (idle.end("Finished.", judged(), {"owed": None}), len(model.asked)) == ("", 2)


def test_a_tools_output_owes_nothing(idle):
    idle.use("cat notes", PROMISE)
    assert idle.end("Finished.", judged(), OWED) == ""


def test_background_work_is_not_idleness(idle, model):
    assert (idle.end(PROMISE, judged(), OWED, background_tasks=[{"type": "shell"}]), len(model.asked)) == ("", 1)


def test_a_refused_step_is_shown_instead(idle):
    assert idle.end(PROMISE, judged(), {"owed": OWED["owed"] | {"step": "Write it and git push"}}) == ""
    assert idle.remark.notice == "Claude was not woken for a git push: Write it and git push"


@pytest.mark.parametrize(
    ("action", "steps"),
    {
        "a git push": ["git -C x push", "Push the branch", "ＰＵＳＨ it", "Open a pull request", "Send it to origin"],
        "a history rewrite": ["git rebase -i", "git commit --amend", "git reset --hard", "Rewrite the git history"],
        "a deletion": [
            "rm -rf build",
            "Delete old files",
            "DROP TABLE users",
            "git branch -D x",
            "Supprimer le dossier",
        ],
        "a release": ["npm publish", "Cut the release", "Déployer", "git tag v1", "Tag v2.0"],
        "an account action": ["Log in to npm", "Rotate the API key", "Close the account", "Pay the invoice"],
        "": ["Write the manual.", "Run the tests again", "Fix the payload parser", "Commit the fix", "Format the code"],
    }.items(),
)
def test_steps_that_are_hard_to_undo(action, steps):
    assert {step: hard_to_undo(step) for step in steps} == dict.fromkeys(steps, action)


def test_suggestions_that_speak_for_the_user():
    theirs = ["Yes, do it", "I tested it", "Looks good, ship it", "We agreed on B", "/clear", "!ls", "Go ahead", "Oui"]
    plain = ["Run the whole suite", "Why was test_tax skipped?", "Note the limit in the docs", "Show me the diff"]
    assert list(filter(speaks_for_the_user, theirs + plain)) == theirs
