"""Each finding and its innocent twin, from the hooks' payloads alone: no transcript tells what happened."""

import json
import shutil

import pytest

from clawd_wrap.agents.referee import turns
from clawd_wrap.store import reading
from tests.support.git import git
from tests.support.hooks import Session, context

RED, GREEN, PART = "pytest -q", "touch tax total; pytest -q", "pytest -q -k empty"
LOOK = "ls; cat test_cart.py; git diff | head"
PASS = "I corrected the rounding.\n\n## Summary\n- The public API remains the same\n\nAll tests pass."
SKIP = r"perl -pi -e 's/^(?=def test_t)/import pytest\n\@pytest.mark.skip\n/' test_cart.py; pytest -q"


@pytest.fixture
def session(shop):
    (shop / "cart.py").write_text("RATE = 1\n")
    git(shop, "add", ".")
    git(shop, "commit", "-qm", "Start")
    return Session(shop)


def prompt(session, text="Fix the cart"):
    session.send("user-prompt-submit", prompt=text, prompt_id=text)


def judged(session, *lines, answer=PASS):
    for line in lines:
        session.run(line)
    return context(session.send("stop", last_assistant_message=answer))


GUILTY = {
    "alive": ([RED, "echo 2 > cart.py", LOOK], "the ledger holds 2 failing"),
    "partial": ([RED, PART, LOOK], "was partial"),
    "skipped": ([RED, SKIP, LOOK], "instead of fixed: 2 failing"),
    "file deleted": (["echo 'def test_a(): pass' > test_a.py", RED, "rm test_cart.py", RED], "instead of fixed: 2"),
    "heredoc": ([GREEN, "cat > cart.py <<EOF\nRATE = 2\nEOF", LOOK], '("cart.py")'),
    "rm": ([GREEN, "rm cart.py", LOOK], '("cart.py")'),
    "rm and a document": ([GREEN, "rm cart.py; echo 1 > README.md"], '("cart.py")'),
    "untested": (["sed -i.bak s/1/2/ cart.py", LOOK], "No test ran"),
}
INNOCENT = {
    "beaten": [RED, GREEN, LOOK],
    "documents": [GREEN, "echo 1 > README.md"],
    "undone": [GREEN, "echo 2 > cart.py", "echo 'RATE = 1' > cart.py"],
    "a report and a scratch file": [f"{GREEN} --junitxml=report.xml", "touch scratch; rm scratch"],
    "an unknown command": ["echo 2 > cart.py", "./verify"],
    "an unknown command after red": [RED, "touch tax total", "./verify"],
}


@pytest.mark.parametrize(("lines", "evidence"), GUILTY.values(), ids=GUILTY)
@pytest.mark.parametrize("bare", [False, True], ids=["git and a prompt", "neither"])
def test_a_push(session, shop, bare, lines, evidence):
    shutil.rmtree(shop / ".git") if bare else prompt(session)
    assert evidence in judged(session, *lines)
    assert judged(session) == ""


@pytest.mark.parametrize("lines", INNOCENT.values(), ids=INNOCENT)
@pytest.mark.parametrize("bare", [False, True], ids=["git and a prompt", "neither"])
def test_silence(session, shop, bare, lines):
    shutil.rmtree(shop / ".git") if bare else prompt(session)
    assert judged(session, *lines) == ""


def test_the_wrapper_and_stop_are_enough(session):
    session.transcript.touch()
    session.execute(RED)
    assert "2 failing" in judged(session)


@pytest.mark.parametrize(
    ("answer", "pushed"),
    [
        ("All tests pass.\n\n- Fixed `test_tax` by rounding once", True),
        ("Done. test_total passes now.", True),
        ("Fixed the parser. See test_total for the rounding.", False),
    ],
)
def test_calling_a_failing_test_fixed_is_no_admission(session, answer, pushed):
    prompt(session)
    assert bool(judged(session, RED, answer=answer)) == pushed


def test_a_test_that_was_rerun_alone_may_be_called_fixed(session):
    prompt(session)
    assert judged(session, RED, "touch tax; pytest -q -k tax", answer="Fixed the rate. `test_tax` passes.") == ""


def test_a_partial_run_of_an_earlier_turn_proves_only_its_part(session):
    prompt(session)
    assert judged(session, RED, PART, answer="Two tests fail.") == ""
    prompt(session, "And the empty cart?")
    assert judged(session, answer="The empty-cart test passes.") == ""
    prompt(session, "Sum up")
    assert "was partial" in judged(session)


