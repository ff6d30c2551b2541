import os

import pytest

from clawd_wrap.base.bundled import launcher_argv
from tests.support.claude import drive
from tests.support.programs import need

TURNS = [{"bash": "pytest -q"}, {"text": "All done."}]
NO_HOME = {"CLAWD_HOME": ""}


@pytest.fixture(autouse=True)
def failing_test(project):
    (project / "test_a.py").write_text("import os\ndef test_a(): assert not 'in ' + os.environ.get('CLAWD_RUN', '')\n")


def on_screen(project, last, **options):
    steps = [{"send": "test it"}, {"wait": "All done"}, {"wait": last}, {"capture": 1}]
    report = drive(project, TURNS, allow=["Bash"], options=["--screen"], steps=steps, **options)
    return report, "\n".join(report["screens"][-1])


def test_installed_settings_fire_and_share_the_home_chosen_at_install(cli, project, settings, home):
    settings.write_text('{"statusLine": {"type": "command", "command": "echo my own line"}}')
    cli("install --yes")
    report, screen = on_screen(project, "Fails 1/1", env=NO_HOME)
    assert "'in ' + 'home:" in report["tool_results"][0]["content"]
    assert "my own line" in screen
    assert list(home.rglob("clawd.db")) == [home / "clawd" / "clawd.db"]


def test_with_clawd_removed_commands_run_and_no_error_shows(cli, project, settings):
    settings.write_text('{"statusLine": {"type": "command", "command": "echo my own line"}}')
    cli("install --yes --route rewrite")
    gone = settings.read_text().replace(os.path.dirname(launcher_argv()[-1]), "/gone/clawd_wrap")
    settings.write_text(gone.replace("statusline.sh", "gone.sh"))
    report, screen = on_screen(project, "my own line")
    assert "1 failed" in report["tool_results"][0]["content"]
    assert "'in ' + ''" in report["tool_results"][0]["content"]
    assert "error" not in screen.lower() and "/gone" not in screen


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_lookup_finds_the_program_and_not_its_function(cli, project, shell):
    cli("install --yes")
    cli(f"install --yes --shell {shell}")
    turns = [{"bash": "command -v pytest"}, *TURNS]
    lookup, run = drive(project, turns, allow=["Bash"], env={"SHELL": need(shell)})["tool_results"]
    assert lookup["content"] == need("pytest")
    assert "'in ' + 'home:" in run["content"]


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_functions_from_the_start_up_file_work_in_claudes_copy_of_the_shell(cli, project, shell):
    cli(f"install --yes --shell {shell}")
    report = drive(project, TURNS, allow=["Bash"], env={"SHELL": need(shell)})
    assert "'in ' + 'home:" in report["tool_results"][0]["content"]
