import os
import re
import shlex
import subprocess
import sys

import pytest

from clawd_wrap.api import Command
from clawd_wrap.cmdline.declarations import Declarations, declared
from clawd_wrap.settings import editor
from clawd_wrap.shells import programs, templates
from clawd_wrap.shells.init import functions_for_claude, generate, init_code

TESTS = """
pytest
pytest -k 'a or b' tests/
pytest-3 -q
.venv/bin/pytest -x
./gradlew clean :app:test
npm test
npm --prefix web t
npm run test:unit
npm exec -- jest
pnpm -r test
pnpm vitest run
yarn workspace web test
uv run pytest
uv run --python 3.12 --with pytest-cov python -m pytest
uvx pytest==8.3
poetry run coverage run -m pytest
python -m pytest
python3.12 -W error -mpytest
python -m unittest
python manage.py test
npx jest
npx -y vitest@latest run
node --test
bundle exec rspec
timeout 60 pytest
timeout -s KILL 1m npm test
env A=1 go test ./...
cargo +nightly test
cargo nextest run
make -j 4 lint test
php artisan test
mise exec -- pytest
lein with-profile dev test
""".strip().splitlines()

OTHERS = """
npm
npm install
npm install jest
npm install test
npm run build
pnpm add vitest
python
python app.py
python app.py test
python -m pip install pytest
python -c 'import pytest'
uv add pytest
uv pip install pytest
uv run python app.py
npx prettier test
node server.js --test
cargo build --features test
go build test
make
make install
./gradlew assemble
timeout 60 npm install
env
pytest --version
tox list
claude -p 'run the test'
""".strip().splitlines()


def looks_like_tests(shell, lines, **options):
    script = "".join(f"clawd_is_test {line} && echo {number}\n" for number, line in enumerate(lines))
    return [lines[int(number)] for number in shell.lines(script, **options)]


def test_tells_test_commands_from_others(shell):
    assert looks_like_tests(shell, TESTS + OTHERS) == TESTS


def test_every_declared_example_is_a_test_command(shell):
    examples = [command.example for command in declared().commands if command.example]
    assert len(examples) > 40
    assert looks_like_tests(shell, examples) == examples


def test_only_test_commands_are_wrapped_and_arguments_stay_whole(shell):
    shell.add("npm")
    assert shell.lines("source ./init\nnpm test '' 'a b' '*' '$x'\nnpm install '' 'a b'") == [
        "wrapped npm <test> <> <a b> <*> <$x>",
        "npm <install> <> <a b>",
    ]


def test_exit_status_and_assignments_pass_through(shell):
    shell.add("pytest")
    assert shell.run("STATUS=3 pytest").returncode == 3


def test_programs_called_by_path_are_wrapped(sh):
    sh.add(".venv/bin/pytest", "./gradlew")
    assert sh.lines(".venv/bin/pytest -q; ./gradlew test") == ["wrapped pytest <-q>", "wrapped gradlew <test>"]


def test_a_program_that_is_not_installed_gets_no_function(shell):
    assert shell.lines("type ava >/dev/null 2>&1 || echo absent") == ["absent"]


def test_a_runner_that_went_missing_gives_the_shells_own_message(shell):
    shell.add("ava")
    done = shell.run("rm bin/ava\n" + ("" if shell.name == "fish" else "hash -r\n") + "ava")
    assert done.returncode == 127
    assert re.search("command not found|Unknown command", done.stderr)
    assert "clawd:" not in done.stderr


def test_a_missing_clawd_falls_back_to_the_plain_command(shell):
    shell.add("pytest")
    code = init_code(shell.name).replace("launcher.py", "gone.py")
    assert shell.lines("pytest -q", code=code) == ["pytest <-q>"]


def test_a_users_function_is_kept(shell):
    shell.add("pytest")
    own = "function pytest; echo mine; end" if shell.name == "fish" else "pytest() { echo mine; }"
    assert shell.lines("pytest", before=own) == ["mine"]


