"""Sends the hot commands straight to their code; importing click would cost more than they may take."""

import os
import sys


def main() -> None:
    if sys.platform == "win32":
        sys.exit("clawd: native Windows is not supported; install and run clawd inside WSL")
    _demote_pythonpath()
    name, arguments = sys.argv[1] if len(sys.argv) > 1 else "", sys.argv[2:]
    if name == "run":
        _run(arguments)
    elif name == "hook" and arguments == ["--opinion"]:
        from clawd_wrap.agents.claude.opinion_hook import main as opinion

        opinion()
    elif name == "hook" and "--help" not in arguments:
        from clawd_wrap.agents.hook import main as hook

        hook(arguments)
        return
    elif name == "statusline" and "--help" not in arguments:
        from clawd_wrap.agents.claude.display.main import main as statusline

        statusline(arguments)
        return
    elif name == "mod" and not arguments:
        from clawd_wrap.agents.claude.mod.main import main as mod
        from clawd_wrap.base.boundary import within_boundary

        within_boundary(mod)
        return
    from clawd_wrap.cli import main as cli

    cli()


def _run(arguments: list[str]) -> None:
    try:
        from clawd_wrap.run.main import main as run
    except Exception as error:  # half an upgrade, or a Python that lost a module
        if arguments[:1] != ["--"] or not arguments[1:]:
            raise
        _run_unwatched(arguments[1:], error)
    else:
        run(arguments)


def _run_unwatched(argv: list[str], error: Exception) -> None:
    import signal

    print(f"clawd: this run is not recorded, because clawd's installation is broken: {error!r}", file=sys.stderr)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "clawd", *argv])


def _demote_pythonpath() -> None:
    """It is set for the user's command, whose own `json.py` or `select.py` must not stand in for ours."""
    if theirs := {os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry}:
        sys.path.sort(key=lambda entry: entry in theirs)


if __name__ == "__main__":
    main()
