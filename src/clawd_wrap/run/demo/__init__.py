"""`clawd demo`: real commands on a small suite, in a throw-away store."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from clawd_wrap.base.bundled import module_argv
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.render.look import Look
from clawd_wrap.run.demo.story import STEPS, Edit, copy_shop
from clawd_wrap.run.summary import summary_lines
from clawd_wrap.settings import Settings, editor, load_settings
from clawd_wrap.store import reading, runs

_TESTS = ("-m", "unittest")
_SETTINGS_KEPT = ("language", "ascii", "ambiguous_width")


def play(settings: Settings, look: Look, columns: int, say: Callable[[str], None], pause: float) -> None:
    with tempfile.TemporaryDirectory(prefix="clawd-demo-") as folder, _own_home(Path(folder, "home"), settings):
        shop = copy_shop(Path(folder))
        for number, step in enumerate(STEPS):
            say(look.paint(step.caption, bold=True))
            for edit in step.edits:
                edit.apply(shop)
                if number:  # the first bugs are for `why` to find
                    say(_change(edit, look))
            time.sleep(pause / 2)
            if step.command == "run":
                say(look.paint(f"$ clawd run -- python {' '.join(_TESTS)}", dim=True))
                say("\n".join(_fight(shop, look, columns)))
            else:
                say(look.paint(f"$ clawd {step.command}", dim=True))
                subprocess.run([*module_argv(), step.command], cwd=shop, check=False)
            say("")
            time.sleep(pause)
    say("That pet lived in a temporary folder.\nFor your own: clawd run -- pytest")


@contextmanager
def _own_home(home: Path, settings: Settings) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.pop("CLAWD_DISABLE", None)
    os.environ.update(CLAWD_HOME=str(home), PYTHONDONTWRITEBYTECODE="1")
    try:
        for key in _SETTINGS_KEPT:
            editor.set_value(key, settings.values[key])
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _change(edit: Edit, look: Look) -> str:
    return look.paint(f"  {edit.file}: ", dim=True) + f"{edit.old} {look.pick('→', '->')} {edit.new}"


def _fight(shop: Path, look: Look, columns: int) -> list[str]:
    """The end of the runner's output, then the rows, which the wrapper adds only on a terminal."""
    began = time.time()
    command = [*module_argv(), "run", "--quiet", "--", sys.executable, *_TESTS]
    *skipped, summary = subprocess.run(command, cwd=shop, capture_output=True, text=True).stderr.splitlines() or [""]
    with reading() as db:
        records = [run for run in runs.latest(db, str(shop), 1) if run.finished_at >= began]
    if not records:
        raise ClawdError(f"the demo's run was not recorded: {summary}")
    output = look.paint(f"({len(skipped)} lines) ", dim=True) + summary
    return [output, *summary_lines(records, load_settings(), look, columns, shutil.get_terminal_size().lines)]
