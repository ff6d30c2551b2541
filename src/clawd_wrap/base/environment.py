"""What the environment says about who is running us."""

import os

_CI_VARIABLES = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION")


def _is_on(name: str) -> bool:
    return os.environ.get(name, "").lower() not in ("", "0", "false", "no")


def is_disabled(value: str | None = None) -> bool:
    """Whether CLAWD_DISABLE is on here, or would be with this value."""
    return (os.environ.get("CLAWD_DISABLE", "") if value is None else value) not in ("", "0")


def in_ci() -> bool:
    return any(map(_is_on, _CI_VARIABLES))


def under_claude() -> bool:
    return _is_on("CLAUDECODE")


def claude_session() -> str | None:
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or None


def spool_folder(temporary_folder: str, session: str) -> str:
    """Where a sandboxed run of this session leaves its outcome. `temporary_folder` is the sandbox's TMPDIR."""
    return os.path.join(temporary_folder, "clawd-spool", "".join(c for c in session if c.isalnum() or c == "-"))


def claude_pid() -> int:
    """0 outside Claude Code."""
    pid = os.environ.get("CLAUDE_PID", "")
    return int(pid) if pid.isdecimal() else 0


def claude_is_alive() -> bool:
    try:
        os.kill(claude_pid(), 0)
    except OSError:
        return False
    return True
