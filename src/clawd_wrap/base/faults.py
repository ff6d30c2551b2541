"""A fault of ours costs a log entry and at most one line, never the user's run."""

import os
import time

from clawd_wrap import __version__
from clawd_wrap.base import cache
from clawd_wrap.base.ci_commands import disarmed
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import state_path
from clawd_wrap.base.ownership import keep_owner, make_folder
from clawd_wrap.base.secrets import mask
from clawd_wrap.base.text import shorten

_LOG_LIMIT = 1 << 20
_warned = False
_held: list[str] | None = None


def log_path() -> str:
    return state_path("clawd.log")


def log(message: str, error: BaseException | None = None) -> None:
    """Append to the log. Never raises."""
    entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')} clawd {__version__} ({_versions()}): {shorten(message, 2000)}\n"
    if error is not None:
        import traceback

        entry += "".join(traceback.format_exception(error))
    try:
        _append(log_path(), mask(entry).encode(errors="backslashreplace"))
    except OSError:
        return


def _versions() -> str:
    try:
        import platform
        import shutil

        git = shutil.which("git")
        git_version = cache.remember("git-version", (git, cache.file_stamp(git)), _git_version) if git else "no git"
        system = f"{platform.system()} {platform.release()} {platform.machine()}"
        return f"Python {platform.python_version()}, {git_version}, {system}"
    except (ImportError, OSError):  # such as having no descriptor left
        return "versions unknown"


def _git_version() -> str:
    import subprocess

    try:
        said = subprocess.check_output(
            ["git", "--version"], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=2
        )
    except (OSError, subprocess.SubprocessError):
        return "git does not start"
    return shorten(said.decode(errors="replace").strip().replace(" version", ""), 60)


def _append(path: str, entry: bytes) -> None:
    make_folder(os.path.dirname(path))
    if os.path.exists(path) and os.path.getsize(path) > _LOG_LIMIT:
        os.replace(path, path + ".1")
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as file:
        file.write(entry)
        keep_owner(file.fileno(), os.path.dirname(path))


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, ClawdError) else f"{type(error).__name__}: {error}"


def warn(message: str, error: BaseException | None = None) -> None:
    """Log a fault, and say it on stderr if it is this process's first. Never raises."""
    global _warned
    log(message, error)
    if _warned:
        return
    _warned = True
    if _held is None:
        _say(message)
    else:
        _held.append(message)


def hold_warnings() -> None:
    """Keep the warning back, so that it cannot land in the middle of a child's output."""
    global _held
    _held = []


def release_warnings() -> None:
    global _held
    held, _held = _held or [], None
    for message in held:
        _say(message)


def _say(message: str) -> None:
    try:
        os.write(2, disarmed(f"clawd: {shorten(message, 400)}\n").encode(errors="replace"))
    except OSError:
        return


def log_tail(count: int) -> list[str]:
    if not count or not os.path.exists(log_path()):
        return []
    with open(log_path(), encoding="utf-8", errors="replace") as file:
        return [shorten(line.rstrip("\n"), 2000) for line in file.readlines()[-count:]]