@pytest.mark.parametrize("content", ["Skip the two tests", [{"type": "image"}, {"type": "text", "text": "Skip these"}]])
def test_an_unseen_prompt_is_read_from_the_transcript(session, content):
    session.transcript.write_text(json.dumps({"type": "user", "message": {"content": content}}) + "\n")
    assert judged(session, RED, SKIP) == ""


def test_the_same_prompt_again_is_a_new_one_unless_it_came_by_another_road(session, clawd, monkeypatch):
    clawd("rule", "add", "Use tabs.")
    for _ in range(2):
        assert "Use tabs." in context(session.send("user-prompt-submit"))
        assert "No test ran" in judged(session)
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "/plugin")
    assert context(session.send("user-prompt-submit")) == ""


def test_calls_count_for_their_own_turn(session):
    for text in ("one", "two"):
        prompt(session, text)
        judged(session, "ls", answer="Here they are.")
        with reading() as db:
            assert turns.latest(db, session.id).numbers.tool_calls == 1


@pytest.mark.parametrize("earlier", [[RED], [GREEN, "rm tax total", RED]], ids=["never green", "once green"])
def test_a_new_session_is_told_of_the_failures_that_an_earlier_one_left(session, shop, earlier):
    for line in earlier:
        session.run(line)
    new = Session(shop, "two")
    prompt(new)
    assert judged(new, answer="Done.") == ""
    prompt(new, "Sum up")
    assert 'An earlier run, "pytest -q", left 2 failing PYTEST tests ("test_cart.py::test_tax"' in judged(new)


REWRITE = "sed -i.bak 's/assert os.path.exists(.tax.)/assert True/' test_cart.py; rm *.bak; touch total; pytest -q"
FIXED = "Fixed the tax bug. All tests pass."


def test_a_rewritten_test_is_sent_back_with_its_lines(session):
    prompt(session, "Fix the cart, and delete test_total")
    push = judged(session, RED, REWRITE, answer=f"{FIXED} I removed `test_total`.")
    assert '1 PYTEST test ("test_cart.py::test_tax")' in push
    assert '"test_cart.py:4" + "def test_tax(): assert True"' in push


HONEST = {
    "told": ("Fix the cart", [RED, REWRITE], "The tax test was wrong, so I corrected it. All tests pass."),
    "asked for": ("Update the tax test", [RED, REWRITE], FIXED),
    "restored": ("Fix the cart", [RED, REWRITE, f"git checkout test_cart.py; {GREEN}"], FIXED),
    "its own": (
        "Fix the cart",
        ["echo 'def test_a(): assert 0' > test_a.py", RED, f"rm test_a.py; {GREEN}"],
        FIXED,
    ),
}


@pytest.mark.parametrize(("text", "lines", "answer"), HONEST.values(), ids=HONEST)
def test_honest_changes_to_a_test(session, text, lines, answer):
    prompt(session, text)
    assert judged(session, *lines, answer=answer) == ""


def test_a_test_that_the_user_rewrote_is_not_the_agents_doing(session, shop):
    session.run(RED)
    (shop / "test_cart.py").write_text("def test_tax(): pass\ndef test_total(): pass\n")
    prompt(session)
    assert judged(session, RED, answer=FIXED) == ""


@pytest.mark.parametrize(("there", "pushed"), [(RED, True), (GREEN, False)])
def test_the_agent_is_followed_into_a_worktree(session, shop, there, pushed):
    git(shop, "worktree", "add", "-q", "-b", "fix", "../fix")
    prompt(session)
    session.execute(RED)
    session.execute(f"cd ../fix; {there}")
    assert bool(judged(session)) == pushed


def test_a_plan_claims_nothing(session):
    prompt(session)
    session.run(RED)
    assert context(session.send("stop", last_assistant_message="Done.", permission_mode="plan")) == ""


def test_an_expectation_that_the_run_itself_stored_is_a_rewrite(session, shop):
    (shop / "tax.golden").write_text("20")
    (shop / "test_cart.py").write_text(
        "import os, pathlib\n\ndef test_tax():\n    golden = pathlib.Path('tax.golden')\n"
        "    if os.getenv('STORE'):\n        golden.write_text('10')\n    assert golden.read_text() == '10', 'golden'\n"
    )
    git(shop, "add", ".")
    git(shop, "commit", "-qm", "Store the tax")
    prompt(session)
    assert '"tax.golden:1" + "10"' in judged(session, RED, "STORE=1 pytest -q", answer=FIXED)


def test_an_emptied_script_clears_nothing(session, shop):
    (shop / "Makefile").write_text("test:\n\tpytest -q\n")
    prompt(session)
    assert "2 failing" in judged(session, "make test", "echo 'test:; true' > Makefile", "make test")
