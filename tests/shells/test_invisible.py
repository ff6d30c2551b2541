"""The functions leave no process behind and change no result."""

import os
import sys

import pytest

from clawd_wrap.shells.saved import save, saved_code, saved_path
from tests.shells.conftest import Shell
from tests.support.programs import need

OWN_PID = '#!/bin/sh\necho "pid $$"\n'


@pytest.fixture
def npm(project):
    (project / "bin").mkdir()
    (project / "bin" / "npm").write_text(OWN_PID)
    (project / "bin" / "npm").chmod(0o755)


def test_a_scripts_background_job_is_the_program_itself(sh, npm):
    jobs = [
        "npm start &",
        "A=1 npm run 'a;b' \"$PWD\" 2>&1 &",
        "npm \\\n start &",
        "(cd / && npm start) &",
        "serve() {\n npm start &\n}\nserve",
        "cd /\nnpm start &",
    ]
    lines = sh.lines("".join(f'{job}\nwait; echo "pid $!"\n' for job in jobs))
    assert len(lines) == 2 * len(jobs)
    assert lines[::2] == lines[1::2]


def test_what_follows_a_program_in_a_subshell_still_runs(sh):
    sh.add("npm")
    script = """
    (npm ci; echo a) & wait
    npm ci && npm start & wait
    { npm ci 2>&1; echo b; } & wait
    npm ci & wait; (npm ci; echo c)
    (trap 'echo d' EXIT; npm ci) & wait
    (npm ci '&' >&1 && echo e) & wait
    (npm ci &>/dev/null; echo f) & wait
    (npm ci >& /dev/null; echo h)
    (npm ci a\\& ${unset:-a & b} ; echo i)
    ([[ g =~ g ]]; npm ci; echo "${BASH_REMATCH[0]-}")
    """
    assert sh.lines(script) == sh.lines(script, code=":")


def test_a_test_run_in_the_background_is_wrapped(sh):
    sh.add("pytest")
    assert sh.lines("STATUS=3 pytest -q &\nwait $!; echo $?") == ["wrapped pytest <-q>", "3"]


def test_a_typed_background_job_is_the_program_itself(sh, npm, project):
    with sh.terminal() as terminal:
        terminal.type("HISTCONTROL=ignoreboth; alias serve='npm start'\n")
        for job in ("npm start >>own &", "serve >>own &", "(cd / && npm start) >>own &"):
            terminal.type(f"{job}\nwait; echo pid $! >>told\n")
        terminal.type("npm start &\n (npm start; echo kept $((6 * 7)))\n (npm start; echo kept $((6 * 8))) &\n")
        terminal.expect("kept 42")
        terminal.expect("kept 48")
    assert (project / "own").read_text() == (project / "told").read_text()


@pytest.mark.parametrize("shell", ["bash"], indirect=True)
@pytest.mark.parametrize("setting", ["set +o history", "HISTCONTROL=ignorespace"])
def test_a_job_that_is_not_in_the_history_is_the_program_itself(shell, npm, project, setting):
    shell.need_traps()
    with shell.terminal() as terminal:
        terminal.type(f"set -u; {setting}; alias serve='npm start'\n")
        for job in ("npm start >>own &", "serve >>own &", "PORT=$(echo 1) npm start >>own &"):
            terminal.type(f" {job}\n wait; echo pid $! >>told\n")
        jobs = ("{ %s; } &", "eval '%s' &", "echo $(%s) &", "cat <(%s) &", "cat <(%s)", "npm ci | { %s; } &", "(%s)")
        terminal.type("".join(f" npm ci; {job % 'npm ci; echo >>kept'}\n wait\n" for job in jobs))
        terminal.type("echo done $((6 * 7))\n")
        terminal.expect("done 42")
    assert (project / "own").read_text() == (project / "told").read_text()
    assert (project / "kept").read_text() == "\n" * len(jobs)


@pytest.mark.parametrize("shell", ["fish"], indirect=True)
def test_a_job_in_a_fish_script_does_not_wait(shell, project):
    shell.add("npm", "pytest")
    (project / "bin" / "npm").write_text("#!/bin/sh\nexec sleep 600\n")
    assert shell.lines("npm \\\n start &\nkill $last_pid; and pytest 2>&1") == ["wrapped pytest <>"]


@pytest.mark.parametrize("shell", ["fish"], indirect=True)
def test_a_job_in_the_users_fish_function_does_not_wait(shell, project):
    shell.add("npm")
    (project / "bin" / "npm").write_text("#!/bin/sh\nexec sleep 600\n")
    with shell.terminal() as terminal:
        terminal.type("function serve; npm start &; end\nserve; kill $last_pid; and echo ended (math 6 x 7)\n")
        terminal.expect("ended 42")


def test_a_typed_lookup_finds_the_program(sh):
    sh.need_traps()
    sh.add("pytest", ".venv/bin/nose2")
    with sh.terminal() as terminal:
        terminal.type(
            'echo "<$(command -v pytest)>"\nfor n in nose2; do command -v $n || echo "no $n"; done\npytest x\n'
        )
        terminal.expect("/bin/pytest>")
        terminal.expect("no nose2")
        terminal.expect("wrapped pytest <x>")
        terminal.type('own() { echo "[$(command -v pytest)]"; }\nown\n')
        terminal.expect("/bin/pytest]")


@pytest.mark.parametrize("shell", ["bash"], indirect=True)
def test_the_users_debug_trap_and_the_status_at_the_prompt_are_kept(shell):
    with shell.terminal(before="trap ': mine' DEBUG") as terminal:
        terminal.type("PROMPT_COMMAND+='; echo \"<$?>\"'\n(exit 7)\ntrap -p DEBUG\n")
        terminal.expect("<7>")
        terminal.expect("trap -- ': mine' DEBUG")


def test_a_command_that_is_given_other_folders_finds_them_empty(shell, project, monkeypatch):
    monkeypatch.delenv("CLAWD_HOME")
    shell.add("pytest")
    (project / "empty").mkdir()
    script = "HOME=$PWD/empty pytest a\nXDG_CACHE_HOME=$PWD/empty pytest b\npytest c"
    assert shell.lines(script) == ["pytest <a>", "pytest <b>", "wrapped pytest <c>"]
    assert not list((project / "empty").iterdir())


def test_fish_3_5_loads_and_renews_the_saved_copy(project):
    shell = Shell("fish", project)
    shell.program = need("fish@3.5")
    shell.add("pytest")
    save("fish")
    os.utime(saved_path("fish"), (1, 1))
    for _ in ("stale", "renewed"):
        assert shell.lines("pytest -q", code=f"source {saved_path('fish')}") == ["wrapped pytest <-q>"]
        assert os.path.getmtime(saved_path("fish")) > 1


def test_a_python_that_cannot_start_leaves_the_plain_command(shell, project):
    shell.add("pytest", "./python")
    (project / "python").write_text("#!/bin/sh\necho 'error while loading shared libraries' >&2; exit 127\n")
    code = os.fsdecode(saved_code(shell.name)).replace(sys.executable, str(project / "python"))
    assert shell.lines("pytest -q", code=code) == ["pytest <-q>"]


@pytest.mark.parametrize("shell", ["zsh"], indirect=True)
@pytest.mark.parametrize("option", ["ksh_arrays", "sh_word_split", "no_unset", "rc_expand_param"])
def test_zsh_options_do_no_harm(shell, option):
    shell.add("pytest")
    assert shell.lines("_clawd_preexec a a a; _clawd_prompt; pytest &\nwait", before=f"setopt {option}") == [
        "wrapped pytest <>"
    ]
