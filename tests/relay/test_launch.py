"""What the child inherits, and what happens when there can be no child."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.relay.helpers import calls, python, run, same_as_unwrapped, sh, wrapped
from tests.support.programs import CLAWD, need

SIGNAL_STATE = """
import signal
print(signal.pthread_sigmask(signal.SIG_BLOCK, []), [n for n in range(1, 32) if signal.getsignal(n) == signal.SIG_IGN])
"""
OPEN_DESCRIPTORS = "import os; print([n for n in range(64) if os.path.exists(f'/dev/fd/{n}')], file=open('fds', 'a'))"


def executable(name, content, mode=0o755):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content)
    Path(name).chmod(mode)


def test_arguments():
    _, output, _ = same_as_unwrapped(["printf", "[%s]", "", "--", "-q", "a b", b"\xff\xfe", "é*$x"])
    assert output == b"[][--][-q][a b][\xff\xfe][" + "é*$x]".encode()


def test_the_program_keeps_the_name_that_it_was_called_by():
    assert same_as_unwrapped(sh('echo "$0"'))[1] == b"sh\n"


@pytest.mark.parametrize("locale", [{}, {"LANG": "C"}, {"LC_CTYPE": "C.UTF-8"}, {"LC_ALL": "C"}, {"LANG": "xx_YY"}])
@pytest.mark.parametrize("disable", ["", "1"])
def test_environment(locale, disable):
    environment = {name: os.environ[name] for name in ("PATH", "CALLS", "CLAWD_HOME")}
    environment |= {"ODD": "\udcff=\n", "EMPTY": "", "CLAWD_DISABLE": disable, **locale}
    inside, outside = (set(run(argv, env=environment)[1].splitlines()) for argv in (wrapped(["env"]), ["env"]))
    assert [entry.split(b"=")[0] for entry in inside ^ outside] == ([] if disable else [b"CLAWD_RUN"])


def test_the_underscore_variable_names_the_program():
    bash = [need("bash"), "-c", '"$@"; true', "bash"]
    assert run([*bash, CLAWD, "run", "printenv", "_"])[1] == run([*bash, "printenv", "_"])[1]


@pytest.mark.parametrize(
    "given",
    [
        "",
        "LANG=C",
        "LANG=xx_YY",
        "LC_CTYPE=C.UTF-8",
        "LC_CTYPE=C.UTF-8 PYTHONUTF8=1",
        "LC_CTYPE=C.UTF-8 LC_ALL=C",
        "LC_CTYPE=C AFTER=1",
        "LANG=C.UTF-8 LC_CTYPE=C",
    ],
)
def test_the_locale_arrives_without_proc(given):
    ours = [f"{name}={os.environ[name]}" for name in ("PATH", "CALLS", "CLAWD_HOME")]
    same_as_unwrapped(["printenv", "LC_CTYPE"], prefix=["env", "-i", "PLATFORM=darwin", *ours, *given.split()])


@pytest.mark.parametrize("disable", ["", "1"])
def test_ignored_and_blocked_signals(disable, monkeypatch):
    def ignore_and_block():
        for number in (signal.SIGINT, signal.SIGHUP, signal.SIGCHLD):
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGTERM])

    monkeypatch.setenv("CLAWD_DISABLE", disable)
    changed = same_as_unwrapped(python(SIGNAL_STATE + "exit(7)"), preexec_fn=ignore_and_block)
    assert changed[0] == 7
    assert changed[1] != same_as_unwrapped(python(SIGNAL_STATE))[1]


@pytest.mark.parametrize("name", ["PIPE", "XFSZ"])
@pytest.mark.parametrize("disable", ["", "1"])
def test_signals_that_python_ignores_are_fatal_again(name, disable, monkeypatch):
    monkeypatch.setenv("CLAWD_DISABLE", disable)
    assert same_as_unwrapped(sh(f"ulimit -c 0; kill -{name} $$"))[0] == -signal.Signals[f"SIG{name}"]


@pytest.mark.parametrize("redirection", ["", "7</dev/null", "<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_open_and_closed_descriptors(redirection):
    assert same_as_unwrapped(python(OPEN_DESCRIPTORS), prefix=[*sh(f'"$@" {redirection}'), "sh"])[0] == 0
    inside, outside = Path("fds").read_text().splitlines()
    assert inside == outside


def test_stdin_is_read_only_by_the_child():
    prefix = [*sh('"$@"; echo rest; cat'), "sh"]
    assert same_as_unwrapped(sh('read x; echo "$x"'), prefix=prefix, input=b"a\nb\n")[1] == b"a\nrest\nb\n"


def test_a_script_without_a_shebang_runs_in_sh():
    executable("script", b'echo "$0 $1"; exit 4\n')
    assert same_as_unwrapped(["./script", "x"], prefix=[*sh('"$@"'), "sh"]) == (4, b"./script x\n", b"")


def test_the_search_passes_over_what_cannot_run(monkeypatch):
    executable("first/tool", b"echo first", 0o644)
    executable("second/tool", b"#!/bin/sh\necho second")
    monkeypatch.setenv("PATH", "first:second")
    assert run(wrapped(["tool"])) == (0, b"second\n", b"")


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("missing", 127, "missing: command not found"),
        ("", 127, ": command not found"),
        ("\x1b[2J", 127, "\\x1b[2J: command not found"),
        ("./missing", 127, "./missing: No such file or directory"),
        ("bin/orphan", 127, "bin/orphan: bad interpreter: No such file or directory"),
        ("plain", 126, "plain: Permission denied"),
        ("./bin", 126, "./bin: Is a directory"),
        ("bin/foreign", 126, "bin/foreign: Exec format error"),
    ],
)
def test_a_program_that_cannot_run(name, status, message, monkeypatch):
    executable("bin/orphan", b"#!/no/such/shell\n")
    executable("bin/plain", b"true\n", 0o644)
    executable("bin/foreign", b"\x7fELF\0\0\0")
    monkeypatch.setenv("PATH", "bin")
    assert run(wrapped([name])) == (status, b"", f"clawd: {message}\n".encode())
    assert calls("init") == []


@pytest.mark.parametrize("limit", [7, 10, 13, 22, 23, 24])
def test_the_run_survives_a_shortage_of_descriptors(limit):
    prefix = [*sh(f'ulimit -n {limit}; exec "$@"'), "sh"]
    assert run([*prefix, *wrapped([sys.executable, "-Sc", "print('hi'); raise SystemExit(3)"])])[:2] == (3, b"hi\n")
