import os
import shlex
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from clawd_wrap.relay.terminal_sync import FLOOD
from tests.relay.helpers import AWAIT_GO, COUNTER, calls, fed, go, python, sh, state, wrapped
from tests.support.programs import CLAWD, need
from tests.support.terminal import CTRL_BACKSLASH, CTRL_C, CTRL_D, CTRL_Z, PATIENCE, PROMPT, Terminal

PROBE = """
import os, termios
for n in range(3):
    print(os.isatty(n) and (termios.tcgetattr(n), os.get_terminal_size(n)), file=open("probe", "a"))
"""
CURSES = """
import curses
def main(window):
    window.addstr(2, 5, "press"); window.refresh()
    window.addstr(3, 5, f"got {window.getkey()}"); window.getkey()
curses.wrapper(main)
"""
POLLING = {
    "stdin": "import tty; tty.setcbreak(0)",
    "curses": "import curses; curses.initscr(); curses.noecho(); curses.cbreak()",
}
POLL = """
import os, select, time
print("ready", flush=True)
keys = b""
while not keys.endswith(b"!"):
    time.sleep(0.05 if keys else 0.6)
    keys += os.read(0, 1) if select.select([0], [], [], 0)[0] else b""
open("keys", "wb").write(keys)
"""


def on_darwin(argv):
    return ["env", "PLATFORM=darwin", *wrapped(argv)]


every_way = pytest.mark.parametrize("wrap", [list, wrapped, on_darwin], ids=["unwrapped", "wrapped", "darwin"])
both_ways = pytest.mark.parametrize("wrap", [list, wrapped], ids=["unwrapped", "wrapped"])


def transcript(argv, **options):
    with Terminal(argv, **options) as terminal:
        return terminal.wait(), terminal.output


def enter(shell, argv, suffix=""):
    Path("job").write_text(f"exec {shlex.join(argv)}")
    shell.type(f"sh job{suffix}\n")


def expect_status(shell, status):
    shell.expect(PROMPT)
    shell.type("echo status=$?\n")
    shell.expect(f"status={status}\r")


@pytest.mark.parametrize("redirected", ["", "stdin", "stdout", "stderr", "stdout stderr"])
def test_each_stream_is_what_the_caller_has(redirected):
    options = dict.fromkeys(redirected.split(), subprocess.DEVNULL) | {"rows": 31, "columns": 117}
    odd_modes = [*sh('stty -ixon erase ^H </dev/tty; exec "$@"'), "sh"]
    for wrap in (list, wrapped):
        assert transcript([*odd_modes, *wrap(python(PROBE))], **options) == (0, b"")
    lines = Path("probe").read_text().splitlines()
    assert lines[:3] == lines[3:]


def test_a_pty_on_request_leaves_the_callers_terminal_in_place(monkeypatch):
    monkeypatch.setenv("COLUMNS", "132")
    script = "[ -t 0 ] || stty size <&1 >/dev/tty"
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    assert transcript(wrapped(sh(script), "--pty"), **streams) == (0, b"24 132\r\n")


def test_no_pty():
    assert transcript(wrapped(sh("[ -t 1 ] || [ -t 2 ] || echo pipes"), "--no-pty")) == (0, b"pipes\r\n")


@pytest.mark.parametrize("modes", ["opost", "-opost", "-onlcr"])
def test_newlines_are_translated_once(modes):
    argv = python(r"import os; [os.write(1 + n % 2, b'%d\n\r\n\r\t\xff\r\r\n' % n) for n in range(20000)]")
    prefix = [*sh(f'stty {modes}; exec "$@"'), "sh"]
    assert transcript([*prefix, *wrapped(argv)]) == transcript([*prefix, *argv])
    assert fed(1).startswith(b"0\n\r\n")


@pytest.mark.parametrize("ending", [r"\n", r"\r\n"])
def test_a_flood_is_translated_once_too(ending):
    argv = python(rf"for n in range({FLOOD // 50}): print(f'{{n:0100}}', end='{ending}')" + "\nprint('last\\r')")
    assert transcript(wrapped(argv)) == transcript(argv)


def test_closing_the_window_ends_a_flood():
    with Terminal(wrapped(["yes", "x" * 99])) as terminal:
        terminal.wait_until(lambda: len(terminal.output) > 3 * FLOOD)
        terminal.hang_up()
        assert terminal.process.wait(PATIENCE) in (-signal.SIGHUP, 1)  # as unwrapped, its write may fail first


def test_modes_saved_during_a_flood_can_be_put_back():
    flood = f"yes {'x' * 99} | head -c {FLOOD * 2}"
    script = f"{flood}; saved=$(stty -g <&2); stty raw <&2; echo raw; {AWAIT_GO}; stty $saved <&2; echo back; cat"
    with Terminal(wrapped(sh(script))) as terminal:
        terminal.expect("raw")
        terminal.wait_until(lambda: terminal.modes != terminal.first_modes)
        go()
        terminal.expect("back\r\n")
        assert terminal.modes == terminal.first_modes


