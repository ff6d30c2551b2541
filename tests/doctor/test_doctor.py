import json

import pytest

from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.doctor import trial


@pytest.fixture
def failures(cli, settings, monkeypatch):
    """After an install: the broken links, without the slow trial."""
    cli("install --yes")
    monkeypatch.setattr(trial, "rehearse", lambda: iter(()))

    def examine():
        checks = json.loads(cli("doctor --json"))["checks"]
        return [f"{each['link']}: {each['detail']} {each['mend']}" for each in checks if each["state"] == "fail"]

    return examine


def test_a_fresh_install_is_healthy_and_the_trial_leaves_the_pet_alone(clawd, home, project):
    (project / ".claude").mkdir()
    before = clawd("doctor")
    assert before.returncode == 1
    assert "Run `clawd install`." in before.stdout
    clawd("install", "--yes")
    after = clawd("doctor")
    assert after.returncode == 0, after.stdout
    assert "✓ trial" in after.stdout
    assert not (home / "clawd" / "clawd.db").exists()


def test_nothing_is_broken_for_someone_without_claude_code(failures, cli, settings, monkeypatch):
    cli("uninstall --yes")
    settings.parent.rmdir()
    monkeypatch.setenv("PATH", "")
    assert failures() == []


def test_the_trial_notices_a_launcher_that_does_not_start(monkeypatch, tmp_path):
    (tmp_path / "launcher.py").write_text("raise SystemExit('broken')")
    monkeypatch.setattr(trial, "launcher_argv", lambda: [*launcher_argv()[:-1], str(tmp_path / "launcher.py")])
    [finding] = trial.rehearse()
    assert (finding.state, finding.detail) == ("fail", "the SessionStart hook gave no shell functions: broken")


def test_a_projects_statusline_shadows_ours_until_the_advice_is_taken(failures, cli, project):
    (project / ".claude").mkdir()
    (project / ".claude" / "settings.json").write_text('{"statusLine": {"type": "command", "command": "date"}}')
    [failure] = failures()
    assert "shadowed" in failure
    assert "clawd install --scope local" in failure
    cli("install --yes --scope local")
    assert failures() == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"Stop"', '"Stopped"', "no hook on Stop"),
        (" --opinion", "", "no Stop hook for the second opinion"),
        ('"asyncRewake"', '"async"', "no Stop hook for the second opinion"),
        (' hook"', ' hook --opinion"', "no Stop hook for the referee"),
        ("/clawd_wrap/launcher.py", "/gone/clawd_wrap/launcher.py", "launcher.py is gone"),
    ],
)
def test_damaged_entries_are_named_and_install_mends_them(failures, cli, settings, old, new, said):
    settings.write_text(settings.read_text().replace(old, new))
    assert said in failures()[0]
    cli("install --yes")
    assert failures() == []


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("project/.claude/settings.local.json", '{"disableAllHooks": true}', "sets disableAllHooks"),
        ("project/.claude/settings.json", '{"env": {"CLAWD_DISABLE": "1"}}', "sets CLAWD_DISABLE"),
        ("project/.claude/settings.json", '{"a"}', "line 1, column 5"),
        ("project/managed.json", '{"allowManagedHooksOnly": true}', "sets allowManagedHooksOnly"),
        ("state/config.toml", "pet = 3", "pet must be"),
        ("state/config.toml", 'character = "yeti"', "no character is called 'yeti'"),
        ("state/clawd.db", "not a database" * 20, "the store was damaged"),
    ],
)
def test_other_broken_links(failures, project, home, path, text, said):
    root, _, rest = path.partition("/")
    file = {"project": project, "state": home / "clawd"}[root] / rest
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    [failure] = failures()
    assert said in failure


def test_the_plugin_alone_is_enough(failures, settings):
    settings.write_text('{"enabledPlugins": {"clawd@clawd": true}}')
    assert failures() == []


def test_a_start_up_line_whose_functions_are_gone(failures, cli, home):
    cli("install --yes --shell zsh")
    assert failures() == []
    (home / "clawd" / "shell" / "init.zsh").unlink()
    assert "clawd install --shell zsh" in failures()[0]


def test_a_damaged_store_is_found_and_rebuilt(failures, cli, home):
    cli("pet")
    with open(home / "clawd/clawd.db", "r+b") as store:
        store.seek(-4096, 2)
        store.write(bytes(4096))
    (failure,) = failures()
    assert failure.startswith("store: the store was damaged") and failures() == []
