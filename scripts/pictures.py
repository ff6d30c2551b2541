"""`python -m scripts.pictures` takes the docs' pictures from the real program, on a real pty."""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pyte

from clawd_wrap.game.pet import DAY, lay
from clawd_wrap.run.demo.story import OFF_BY_ONE, STEPS, TYPO, Edit, copy_shop
from clawd_wrap.store import pets, writing
from scripts.references import DOCS
from scripts.screenshot import to_animated_svg, to_svg
from tests.support.git import commit_all
from tests.support.programs import CLAWD, PATH
from tests.support.terminal import PROMPT, Terminal

PICTURES = DOCS / "pictures"
_FRAME_SECONDS = 4.0
_DIM = re.compile(rb"\x1b\[(1;)?2(?=m|;3|;4)")


def screen_of(terminal: Terminal, output: bytes) -> pyte.Screen:
    screen = pyte.Screen(terminal.screen.columns, terminal.screen.lines)
    # pyte has no dim text, so italics stand for it.
    pyte.ByteStream(screen).feed(_DIM.sub(b"\x1b[3", output).replace(PROMPT.encode(), b"\x1b[3m$\x1b[0m"))
    return screen


def save(terminal: Terminal, name: str, title: str) -> None:
    (PICTURES / f"{name}.svg").write_text(to_svg(screen_of(terminal, terminal.output), title), encoding="utf-8")


def fight() -> None:
    """The demo's story, typed into a shell."""
    frames = []
    with Terminal.shell(columns=92, rows=20) as terminal:
        for step in STEPS:
            for edit in step.edits:
                edit.apply(Path.cwd())
            start = terminal.output.rindex(PROMPT.encode())
            for line in (f"# {step.caption}", f"clawd {'run -- pytest -q' if step.command == 'run' else step.command}"):
                terminal.type(f"{line}\n")
                terminal.expect(PROMPT)
            frames.append((screen_of(terminal, terminal.output[start:]), _FRAME_SECONDS))
    title = "A boss appears, clawd why finds a typo, a weakened test wins nothing, and a fix is a K.O."
    (PICTURES / "fight.svg").write_text(to_animated_svg(frames, title), encoding="utf-8")


def watch() -> None:
    for edits in ([TYPO, OFF_BY_ONE, Edit("shop.py", "else 490", "else 409")], [Edit("shop.py", "409", "490")]):
        for edit in edits:
            edit.apply(Path.cwd())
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
    os.environ.update(LANG="C.UTF-8", PYTEST_ADDOPTS="--tb=short --no-header -p no:cacheprovider")
    os.chdir(copy_shop(folder))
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