def test_stderr_in_a_file_stays_off_the_screen():
    with open("errors", "wb") as errors:
        assert transcript(wrapped(sh("echo out; echo err >&2")), stderr=errors) == (0, b"out\r\n")
    assert Path("errors").read_bytes() == b"err\n"


@every_way
def test_typing_editing_and_end_of_file(wrap):
    with Terminal(wrap(sh("echo ready; tr a-z A-Z"))) as terminal:
        terminal.expect("ready")
        terminal.type(f"abx\x7fc\n{CTRL_D}")
        assert (terminal.wait(), terminal.lines) == (0, ["ready", "abc", "ABC"])


@pytest.mark.usefixtures("each_platform")
def test_a_password_is_read_from_the_controlling_terminal():
    with Terminal(
        wrapped(python("import getpass; print(len(getpass.getpass()))")), stdin=subprocess.DEVNULL
    ) as terminal:
        terminal.expect("Password:")
        terminal.type("secret\n")
        assert (terminal.wait(), terminal.lines) == (0, ["Password:", "6"])


@pytest.mark.parametrize("ending", ["exit 0", "kill -KILL $$"])
@pytest.mark.parametrize("through", ["<&0", "<&1"])
def test_the_terminal_is_restored(ending, through):
    with Terminal(wrapped(sh(f"stty raw -echo {through}; {AWAIT_GO}; {ending}"))) as terminal:
        terminal.wait_until(lambda: not terminal.modes[3] & termios.ICANON)
        go()
        terminal.wait()
        assert terminal.modes == terminal.first_modes


def test_resize():
    watcher = f"trap 'stty size <&1' WINCH; echo ready; {AWAIT_GO}"
    with Terminal(wrapped(sh(f"sh -c {shlex.quote(watcher)}; true"))) as terminal:
        terminal.expect("ready")
        terminal.resize(40, 133)
        terminal.expect("40 133")


@pytest.mark.parametrize(("key", "name"), [(CTRL_C, b"SIGINT"), (CTRL_BACKSLASH, b"SIGQUIT")])
def test_a_signal_key_is_delivered_once(key, name):
    with Terminal(wrapped(COUNTER)) as terminal:
        terminal.expect("ready")
        terminal.process.send_signal(signal.SIGUSR1)
        terminal.expect("SIGUSR1")
        terminal.type(key)
        terminal.expect(name.decode())
        terminal.process.send_signal(signal.SIGUSR2)
        assert (terminal.wait(), terminal.output.count(name)) == (0, 1)
    assert calls("finish") == [(0, True, True)]


def test_ctrl_c_leaves_the_cursor_after_its_echo():
    with Terminal(wrapped(python("import signal as s; s.signal(2, s.SIG_DFL); print('ready'); input()"))) as terminal:
        terminal.expect("ready\r\n")
        terminal.type(CTRL_C)
        assert terminal.wait() == -signal.SIGINT
    assert calls("finish") == [(130, True, False)]


@both_ways
def test_closing_the_window_hangs_up_the_child(wrap):
    with Terminal(wrap(sh("echo ready; exec sleep 120"))) as terminal:
        terminal.expect("ready")
        terminal.hang_up()
        assert terminal.wait() == -signal.SIGHUP


@both_ways
def test_ctrl_z_and_fg(wrap):
    with Terminal.shell() as shell:
        enter(shell, wrap(sh('echo $$ >pid; echo started; read line; echo "got $line"; exit 7')))
        shell.expect("started")
        for _ in range(2):
            shell.type(CTRL_Z)
            shell.expect("Stopped")
            expect_status(shell, 128 + signal.SIGTSTP)
            assert state(Path("pid").read_text().strip()) == "T"
            shell.type("fg\n")
            shell.wait_until(lambda: state(Path("pid").read_text().strip()) != "T")
        shell.type("more\n")
        shell.expect("got more")
        expect_status(shell, 7)


@both_ways
def test_a_child_that_ignores_ctrl_z_carries_on(wrap):
    with Terminal.shell() as shell:
        enter(shell, wrap(sh("trap '' TSTP; echo started; read line; exit 7")))
        shell.expect("started")
        shell.type(f"{CTRL_Z}\n")
        expect_status(shell, 7)
        assert b"Stopped" not in shell.output


@both_ways
@pytest.mark.parametrize("name", ["TSTP", "STOP"])
def test_a_child_that_stops_itself_has_its_say_first(wrap, name):
    with Terminal.shell() as shell:
        enter(shell, wrap(sh(f"echo farewell; kill -{name} $$; exit 7")))
        shell.expect("farewell")
        shell.expect("Stopped")
        shell.expect(PROMPT)
        shell.type("fg\n")
        expect_status(shell, 7)


