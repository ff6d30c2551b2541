"""What a terminal gets after a run: real records, drawn on a real pty."""

import os
import time

import pytest

from clawd_wrap.run import summary
from clawd_wrap.sdk.cause import Cause, Frame
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.settings import editor, load_settings
from tests.support.display import plain
from tests.support.fights import PYTEST, enter, enter_now, outcome, write_shop, write_tests
from tests.support.git import commit_all
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal


@pytest.fixture
def shown(project, monkeypatch):
    def after(record, size=(80, 24)):
        ours, theirs = os.openpty()
        with monkeypatch.context() as patch:
            patch.setattr(os, "get_terminal_size", lambda _: os.terminal_size(size))
            patch.setattr(summary, "STDOUT", theirs)
            patch.setattr(summary, "STDERR", theirs)
            summary.print_summary([record], load_settings(), fresh_line=True, exit_code=1)
        os.write(theirs, b"\0")
        data = b""
        while not data.endswith(b"\0"):
            data += os.read(ours, 65536)
        os.close(ours)
        os.close(theirs)
        return plain(data[:-1].decode()).splitlines()

    return after


def fight(project, *failing, **fields):
    return enter(project, outcome(*failing, **{"passed": 6 - len(failing)} | fields), time.time())


def test_a_fight_from_a_real_run_to_its_card(project, clawd, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    assert "no boss has been knocked out" in clawd("card", "--fight").stderr
    screens = []
    for value in ("1 / 0", True):
        (project / "shop.py").write_text(f"def tax():\n    return {value}\n")
        (project / "test_shop.py").write_text("import shop\ndef test_tax():\n    assert shop.tax()\n")
        commit_all(project)
        with Terminal([CLAWD, "run", "--", *PYTEST]) as terminal:
            terminal.wait()
        screens.append("\n".join(terminal.lines).rpartition("=====")[2])
    assert all(words in screens[0] for words in ("A BOSS APPEARS", "ZeroDivisionError: division by zero", "shop.py:2"))
    assert all(words in screens[1] for words in ("2 rounds", "+60 XP in all", "HP 1 › 0", "1 commit: +20 XP"))
    assert clawd("card", "--fight").stdout == "Wrote clawd-fight.svg\n"
    assert 'aria-label="+60"' in (project / "clawd-fight.svg").read_text(encoding="utf-8")
    assert clawd("card", "--fight", "--png", "-o", "-", text=False).stdout.startswith(b"\x89PNG")


def test_only_the_first_coming_and_going_is_drawn_and_no_row_is_empty(project, shown):
    runs = (["a", "b"], ["a"], [], [], ["a"], [], ["c"])
    heights = [len(shown(fight(project, *failing))) for failing in runs]
    assert [height if height <= 3 else "scene" for height in heights] == ["scene", 3, "scene", 2, 3, 2, "scene"]
    assert max(heights) <= 12


def test_a_victory_counts_only_its_own_fight(project, shown):
    for failing in (["old"], [], ["a", "b", "c"], ["a"]):
        fight(project, *failing)
        fight(project, "other", boss="GO")
    screen = "\n".join(shown(fight(project)))
    assert "HP 3 › 1 › 0" in screen and "+90 XP in all" in screen


def test_the_largest_cause_is_named(project, shown):
    causes = [("KeyError: 'x'", 1), *[("ValueError: bad", 7)] * 2]
    failures = [Failure(f"t{n}", cause=Cause(text, (Frame("shop.py", line),))) for n, (text, line) in enumerate(causes)]
    scene = "\n".join(shown(fight(project, *failures), (100, 24))[:9])
    assert "ValueError: bad" in scene and "shop.py:7 · 2 of 3 tests" in scene and "KeyError" not in scene


def test_what_does_not_load_has_its_own_look(project, shown):
    part = Failure("test_a.py", cause=Cause("SyntaxError: invalid syntax"))
    assert "stuck in its crate" in "".join(shown(fight(project, verdict="crashed", exit=2, passed=0, unloaded=(part,))))


def test_a_flaky_boss_has_its_own_look(project, shown):
    commit_all(project)
    for failing in (["a"], []):
        enter_now(project, outcome(*failing, passed=6 - len(failing)))
    assert "A FLAKY BOSS" in "".join(shown(enter_now(project, outcome("a"))))


def test_a_rewritten_test_leaves_a_stand_in(project, shown):
    write_shop(project / "test_a.py", test_tax=False)
    commit_all(project)
    enter_now(project, outcome("test_a.py::test_tax"))
    write_tests(project / "test_a.py", test_tax=True)
    screen = "".join(shown(enter_now(project, outcome(passed=6))))
    assert "cardboard stand-in" in screen and "test_tax: " in screen and "K.O.!" not in screen


@pytest.mark.parametrize("reason", ["CLAUDECODE", "pet", "low", "narrow", "interrupted"])
def test_when_there_is_no_scene(project, shown, monkeypatch, reason):
    if reason.isupper():
        monkeypatch.setenv(reason, "1")
    editor.set_value("pet", reason != "pet")
    record = fight(project, "a")._replace(interrupted=reason == "interrupted")
    screen = "".join(shown(record, {"low": (80, 10), "narrow": (25, 24)}.get(reason, (80, 24))))
    assert "PYTEST" in screen and "▄" not in screen


def test_the_news_breaks_between_its_parts_and_its_command_can_be_pasted(project, shown):
    record = fight(project, "a", "b")
    command = "pytest tests/test_cart.py::test_total tests/test_cart.py::test_count"
    record = record._replace(result=record.result._replace(finish_with=command, finishes=2))
    assert shown(record, (60, 10))[2:] == [
        "PYTEST appears with 2 HP · a, b · the egg hatched!",
        "to clear 2 tests, run:",
        "  pytest tests/test_cart.py::test_total \\",
        "  tests/test_cart.py::test_count",
    ]
