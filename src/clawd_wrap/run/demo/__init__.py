"""`clawd demo`: a real fight against a small suite, in a throw-away store."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.pet.display import after_run
from clawd_wrap.render.look import Look
from clawd_wrap.run.again import run_wrapped
from clawd_wrap.settings import Settings
from clawd_wrap.store import reading, runs

_SUITE = Path(__file__).parent / "suite"
_COMMAND = ("-m", "unittest")

# Each round: what happens, and the edits to shop.py that make it happen.
_ROUNDS: tuple[tuple[str, dict[str, str]], ...] = (
    ("A small shop has three bugs. Its failing tests summon a boss.", {}),
    (
        "Two bugs are fixed, and a careless edit breaks something else.",
        {"sum(price for": "sum(price * count for", "amount > 5000": "amount >= 5000", "* 120": "* 102"},
    ),
    ("The rest is fixed.", {"* 102": "* 120", "{amount % 100}": "{amount % 100:02}"}),
)


def play(settings: Settings, look: Look, columns: int, say: Callable[[str], None], pause: float) -> None:
    settings = Settings(settings.values | {"name": "CLAWD", "pet": True}, [])
    with tempfile.TemporaryDirectory(prefix="clawd-demo-") as folder, _own_home(Path(folder, "home")):
        shop = shutil.copytree(_SUITE, Path(folder, "shop").resolve(), ignore=shutil.ignore_patterns("__pycache__"))
        for number, (story, edits) in enumerate(_ROUNDS, 1):
            say(look.paint(f"Round {number}. {story}", bold=True))
            time.sleep(pause / 2)
            _edit(shop / "shop.py", edits)
            say(look.paint(f"$ clawd run -- python {' '.join(_COMMAND)}", dim=True))
            say("\n".join(_fight(shop, number, settings, look, columns)) + "\n")
            time.sleep(pause)
    say("That pet lived in a temporary folder. For your own: clawd run -- pytest")


@contextmanager
def _own_home(home: Path) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.pop("CLAWD_DISABLE", None)
    os.environ.update(CLAWD_HOME=str(home), PYTHONDONTWRITEBYTECODE="1")
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _edit(path: Path, edits: dict[str, str]) -> None:
    text = path.read_text()
    for old, new in edits.items():
        text = text.replace(old, new)
    path.write_text(text)


def _fight(shop: Path, number: int, settings: Settings, look: Look, columns: int) -> list[str]:
    # The demo draws the rows itself, because off a terminal the wrapper adds nothing.
    run_wrapped([sys.executable, *_COMMAND], str(shop), "--quiet")
    with reading() as db:
        records = list(runs.latest(db, str(shop)))
    if len(records) != number:
        raise ClawdError("the demo's run was not recorded")
    return after_run(records[:1], settings, look, columns)