def test_ctrl_z_while_the_last_output_waits_for_its_reader():
    with Terminal.shell() as shell:
        enter(shell, wrapped(sh("head -c 100000 /dev/zero; echo $$ >pid")), f" | sh -c '{AWAIT_GO}; wc -c'")
        shell.wait_until(lambda: Path("pid").exists() and calls("tick") and not state(Path("pid").read_text().strip()))
        shell.type(CTRL_Z)
        shell.expect("Stopped")
        go()
        shell.type("fg\n")
        shell.expect("100000\r")


@both_ways
def test_a_background_job_runs_to_its_end(wrap):
    with Terminal.shell() as shell:
        enter(shell, wrap(sh("echo behind; exit 7")), " & wait $!")
        shell.expect("behind")
        expect_status(shell, 7)


@both_ways
def test_a_background_job_stops_to_read(wrap):
    with Terminal.shell() as shell:
        enter(shell, wrap(sh("read line; exit $line")), " & wait $!")
        expect_status(shell, 128 + signal.SIGTTIN)
        shell.type("fg\n7\n")
        shell.expect("sh job")
        expect_status(shell, 7)


@every_way
def test_type_ahead_goes_to_the_shell(wrap):
    with Terminal.shell() as shell:
        enter(shell, wrap(sh(f"echo started; {AWAIT_GO}")))
        shell.expect("started")
        shell.type("echo $((6 * 7))!\n")
        shell.expect("7))!")
        go()
        shell.expect("42!")


@both_ways
def test_background_processes_survive_and_can_write(wrap):
    with Terminal.shell() as shell:
        enter(shell, wrap(sh(f"({AWAIT_GO}; echo still here) &")))
        expect_status(shell, 0)
        go()
        shell.expect("still here\r\n")


@both_ways
def test_a_child_that_starts_its_own_group_keeps_the_keyboard(wrap):
    inner = sh("read line; echo got $line; exec cat")
    with Terminal.shell() as shell:
        enter(shell, wrap([need("timeout"), "120", *inner]))
        shell.type("this\n")
        shell.expect("got this")
        shell.type(CTRL_C)
        expect_status(shell, 130)


@every_way
def test_a_pager_down_the_pipeline_keeps_the_keyboard(wrap, monkeypatch):
    monkeypatch.setenv("LESS", "")
    with Terminal.shell() as shell:
        enter(shell, wrap(sh(f"seq 1000 1100; {AWAIT_GO}")), f" | {need('less')}")
        shell.expect("1022")
        shell.type(" ")
        shell.expect("1045")
        go()
        shell.wait_until(lambda: wrap is list or calls("finish"))
        shell.type("q")
        expect_status(shell, 0)


@every_way
def test_a_pager_inside_the_run(wrap, monkeypatch):
    monkeypatch.setenv("LESS", "")
    with Terminal(wrap(sh(f"seq 1000 1100 | {need('less')}"))) as terminal:
        terminal.expect("1022")
        terminal.type(" ")
        terminal.expect("1045")
        terminal.type("q")
        assert (terminal.wait(), terminal.modes) == (0, terminal.first_modes)


@every_way
def test_curses(wrap):
    with Terminal(wrap(python(CURSES))) as terminal:
        terminal.expect("press")
        terminal.type("k")
        terminal.wait_until(lambda: terminal.lines == ["", "", "     press", "     got k"])
        terminal.type("q")
        assert terminal.wait() == 0


@pytest.mark.parametrize("setup", POLLING)
@pytest.mark.parametrize("wrap", [wrapped, on_darwin])
def test_a_child_that_polls_stdin_gets_every_key(wrap, setup):
    with Terminal(wrap(python(POLLING[setup] + POLL))) as terminal:
        terminal.expect("ready")
        terminal.type("abcdefghi!")
        assert (terminal.wait(), Path("keys").read_text()) == (0, "abcdefghi!")


def test_pytest_pdb():
    Path("test_it.py").write_text("def test_it():\n    answer = 6 * 7\n    assert not answer\n")
    pytest_pdb = [sys.executable, "-m", "pytest", "--pdb", "-q", "-p", "no:cacheprovider"]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with Terminal([CLAWD, "run", "--", *pytest_pdb], rows=60, env=environment) as terminal:
        for keys in ("p answer + 1\n", "\x1b[A\x7f2\n", "c\n"):
            terminal.expect("\n(Pdb) ")
            terminal.type(keys)
        assert terminal.wait() == 1
        assert "(Pdb) p answer + 1\n43\n(Pdb) p answer + 2\n44\n(Pdb) c\n" in "\n".join(terminal.lines)
        assert terminal.modes == terminal.first_modes
