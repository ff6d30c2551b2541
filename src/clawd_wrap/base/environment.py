"""What the environment says about who is running us."""

import os

_CI_VARIABLES = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION")
_AGENT_MARKS = ("CODEX_THREAD_ID", "GEMINI_CLI", "COPILOT_CLI", "OPENCODE")
_SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID", "COPILOT_AGENT_SESSION_ID", "OPENCODE_SESSION_ID")
"""clawd's own plugin sets the last."""


def _is_on(name: str) -> bool:
    return os.environ.get(name, "").lower() not in ("", "0", "false", "no")


def is_disabled(value: str | None = None) -> bool:
    """Whether CLAWD_DISABLE is on here, or would be with this value."""
    return (os.environ.get("CLAWD_DISABLE", "") if value is None else value) not in ("", "0")


def in_ci() -> bool:
    return any(map(_is_on, _CI_VARIABLES))


def under_claude() -> bool:
    return _is_on("CLAUDECODE")


def under_gemini() -> bool:
    return _is_on("GEMINI_CLI")


def under_another_agent() -> bool:
    """Unlike Claude Code, these may give a command a terminal, and give the model all that is written to it."""
    return any(map(_is_on, _AGENT_MARKS))


def in_agents_sandbox(state_folder: str) -> bool:
    """One whose temporary folder the hooks can read: Claude Code's, or Codex's, which does not always mark itself.

    Codex's read-only sandbox leaves the wrapper nowhere to write.
    """
    return _is_on("SANDBOX_RUNTIME") or (_is_on("CODEX_THREAD_ID") and not os.access(state_folder, os.W_OK))


def marked_sessions() -> list[str]:
    return [session for name in _SESSION_VARIABLES if (session := os.environ.get(name))]


def claude_session() -> str | None:
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or None


def spool_folder(temporary_folder: str, session: str) -> str:
    """Where a sandboxed run of this session leaves its outcome. `temporary_folder` is the sandbox's TMPDIR."""
    return os.path.join(temporary_folder, "clawd-spool", "".join(c for c in session if c.isalnum() or c == "-"))


def claude_pid() -> int:
    """0 outside Claude Code."""
    return _pid_in("CLAUDE_PID")


def client_pid() -> int:
    """In the hook of another client, whose installed command sets it. Otherwise 0."""
    return _pid_in("CLAWD_CLIENT")


def _pid_in(name: str) -> int:
    pid = os.environ.get(name, "")
    return int(pid) if pid.isdecimal() else 0


def claude_is_alive() -> bool:
    try:
        os.kill(claude_pid(), 0)
    except OSError:
        return False
    return True
