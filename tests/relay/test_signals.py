import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from tests.relay.helpers import (
    AWAIT_GO,
    COUNTER,
    calls,
    children,
    go,
    run,
    same_as_unwrapped,
    sh,
    started,
    state,
    wrapped,
)
from tests.support.terminal import PATIENCE, wait_until

SLEEPER = sh("echo $$; exec sleep 120")


def to_wrapper(pid, number):
    os.kill(pid, number)


def to_every_descendant(pid, number):
    for target in [pid, *children(pid)]:
        os.kill(target, number)


@pytest.mark.parametrize("status", [0, 1, 127, 130, 255])
def test_exit_status(status):
    assert same_as_unwrapped(sh(f"exit {status}"))[0] == status
    assert calls("finish") == [(status, False, True)]


@pytest.mark.parametrize("name", ["INT", "TERM", "KILL", "SEGV", "USR1"])
def test_death_by_signal_is_raised_again(name):
    number = signal.Signals[f"SIG{name}"]
    assert same_as_unwrapped(sh(f"ulimit -c 0; kill -{name} $$"))[0] == -number
    assert calls("finish") == [(128 + number, True, True)]


def test_the_wrapper_dumps_no_core_of_its_own():
    def allow_cores():
        resource.setrlimit(resource.RLIMIT_CORE, (resource.getrlimit(resource.RLIMIT_CORE)[1],) * 2)

    with started(wrapped(sh("ulimit -c 0; kill -ABRT $$")), preexec_fn=allow_cores) as process:
        status = os.waitpid(process.pid, 0)[1]
    assert (os.WTERMSIG(status), os.WCOREDUMP(status)) == (signal.SIGABRT, False)


@pytest.mark.parametrize("send", [to_wrapper, os.killpg, to_every_descendant])
def test_each_signal_reaches_the_child_once(send):
    with started(wrapped(COUNTER)) as process:
        process.stdout.readline()
        os.kill(process.pid, signal.SIGUSR1)  # forwarded only once the idle shell is listening
        process.stdout.readline()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1):
            send(process.pid, number)
            assert process.stdout.readline().decode() == f"{number.name}\n"
        os.kill(process.pid, signal.SIGUSR2)
        assert process.communicate(timeout=PATIENCE) == (b"", b"")
    assert calls("finish") == [(0, True, True)]


def test_a_run_killed_by_an_agent_is_recorded():
    with open("log", "wb") as log, started(wrapped(SLEEPER), stdout=log, stderr=subprocess.STDOUT) as process:
        wait_until(lambda: calls("feed"))
        to_every_descendant(process.pid, signal.SIGTERM)
        assert process.wait(PATIENCE) == -signal.SIGTERM
    assert calls("finish") == [(143, True, True)]


def test_under_nohup_a_hangup_interrupts_nothing():
    with started(["nohup", *wrapped(sh(f"echo ready; {AWAIT_GO}"))]) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGHUP)
        go()
        assert process.wait(PATIENCE) == 0
    assert calls("finish") == [(0, False, True)]


def test_term_works_while_nobody_reads():
    with started(wrapped(sh("head -c 100000 /dev/zero; touch full; exec yes"))) as process:
        wait_until(Path("full").exists)
        process.terminate()
        assert process.wait(PATIENCE) == -signal.SIGTERM


def test_killing_the_wrapper_kills_the_child_and_leaves_nothing():
    with started(wrapped(SLEEPER)) as process:
        child = int(process.stdout.readline())
        helpers = children(process.pid)
        process.kill()
        assert child in helpers
        wait_until(lambda: not any(map(state, helpers)))


def test_a_child_paused_by_another_program_does_not_leave_the_wrapper_stopped():
    with started(wrapped(sh("echo $$; kill -STOP $$; echo resumed"))) as process:
        child = int(process.stdout.readline())
        wait_until(lambda: state(child) == "T" and calls("tick"))
        os.kill(child, signal.SIGCONT)
        assert process.communicate(timeout=PATIENCE)[0] == b"resumed\n"


def test_an_alarm_set_by_the_caller_reaches_the_child():
    assert run(wrapped(["sleep", "120"]), preexec_fn=lambda: signal.alarm(1))[0] == -signal.SIGALRM
