"""`--pty` for a caller that has no terminal at all."""

import os
import signal
import subprocess
import sys

import pytest

from tests.relay.helpers import AWAIT_GO, COUNTER, calls, children, fed, go, python, run, sh, started, state, wrapped
from tests.support.terminal import PATIENCE, wait_until

TERMINALS = python("import os; print([os.isatty(n) for n in range(3)])")


def in_ci(argv, **options):
    return run(wrapped(argv, "--pty"), start_new_session=True, **options)


def descendants(pid):
    return [pid, *(each for child in children(pid) for each in descendants(child))]


def to_every_descendant(pid, number):
    for target in descendants(pid):
        os.kill(target, number)


def test_the_terminal_is_whole(monkeypatch):
    monkeypatch.setenv("COLUMNS", "132")
    script = "[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && stty size >/dev/tty; exit 3"
    assert in_ci(sh(script), stderr=subprocess.STDOUT)[:2] == (3, b"24 132\n")
    assert fed(1) == b"24 132\n"


def test_piped_stdin_and_a_separate_stderr_stay():
    assert in_ci(TERMINALS, input=b"")[1] == b"[False, True, False]\n"
    assert in_ci(sh("cat; echo apart >&2"), input=b"a\r\n\4b") == (0, b"a\r\n\4b", b"apart\n")
    assert fed(2) == b"apart\n"


def test_no_read_waits_for_a_person():
    assert in_ci(sh("cat; cat; read -r answer </dev/tty; echo $?")) == (0, b"1\n", b"")


def test_other_descriptors_are_inherited():
    probe = python("import os; print([n for n in range(64) if os.path.exists(f'/dev/fd/{n}')])")
    argv = [*sh('exec "$@" 7</dev/null'), "sh", *wrapped(probe, "--pty")]
    assert run(argv, start_new_session=True)[1] == b"[0, 1, 2, 7]\n"


def test_a_program_that_cannot_run():
    assert in_ci(["missing"]) == (127, b"", b"clawd: missing: command not found\n")
    assert calls("init") == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_death_by_signal_is_raised_again(number):
    assert in_ci(sh(f"kill -{number:d} $$"))[0] == -number


@pytest.mark.parametrize("send", [os.kill, os.killpg, to_every_descendant])
def test_each_signal_reaches_the_child_once(send):
    with started(wrapped(COUNTER, "--pty")) as process:
        process.stdout.readline()
        os.kill(process.pid, signal.SIGUSR1)  # forwarded only once the idle shells are listening
        process.stdout.readline()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            send(process.pid, number)
            assert process.stdout.readline().decode() == f"{number.name}\n"
        os.kill(process.pid, signal.SIGUSR2)
        assert process.communicate(timeout=PATIENCE) == (b"", b"")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_for_the_group_reaches_the_grandchildren(number):
    with started(wrapped(sh("sleep 120 & echo $!; wait"), "--pty")) as process:
        grandchild = int(process.stdout.readline())
        os.killpg(process.pid, number)
        assert process.wait(PATIENCE) == -number
        wait_until(lambda: not state(grandchild))


def test_a_suspended_run_can_be_continued():
    with started(wrapped(sh(f"echo $$; {AWAIT_GO}; exit 7"), "--pty")) as process:
        child = int(process.stdout.readline())
        process.send_signal(signal.SIGTSTP)
        wait_until(lambda: state(child) == "T")
        go()
        process.send_signal(signal.SIGCONT)
        assert process.wait(PATIENCE) == 7


@pytest.mark.parametrize(("options", "imported"), [([], False), (["--pty"], True)])
def test_only_this_run_imports_pexpect(options, imported):
    argv = [sys.executable, "-X", "importtime", *wrapped(["true"], *options)[1:]]
    assert (b"pexpect" in run(argv, start_new_session=True)[2]) == imported
