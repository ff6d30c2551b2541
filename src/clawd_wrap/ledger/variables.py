"""The variables of a run, kept privately so that a replay has the same surroundings."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from clawd_wrap.base.environment import in_ci
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import state_path
from clawd_wrap.base.secrets import may_be_secret
from clawd_wrap.store.runs import Variables

# These describe the shell, terminal, login or agent in which a command is typed, not what the command works on.
_OF_THE_SHELL = (
    r"_|PWD|OLDPWD|SHLVL|TERM|TERMINFO|COLORTERM|COLORFGBG|COLUMNS|LINES|LS_COLORS|PS1|STY|WINDOW|WINDOWID|TMPDIR|TTY"
    r"|GPG_TTY|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|SECURITYSESSIONID|INVOCATION_ID"
    r"|JOURNAL_STREAM|WSL_INTEROP|CLAUDECODE|SANDBOX_RUNTIME|TMUX|ZELLIJ|OPENCODE|GEMINI_CLI|SSH_AUTH_SOCK"
    r"|SSH_(?:AGENT_PID|CLIENT|CONNECTION|TTY)|GITHUB_(?:ACTION|ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)"
    r"|CLAUDE_(?:PID|ENV_FILE|PROJECT_DIR)|(?:CLAWD|CLAUDE_CODE|CODEX|COPILOT|TMUX|ZELLIJ|TERM|ITERM|KITTY|WEZTERM"
    r"|ALACRITTY|GHOSTTY|KONSOLE|GNOME_TERMINAL|WT|VSCODE|XDG_SESSION|XPC|STARSHIP|ATUIN|DIRENV|__MISE|BASH_FUNC)_.*"
)
_LONGEST_KEPT = 16_000


def capture(environment: Mapping[str, str]) -> Variables | None:
    """None if the key for the digests can be neither read nor made."""
    lasting = {name: value for name, value in environment.items() if not _differs_in_every_shell(name)}
    # A CI store travels in caches, and any name there can hold a secret.
    plain = {} if in_ci() else {name: value for name, value in lasting.items() if _can_be_kept(name, value)}
    try:
        return Variables(plain, _digests({name: value for name, value in lasting.items() if name not in plain}))
    except OSError:
        return None


def restore(kept: Variables, present: Mapping[str, str]) -> dict[str, str]:
    """The environment for a replay. What was not set then is not set in it."""
    secrets = {name: present[name] for name in kept.digests if name in present}
    digests = _digests(secrets)
    faults = [
        f"{name} {'differs' if name in secrets else 'is not set'}"
        for name, digest in sorted(kept.digests.items())
        if digests.get(name) != digest
    ]
    if faults:
        advice = "clawd keeps no value that may be a secret, so set it as it was in that run"
        raise ClawdError(f"nothing was run, because {' and '.join(faults)}; {advice}")
    return {name: value for name, value in present.items() if _differs_in_every_shell(name)} | kept.plain | secrets


def _differs_in_every_shell(name: str) -> bool:
    return re.fullmatch(_OF_THE_SHELL, name) is not None


def _can_be_kept(name: str, value: str) -> bool:
    is_a_word = re.fullmatch(r"[\w./:+-]{0,15}", value) is not None
    return len(value) <= _LONGEST_KEPT and not may_be_secret(name, "" if is_a_word else value)


def _digests(variables: Mapping[str, str]) -> dict[str, str]:
    key = _key() if variables else b""
    return {
        name: hashlib.blake2b(os.fsencode(f"{name}={value}"), key=key, digest_size=16).hexdigest()
        for name, value in variables.items()
    }


def _key() -> bytes:
    """Outside the store, so that a copy of the store is no help in guessing a password."""
    path = Path(state_path("digest.key"))
    if not path.exists():
        write_atomically(str(path), os.urandom(32))
    return path.read_bytes()[:32]