def test_aliases_of_every_name_and_strict_modes_do_no_harm(sh):
    sh.add("pytest", "npm")
    names = {*programs.names(declared()), "test", "t", "run", "name", "verb"} - {"pytest", "npm"}
    aliases = "".join(f"alias {name}='echo (' \n" for name in names) + "alias pytest='pytest -x' npm='npm -s'\n"
    strict = "shopt -s expand_aliases failglob" if sh.name == "bash" else "setopt extendedglob warncreateglobal"
    before = f"{strict}\nset -eua -o pipefail\nIFS=:\n{aliases}"
    assert sh.lines(
        "pytest\nnpm i\n/usr/bin/env bash -c 'type -t npm'", before=before, code=functions_for_claude()
    ) == [
        "wrapped pytest <-x>",
        "npm <-s> <i>",
        "file",
    ]


def test_posix_mode(sh):
    sh.add("pytest", "py.test")
    before = "set -o posix" if sh.name == "bash" else "emulate sh"
    assert sh.lines("pytest -q", before=before, code=functions_for_claude()) == ["wrapped pytest <-q>"]


def test_functions_outlive_the_helpers_that_claude_code_drops(sh):
    sh.add("pytest")
    assert sh.lines("unset -f _clawd_prompt _clawd_complete\npytest -q") == ["wrapped pytest <-q>"]
    assert "function _" not in functions_for_claude()


def test_a_function_copied_alone_runs_the_plain_command(sh):
    sh.add("pytest")
    assert sh.lines("unset -f clawd_call\npytest -q") == ["pytest <-q>"]


def test_the_projects_environment_counts_before_it_is_activated(sh):
    sh.add(".venv/bin/nose2")
    assert sh.lines('PATH="$PWD/.venv/bin:$PATH" && nose2 -v', code=functions_for_claude()) == ["wrapped nose2 <-v>"]


def as_claude_runs_it(shell, line, before=""):
    script = f"{before}\n{functions_for_claude()}\n: && eval {shlex.quote(line)} </dev/null"
    return shell.lines(f"{shell.program} -c {shlex.quote(script)}", code=":")


@pytest.mark.parametrize("in_start_up_file", [False, True])
def test_claudes_lookups_and_process_ids_are_those_of_the_programs(sh, project, in_start_up_file):
    sh.add("pytest", "npm")
    (project / "bin" / "npm").write_text("#!/bin/sh\necho $$\n")
    before = init_code(sh.name) if in_start_up_file else ""
    assert as_claude_runs_it(sh, "command -v pytest nose2; :", before) == [str(project / "bin" / "pytest")]
    own, told = as_claude_runs_it(sh, "npm start & wait; echo $!", before)
    assert own == told


def test_claude_may_activate_any_environment_in_the_same_call(sh):
    sh.add("sub/env/bin/nose2")
    assert as_claude_runs_it(sh, 'cd sub && PATH="$PWD/env/bin:$PATH" && nose2 -v') == ["wrapped nose2 <-v>"]


@pytest.mark.parametrize("shell", ["zsh"], indirect=True)
def test_zsh_steps_aside_for_one_lookup(shell):
    shell.add("pytest")
    with shell.terminal() as terminal:
        terminal.type("which pytest\npytest again\n")
        terminal.expect("/bin/pytest")
        terminal.expect("wrapped pytest <again>")


@pytest.mark.parametrize("shell", ["fish"], indirect=True)
def test_fish_steps_aside_for_one_background_job(shell, project):
    shell.add("pytest", "npm")
    (project / "bin" / "npm").write_text("#!/bin/sh\nexec sleep 600\n")
    with shell.terminal() as terminal:
        terminal.type("npm start & kill $last_pid; pytest x >/dev/null &\npytest again\n")
        terminal.expect("wrapped pytest <again>")


def test_runners_that_arrive_later_are_found_at_the_next_prompt(shell):
    shell.add("later/ava", "spare/nose2")
    extend = "set PATH $PWD/later $PATH" if shell.name == "fish" else "PATH=$PWD/later:$PATH"
    prompt = {"bash": 'eval "$PROMPT_COMMAND"', "zsh": "$precmd_functions", "fish": "emit fish_prompt"}[shell.name]
    script = f"{extend}\n{prompt}\nava a\ncp spare/nose2 later\n{prompt}\nnose2 b"
    assert shell.lines(script) == ["wrapped ava <a>", "wrapped nose2 <b>"]


