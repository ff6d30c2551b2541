"""The shell code of the installed hooks, and how it is recognised."""

import os
import shlex

from clawd_wrap.base.bundled import bundled
from clawd_wrap.base.folders import state_path

AFTER_TOOL_SCRIPT = "plugins/claude-code/hooks/after-tool.sh"
"""It serves every client, and lies in the plugin because a plugin can use only its own files."""

_IN_SH = "exec /bin/sh -c "
_HARMLESS = 'trap "exit 0" EXIT; exec 2>/dev/null; export CLAWD_CLIENT=$PPID; '
# Not "$CLAWD_HOME", which Gemini CLI would replace as it reads its settings.
_UNLESS_SET = "[ ${CLAWD_HOME:+set} ] || export CLAWD_HOME="


def hook_command(launcher: list[str], *arguments: str) -> str:
    """Shell code that runs `clawd hook`."""
    return f"{_guard(launcher)}exec {shlex.join([*launcher, 'hook', *arguments])}"


def after_tool_command(launcher: list[str], *arguments: str) -> str:
    """The same behind the script that spares an ordinary call Python. It is sourced, which saves a process."""
    return f'{_guard(launcher)}{_sourcing_the_script([*launcher, "hook", *arguments])}exec "$@"'


def harmless_command(launcher: list[str], agent: str, *, after_tool: bool) -> str:
    """For the clients other than Claude Code. Whatever is broken, it ends with status 0 and no error.

    Gemini CLI would put an error in place of the tool's output. Codex starts a hook in the user's shell, such as fish.
    """
    words = [*launcher, "hook", "--agent", agent]
    home = f"{_UNLESS_SET}{shlex.quote(state_path())}; " if os.environ.get("CLAWD_HOME") else ""
    call = f'{_sourcing_the_script(words)}"$@"' if after_tool else shlex.join(words)
    return _IN_SH + shlex.quote(f"{_guard(launcher)}{_HARMLESS}{home}{call}")


def launcher_of(hook: object) -> list[str] | None:
    """The Python and the script of a hook of ours; None for any other. Every version's begin with the guard."""
    code, words = _code_of(hook)
    launcher = words[2:3] + words[7:8]
    return launcher if len(launcher) == 2 and code.startswith(_guard(launcher)) else None


def home_of(hook: object) -> str | None:
    homes = (word for word in _code_of(hook)[1] if word.startswith("CLAWD_HOME="))
    return next((word.removeprefix("CLAWD_HOME=").removesuffix(";") for word in homes), None)


def _code_of(hook: object) -> tuple[str, list[str]]:
    """Also its words."""
    command = hook.get("command") if isinstance(hook, dict) else None
    if not isinstance(command, str) or "clawd_wrap/launcher.py" not in command:
        return "", []
    try:
        code = shlex.split(command)[3] if command.startswith(_IN_SH) else command
        return code, shlex.split(code)
    except ValueError:
        return "", []


def _guard(launcher: list[str]) -> str:
    """Silent once clawd is gone. Python exits 2 on a missing script, and that status blocks a tool call."""
    return f"[ -x {shlex.quote(launcher[0])} ] && [ -f {shlex.quote(launcher[-1])} ] || exit 0; "


def _sourcing_the_script(words: list[str]) -> str:
    script = shlex.quote(bundled(AFTER_TOOL_SCRIPT))
    return f"set -- {shlex.join(words)}; [ -r {script} ] && . {script}; "
