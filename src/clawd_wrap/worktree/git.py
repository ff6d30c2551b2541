"""Runs git in a way that cannot lock, refresh or fetch anything in the user's repository."""

import os

_PATIENCE = 10
_GIT = ("git", "--no-pager", "-c", "core.fsmonitor=", "-c", "log.showSignature=false")
# A partial clone fetches missing objects on demand; an empty list of protocols stops that in any version.
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
# Others, such as those set inside git's hooks, would point at another repository or change what a command means.
_PASSED_ON = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_DISCOVERY_ACROSS_FILESYSTEM", "GIT_TEST_ASSUME_DIFFERENT_OWNER")

NO_CONFIGURATION = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_PARAMETERS": "",
    # Before 2.32, git has no variable for the user's file.
    "HOME": os.devnull,
    "XDG_CONFIG_HOME": os.devnull,
}


class GitError(OSError):
    """Git is missing, was too slow or refused."""


def output(
    tree: str,
    *arguments: str,
    stdin: bytes = b"",
    fine: tuple[int, ...] = (0,),
    seconds: float = _PATIENCE,
    variables: dict[str, str] | None = None,
) -> bytes:
    """What git prints, if it ends in time and with a status that is `fine`."""
    import subprocess  # slow to import, and most runs are recorded without asking git

    environment = _inherited() | _READ_ONLY | (variables or {})
    command = [*_GIT, *_trust(tree), "-C", tree, *arguments]
    try:
        # In a group of its own, it outlasts a Ctrl-C that is meant for the tests.
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=environment, timeout=seconds, process_group=0
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise GitError(str(error)) from error
    if done.returncode not in fine:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise GitError(complaint or f"git ended with status {done.returncode}")
    return done.stdout


def _inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON) or name[:4] != "GIT_"}


def _trust(tree: str) -> tuple[str, ...]:
    """In a `container:` job the checkout has another owner, yet it is the very code that the job runs."""
    workspace = os.environ.get("GITHUB_ACTIONS") == "true" and os.environ.get("GITHUB_WORKSPACE")
    inside = workspace and f"{os.path.realpath(tree)}/".startswith(f"{os.path.realpath(workspace)}/")
    return ("-c", "safe.directory=*") if inside else ()


def ask(
    tree: str, *arguments: str, stdin: str = "", fine: tuple[int, ...] = (0,), seconds: float = _PATIENCE
) -> list[str] | None:
    """The lines of the output. None, unlike an empty list, means that git gave no answer."""
    try:
        lines = output(tree, *arguments, stdin=stdin.encode(), fine=fine, seconds=seconds).splitlines()
    except GitError:
        return None
    return [line.decode(errors="backslashreplace") for line in lines]


def answer(tree: str, *arguments: str) -> str:
    """The first line, or nothing."""
    return next(iter(ask(tree, *arguments) or ()), "")


def history(tree: str, *options: str, stdin: str = "") -> list[str] | None:
    """`git log` over HEAD and the local branches, which need not have a commit yet."""
    return ask(tree, "log", "--ignore-missing", "--encoding=UTF-8", "HEAD", "--branches", *options, "--", stdin=stdin)
