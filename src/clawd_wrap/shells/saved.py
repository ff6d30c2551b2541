"""The saved copy of the shell code, which a start-up file loads without starting Python."""

import os

from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import state_path
from clawd_wrap.cmdline.vocabulary import plugins_stamp
from clawd_wrap.settings import settings_path
from clawd_wrap.shells.dialects import dialect_of
from clawd_wrap.shells.init import generate
from clawd_wrap.shells.templates import fill

SHELLS = ("bash", "zsh", "fish")


def saved_path(shell: str) -> str:
    return state_path("shell", f"init.{shell}")


def saved_code(shell: str) -> bytes:
    dialect = dialect_of(shell)
    sources = [launcher_argv()[-1], settings_path(), *(folder for folder, _ in plugins_stamp())]
    values = {"sources": dialect.words(sources), "saved": dialect.quote(saved_path(shell)), "shell": shell}
    home = dialect.export_unless_set("CLAWD_HOME", state_path()) + "\n" if os.environ.get("CLAWD_HOME") else ""
    return os.fsencode(home + fill(f"saved.{dialect.suffix}", dialect, **values) + generate(shell, saved_path(shell)))


def save(shell: str) -> None:
    write_atomically(saved_path(shell), saved_code(shell))
