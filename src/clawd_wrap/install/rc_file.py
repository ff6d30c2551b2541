"""Plans the one marked line in a shell's start-up file."""

import os
import sys
from pathlib import Path

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.install import changes
from clawd_wrap.install.changes import Change, Plan, Receipt
from clawd_wrap.shells import saved
from clawd_wrap.shells.dialects import dialect_of

_MARK = b"  # added by clawd install"


def login_shell() -> str:
    name = os.path.basename(os.environ.get("SHELL", ""))
    if name not in saved.SHELLS:
        raise ClawdError(f"SHELL is {name or 'not set'}; name one of bash, zsh and fish, as in --shell zsh")
    return name


def paths_of(shell: str) -> list[Path]:
    """The files that may hold the line. It is added to the first."""
    home = Path.home()
    if shell == "zsh":
        return list(dict.fromkeys([Path(os.environ.get("ZDOTDIR") or home, ".zshrc"), home / ".zshrc"]))
    if shell == "fish":
        return [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "fish", "config.fish")]
    rc, profile = home / ".bashrc", home / ".bash_profile"
    # The terminals of macOS start login shells.
    return [profile, rc] if sys.platform == "darwin" and profile.exists() else [rc, profile]


def line_for(shell: str) -> bytes:
    if "\n" in (path := saved.saved_path(shell)):
        raise ClawdError(f"{path} has a line break in it; set CLAWD_HOME to another folder")
    return os.fsencode(dialect_of(shell).source_if_there(path)) + _MARK


def our_lines(data: bytes | None) -> list[bytes]:
    return [line.strip() for line in (data or b"").split(b"\n") if _is_ours(line)]


def plan_install(shell: str) -> Plan:
    path, line, copy = paths_of(shell)[0], line_for(shell), Path(saved.saved_path(shell))
    before = changes.read(path)
    if b"\0" in (before or b""):
        raise ClawdError(f"{path} is UTF-16 or binary, which {shell} cannot read; save it as UTF-8")
    earlier = changes.load_receipt(path) if our_lines(before) else None
    original = _without_ours(before, earlier)
    after = before if before and our_lines(before) == [line] else _appended(original or b"", line)
    steps = [
        Change(copy, changes.read(copy), saved.saved_code(shell), ["+ the functions"], generated=True),
        Change(path, before, after, [f"+ {os.fsdecode(line)}"], changes.receipt_for(path, original, after, earlier)),
    ]
    return Plan(steps, [])


def plan_uninstall(shell: str) -> list[Change]:
    steps = []
    for path in {os.path.realpath(path): path for path in paths_of(shell) if path.is_file()}.values():
        before, receipt = changes.read(path), changes.load_receipt(path)
        summary = [f"- {os.fsdecode(line)}" for line in our_lines(before)]
        steps.append(Change(path, before, _without_ours(before, receipt), summary, receipt, removes=True))
    copy = Path(saved.saved_path(shell))
    return [*steps, Change(copy, changes.read(copy), None, ["- the functions"], generated=True)]


def _appended(data: bytes, line: bytes) -> bytes:
    if data and not data.endswith(b"\n"):
        data += b"\n"
    return data + (b"\n" if data.endswith(b"\\\n") else b"") + line + b"\n"


def _without_ours(data: bytes | None, receipt: Receipt | None) -> bytes | None:
    if data is None or not our_lines(data):
        return data
    if receipt and receipt.installed == changes.digest(data):
        return receipt.original
    return b"".join(line for line in data.splitlines(keepends=True) if not _is_ours(line))


def _is_ours(line: bytes) -> bool:
    return line.rstrip().endswith(_MARK) and not line.lstrip().startswith(b"#")
