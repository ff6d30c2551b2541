"""`python -m scripts.pictures` takes the docs' pictures from the real program, on a real pty."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pyte

from clawd_wrap.base.bundled import bundled
from clawd_wrap.game.pet import DAY, lay
from clawd_wrap.store import pets, writing
from scripts.references import DOCS
from scripts.screenshot import to_svg
from tests.support.git import commit_all
from tests.support.programs import CLAWD, PATH
from tests.support.terminal import PROMPT, Terminal

PICTURES = DOCS / "pictures"
_DIM = re.compile(rb"\x1b\[(1;)?2(?=m|;3|;4)")


def save(terminal: Terminal, name: str, title: str) -> None:
    screen = pyte.Screen(terminal.screen.columns, terminal.screen.lines)
    # pyte has no dim text, so italics stand for it.
    pyte.ByteStream(screen).feed(_DIM.sub(b"\x1b[3", terminal.output).replace(PROMPT.encode(), b"\x1b[3m$\x1b[0m"))
    (PICTURES / f"{name}.svg").write_text(to_svg(screen, title), encoding="utf-8")


def edit(*changes: tuple[str, str]) -> None:
    for old, new in changes:
        Path("shop.py").write_text(Path("shop.py").read_text().replace(old, new))


def type_in(terminal: Terminal, command: str) -> None:
    terminal.type(f"{command}\n")
    terminal.expect(PROMPT)


def fight() -> None:
    with Terminal.shell(columns=88, rows=30) as terminal:
        type_in(terminal, "clawd run -- pytest -q")
        edit(("sum(price for", "sum(price * count for"), ("> 5000", ">= 5000"), ("* 120", "* 102"))
        type_in(terminal, "clawd run -- pytest -q")
        edit(("* 102", "* 120"), ("{amount % 100}", "{amount % 100:02}"))
        type_in(terminal, "clawd run -- pytest -q")
        save(terminal, "fight", "Three runs of pytest: a boss appears, is hurt and is knocked out")


def watch() -> None:
    for changes in ([("return sum(", "return summ("), ("* 120", "* 102")], [("> 5000", ">= 5000")]):
        edit(*changes)
        subprocess.run([CLAWD, "run", "--", "pytest", "-q", "--tb=short"], capture_output=True)
    with Terminal([CLAWD, "watch"], columns=124, rows=29) as terminal:
        # The source is there, and the boss has got over the last hit.
        terminal.wait_until(lambda: "❯" in "".join(terminal.lines) and "ಠ" in terminal.lines[1])
        save(terminal, "watch", "clawd watch during a fight")


def gallery() -> None:
    with Terminal([CLAWD, "gallery"], columns=110, rows=200) as terminal:
        terminal.wait()
        terminal.output = terminal.output.partition(b"Moods")[0]
        save(terminal, "gallery", "The sixteen species")


def stage_shop(folder: Path) -> None:
    """The demo's shop, and a pet that has been around for a while."""
    os.environ.update(CLAWD_HOME=str(folder / "home"), PATH=PATH, PYTHONDONTWRITEBYTECODE="1", TERM="xterm-256color")
    os.environ.update(LANG="C.UTF-8", PYTEST_ADDOPTS="--tb=no -rf --no-header -p no:cacheprovider")
    os.chdir(shutil.copytree(bundled("src/clawd_wrap/run/demo/suite"), folder / "shop"))
    commit_all(Path.cwd())
    now = time.time()
    pet = lay(41, now)._replace(xp=2030, commits=12, kos=3, hatched_at=now - 3 * DAY, form="teen")
    with writing() as db:
        pets.save(db, pet)
        pets.save_focus_map(db, {pets.EVERYWHERE: pet.seed})


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        stage_shop(Path(scratch))
        fight()
        gallery()
        subprocess.run([CLAWD, "card", "-o", PICTURES / "card.svg"], check=True)
        stage_shop(Path(scratch, "watched"))
        watch()
