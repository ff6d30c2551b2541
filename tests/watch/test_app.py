import os
import shlex
import signal
import sys
import time
from pathlib import Path

import pytest

from clawd_wrap.base.folders import config_path
from clawd_wrap.pet.scene import set_hidden
from clawd_wrap.settings import editor, load_settings
from clawd_wrap.store import writing
from tests.support.fights import enter, enter_now, outcome
from tests.support.programs import CLAWD
from tests.support.terminal import CTRL_Z, PROMPT, Terminal
from tests.watch.views import failure, piloted, watching

NAME_ERROR = "NameError: name 'rund' is not defined"
TAX = [failure(name, NAME_ERROR) for name in ("test_tax[0]", "test_tax[1]", "test_invoice")]
LABEL = failure("test_label", "KeyError: 'cents'", line=6)
SHOP = "def tax(amount):\n    return rund(amount)\n\n\ndef label(parts):\n    return parts['cents']\n"


@pytest.fixture
def shop(project):
    (project / "shop.py").write_text(SHOP)
    enter_now(project, outcome(LABEL, *TAX))
    return project


@piloted
async def test_failures_are_listed_by_cause_and_chosen_with_keys_or_mouse(shop):
    async with watching() as view:
        await view.shows("4 failing, 2 causes", "test_tax[0] and 2 more", "❯ 2     return rund(amount)", "PYTEST 4/4")
        rows = view.text("failures").split("\n")
        assert "NameError" in rows[1] and "×3" in rows[1] and "test_tax" in rows[2] and "KeyError" in rows[4]
        await view.press("down", "j")
        await view.shows("│ test_invoice ", part="details")
        await view.click_on("test_label", "failures")
        await view.click_on("Source", "details")
        await view.shows("│ shop.py:6  ", "❯ 6     return parts['cents']", part="details")
        await view.click_on("keys", "keys")
        await view.shows("find the change that broke it")


@piloted
async def test_it_follows_runs_and_keeps_the_choice(shop):
    async with watching() as view:
        await view.press("j", "j", "j")
        (shop / "shop.py").write_text(SHOP.replace("rund", "round"))
        enter_now(shop, outcome(failure("test_new", "OSError: full", line=1), LABEL, passed=8))
        await view.shows("2 failing", "3 fixed", "▌   test_label")
        (shop / "shop.py").write_text("")
        enter_now(shop, outcome(passed=20))
        await view.shows("No test is known to fail", "K.O.! PYTEST is beaten")
        await view.press("enter")
        await view.shows("PYTEST appears with 4 HP", "peak 4 HP, 3 rounds", part="details")


@piloted
async def test_the_source_is_the_code_that_failed(shop):
    async with watching(120, 30) as view:
        await view.shows("❯ 2     return rund(amount)", part="source")
        (shop / "shop.py").write_text("import math\n" + SHOP)
        await view.shows("as it failed; edited since", "❯ 2     return rund(amount)", part="source")


@piloted
async def test_a_narrow_pane_opens_a_page_over_the_list_and_any_size_will_do(shop):
    async with watching(36, 24) as view:
        await view.shows("PYTEST 4/4", "test_label", "enter open")
        await view.press("enter")
        await view.shows("rund(amount)", "esc back")
        for size in ((3, 2), (12, 7), (36, 12)):
            await view.resize(*size)
        await view.press("escape")
        await view.shows("test_invoice", part="failures")


@piloted
async def test_a_long_list_scrolls_with_the_choice(project):
    enter_now(project, outcome(*(failure(f"test_{number}", NAME_ERROR) for number in range(3000))))
    async with watching() as view:
        await view.press(*"j" * 10)
        await view.shows("▌   test_9 ", "2,990 more", part="failures")


@piloted
async def test_names_messages_and_code_stay_text(project):
    hostile = "[b]x[/b][@click=app.quit]\x1b[31m\x1b]52;c;eA==\x07\u202e"
    (project / "shop.py").write_text(f"\n# {hostile}\n")
    enter_now(project, outcome(failure(f"t {hostile}", f"m {hostile}")), command=f"c {hostile}")
    spelt = r"[b]x[/b][@click=app.quit]\x1b[31m\x1b]52;c;eA==\x07\u202e"
    async with watching(200, 40) as view:
        await view.shows(f"t {spelt}", f"m {spelt}", f"# {spelt}")
        assert view.text().replace("\n", "").isprintable()
        await view.press("right")
        await view.shows(f"c {spelt}")


@piloted
async def test_without_colour_and_in_ascii(shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    editor.set_value("ascii", True)
    async with watching() as view:
        await view.shows("> x NameError", "[Report]", "> 2     return rund")
        styles = [segment.style for strip in view.strips() for segment in strip if segment.style]
        assert all(colour is None or colour.is_default for each in styles for colour in (each.color, each.bgcolor))
        for key in ("right", "right", "question_mark", "c"):
            assert view.text().isascii()
            await view.press(key)
        assert view.text().isascii()


@pytest.mark.parametrize("how", ["setting", "hide"])
@piloted
async def test_without_the_pet_only_the_work_is_left(shop, how):
    if how == "setting":
        editor.set_value("pet", False)
    else:
        with writing() as db:
            set_hidden(db, True)
    async with watching() as view:
        await view.shows("PYTEST Fails 4/4", "PYTEST: 4 failing", NAME_ERROR)
        assert not view.text("stage") and "CLAWD" not in view.text() and "p pet" not in view.text()


@piloted
async def test_petting_and_the_character_picker(project):
    path = Path(config_path("characters", "torn.json"))
    path.parent.mkdir(parents=True)
    path.write_text("{")
    async with watching() as view:
        await view.press("p")
        await view.until(lambda: view.app.follower.state.scene.pet.reaction == "petted")
        await view.press("c", "up", "enter")
        await view.shows("▌ torn", "JSON")
        assert load_settings().text("character") == ""
        await view.press("j", "j", "down", "enter")
        await view.shows("Waiting for a run")
        assert load_settings().text("character") == "cactus"


def test_it_lends_the_terminal_to_the_editor_and_the_shell(shop, monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", "import sys; input(f'{sys.argv[1:]}?')"]))
    with Terminal.shell() as terminal:
        terminal.type("clawd watch\n")
        terminal.expect("test_label")
        terminal.type("e")
        terminal.expect(f"['+2', '{shop / 'shop.py'}']?")
        terminal.type("\n")
        terminal.expect("test_label")
        terminal.type(CTRL_Z)
        terminal.expect(PROMPT)
        terminal.type("fg; echo status $?\n")
        terminal.expect("characters")  # a row that only a whole redraw paints
        terminal.type("q")
        terminal.expect("status 0")


def test_a_signal_gives_the_terminal_back_though_only_stdout_is_one(project):
    enter(project, outcome("test_tax"), at=time.time())
    with open(os.devnull, "r+") as nothing, Terminal([CLAWD, "watch"], stdin=nothing, stderr=nothing) as terminal:
        terminal.expect("test_tax")
        terminal.process.send_signal(signal.SIGTERM)
        assert (terminal.wait(), terminal.modes) == (143, terminal.first_modes)
        assert b"\x1b[?1049l\x1b[?25h" in terminal.output
