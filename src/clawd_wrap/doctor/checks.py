"""Checks each link between a test command and the pet."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from clawd_wrap import __version__
from clawd_wrap.agents.install.installer import OTHER_AGENTS
from clawd_wrap.base import faults
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.environment import is_disabled
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.base.folders import state_path
from clawd_wrap.base.text import plural, shorten
from clawd_wrap.cmdline.declarations import declared
from clawd_wrap.doctor import trial
from clawd_wrap.doctor.agents import check_agent
from clawd_wrap.doctor.claude import check_client
from clawd_wrap.doctor.finding import Finding
from clawd_wrap.game.pet import lay
from clawd_wrap.install import changes, rc_file
from clawd_wrap.registry import plugins
from clawd_wrap.render.creature import creature_for
from clawd_wrap.settings import load_settings, settings_path
from clawd_wrap.shells.dialects import dialect_of
from clawd_wrap.shells.saved import SHELLS, saved_path
from clawd_wrap.store.connection import check as check_store
from clawd_wrap.store.connection import damaged_copies, store_path


def examine() -> Iterator[Finding]:
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "clawd": _program,
        "settings": _settings,
        "runners": _runners,
        "store": _store,
        "claude": check_client,
        **{name: partial(check_agent, name) for name in OTHER_AGENTS},
        "trial": trial.rehearse,
        "shell": _shells,
        "log": _log,
    }
    for link, check in checks.items():
        try:
            yield from check()
        except (ClawdError, OSError) as error:
            yield Finding(link, "fail", str(error), "Mend that, then run `clawd doctor` again.")


def _program() -> Iterator[Finding]:
    if is_disabled():
        yield Finding("clawd", "fail", "CLAWD_DISABLE is set, so nothing is recorded", "Unset it.")
    elif path := shutil.which("clawd"):
        yield Finding("clawd", "ok", f"version {__version__}, on PATH as {path}")
    else:
        mend = "Add its folder to PATH: the Claude Code plugin and the rewrite route call it by name."
        yield Finding("clawd", "note", f"version {__version__}, not on PATH", mend)


def _settings() -> Iterator[Finding]:
    settings = load_settings()
    problems = [*settings.problems, *filter(None, [creature_for(lay(0, 0), settings).problem])]
    yield from (Finding("settings", "fail", problem, f"Edit {settings_path()}.") for problem in problems)
    if not problems:
        yield Finding("settings", "ok", settings_path() if os.path.exists(settings_path()) else "the defaults")


def _runners() -> Iterator[Finding]:
    bosses = {command.boss for command in declared().commands}
    yield Finding("runners", "ok", f"{len(bosses)} known")
    for name, reason in plugins.installed().broken.items():
        yield Finding("runners", "fail", f"plugin {name} is skipped: {reason}", "Upgrade or uninstall that plugin.")


def _store() -> Iterator[Finding]:
    folder = Path(state_path())
    if not os.access(next(path for path in (folder, *folder.parents) if path.exists()), os.W_OK):
        yield Finding("store", "fail", f"{folder} is read-only", "Make it writable, or set CLAWD_HOME.")
    elif os.path.exists(store_path()) and (loss := check_store()):
        yield Finding("store", "fail", loss, "It works again now. Check the disk that holds it.")
    else:
        yield Finding("store", "ok", str(folder))
        for path in damaged_copies():
            yield Finding(
                "store", "note", f"a damaged store was set aside as {path}", "Delete it if nothing is missed."
            )


def _shells() -> Iterator[Finding]:
    found = [(shell, path) for shell in SHELLS for path in rc_file.paths_of(shell) if path.is_file()]
    wired = [(shell, path, lines) for shell, path in found if (lines := rc_file.our_lines(changes.read(path)))]
    for shell, path, lines in wired:
        if lines == [rc_file.line_for(shell)] and os.path.exists(saved_path(shell)) and _starts_this_clawd(shell):
            yield Finding("shell", "ok", f"{path} loads the functions")
        else:
            detail = f"{path} loads functions that are gone or belong to another clawd"
            yield Finding("shell", "fail", detail, f"Run `clawd install --shell {shell}`.")
    if not wired:
        mend = "Run `clawd install --shell` to wrap the tests that you type."
        yield Finding("shell", "note", "no start-up file has clawd's line", mend)


def _starts_this_clawd(shell: str) -> bool:
    return os.fsencode(dialect_of(shell).words(launcher_argv())) in Path(saved_path(shell)).read_bytes()


def _log() -> Iterator[Finding]:
    entries = [line for line in decode(changes.read(Path(faults.log_path())) or b"").splitlines() if line[:4].isdigit()]
    if entries:
        detail = f"{plural(len(entries), 'fault')}; the latest: {shorten(entries[-1], 160)}"
        yield Finding("log", "note", detail, f"The details are in {faults.log_path()}.")