@pytest.mark.parametrize("shell", ["bash", "fish"], indirect=True)
def test_a_script_finds_the_runners_of_a_path_that_it_sets_later(shell):
    shell.need_traps()
    shell.add("later/ava")
    extend = "set PATH $PWD/later $PATH" if shell.name == "fish" else "set -eu; PATH=$PWD/later:$PATH"
    assert shell.lines(f"{extend}\nava a") == ["wrapped ava <a>"]


def test_watching_a_scripts_path_changes_nothing_that_it_can_read(sh):
    script = """
    false | (exit 3); echo $? ${PIPESTATUS[@]} ${pipestatus[@]}
    PATH=$PATH:/a false | true; echo ${PIPESTATUS[@]} ${pipestatus[@]}
    PATH=$PATH:/b$(exit 4); echo $?
    export PATH=/c:/bin; echo "$_"
    : last; echo "$_"
    unset PATH; echo done
    """
    assert sh.lines(script) == sh.lines(script, code=":")


def test_the_saved_copy_sets_no_trap(sh):
    assert sh.lines("trap", code=generate(sh.name, str(sh.init))) == []


@pytest.mark.parametrize("line", [":;{}", ":\n{}", ": &&{}", "if {}; then :; fi", "(\n\t{})", "! {}", "{}"])
def test_a_lookup_in_claudes_line_finds_the_program(sh, line):
    sh.add("pytest")
    [said] = as_claude_runs_it(sh, line.format("type pytest"))
    assert said.endswith("/bin/pytest")


def test_the_words_type_and_which_in_claudes_prose_are_no_lookup(sh):
    sh.add("pytest")
    assert as_claude_runs_it(sh, ': -m "Fix a type error which broke it" && pytest -q') == ["wrapped pytest <-q>"]


def test_a_saved_listing_is_used_until_its_folder_changes(shell, project, monkeypatch):
    shell.add("ava")
    monkeypatch.setenv("PATH", str(project / "bin"))
    code = generate(shell.name, str(shell.init))
    shell.add("jasmine")
    script = "functions -q ava jasmine" if shell.name == "fish" else "typeset -f ava jasmine"
    os.utime(project / "bin", (1, 1))
    assert shell.lines("ava a; jasmine b", code=code) == ["wrapped ava <a>", "jasmine <b>"]
    os.utime(project / "bin", (2**31 - 1, 2**31 - 1))
    assert shell.run(script, code=code).returncode == 0


def test_the_projects_python_path_cannot_break_the_wrapper(shell, project):
    shell.add("pytest")
    (project / "select.py").write_text("raise SystemExit('shadowed')")
    assert shell.lines("pytest -q", PYTHONPATH=str(project)) == ["wrapped pytest <-q>"]


def test_skipped_programs_get_no_function(shell):
    shell.add("pytest")
    init_code(shell.name)
    editor.set_value("shell.skip", ["pytest"])
    assert shell.lines("pytest -q") == ["pytest <-q>"]


def test_a_plugins_names_stay_text(shell, monkeypatch, project):
    odd = ["$(touch${IFS}hit)", "`>hit`", "a';>hit;'", "esac", "=x", "#", "__CLAWD__", "a|b", "{a,b}"]
    plugin = Command("ODD", " ".join(["odd", "cd", "-x", *odd[:3]]), locations=" ".join(odd), hints=" ".join(odd))
    monkeypatch.setattr(templates, "declared", lambda: Declarations([*declared().commands, plugin]))
    lines = ["odd '" + word.replace("'", "'\"'\"'") + "'" for word in odd]
    assert looks_like_tests(shell, [*lines, "odd a", "odd hit"]) == lines
    assert not (project / "hit").exists()


def test_completes_clawds_commands(shell):
    script = {
        "bash": 'COMP_WORDS=(clawd shell-i); COMP_CWORD=1; _clawd_complete; echo "${COMPREPLY[@]}"',
        "zsh": "_describe() { print ${offers%%:*} }; words=(clawd shell-i); CURRENT=2; _clawd_complete",
        "fish": "complete -C 'clawd shell-i' | cut -f1",
    }
    assert shell.lines(script[shell.name]) == ["shell-init"]


def test_the_command_prints_the_code(clawd):
    assert clawd("shell-init", "zsh").stdout == init_code("zsh")


def test_the_cached_functions_import_no_plugins():
    functions_for_claude()
    script = "import sys, clawd_wrap.shells.init as i; i.functions_for_claude(); print('pluggy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
