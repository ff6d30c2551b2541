"""The shell code that sends test commands through the wrapper. Cheap to import: hooks ask for it."""

import os

from clawd_wrap.base import cache
from clawd_wrap.base.bundled import bundled, launcher_argv
from clawd_wrap.cmdline.vocabulary import plugins_stamp
from clawd_wrap.registry.entries import switched_off
from clawd_wrap.settings import load_settings

_FOR_SCRIPTS = "script.bash"
_SHARED = ("functions.sh", "background.sh", "aside.sh")
_TEMPLATES = {
    "claude": (*_SHARED, "claude.sh"),
    "bash": (*_SHARED, "prompt.sh", "lookups.bash", "init.bash", _FOR_SCRIPTS),
    "zsh": (*_SHARED, "prompt.sh", "init.zsh"),
    "fish": ("init.fish",),
}


def functions_for_claude() -> str:
    """The functions alone, for CLAUDE_ENV_FILE: valid in bash and in zsh."""
    return init_code("claude")


def init_code(shell: str) -> str:
    """The code for the start-up file of bash, zsh or fish."""
    skipped = load_settings().values["shell.skip"]
    templates = [cache.file_stamp(bundled(f"shell/{name}")) for name in _TEMPLATES[shell]]
    stamp = (launcher_argv(), os.path.expanduser("~"), plugins_stamp(), switched_off(), templates, skipped)
    return cache.remember(f"shell-{shell}", stamp, lambda: generate(shell))


def generate(shell: str, saved: str | None = None) -> str:
    from clawd_wrap.shells.dialects import dialect_of
    from clawd_wrap.shells.templates import fill, tables

    dialect = dialect_of(shell)
    values = tables(dialect, load_settings().values["shell.skip"], saved)
    # ssh and editors run start-up files without a prompt too, and must not get a trap from the saved copy.
    names = [name for name in _TEMPLATES[shell] if not (saved and name == _FOR_SCRIPTS)]
    return "".join(fill(name, dialect, **values) for name in names)
