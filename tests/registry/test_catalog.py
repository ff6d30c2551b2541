import os
import shutil
import subprocess
import sys

import clawd_runners
from clawd_wrap.cmdline.declarations import declared
from clawd_wrap.cmdline.launchers import GENERAL
from clawd_wrap.registry import catalog
from clawd_wrap.registry.plugins import installed
from clawd_wrap.sdk.reader import LauncherReader

READ = """
import sys
from clawd_wrap.testing import read
print(read("=== test session starts ===\\n=== 1 failed in 0.1s ===\\n", sys.argv[1], 1).boss, *sys.modules)
"""


def reading(command, **variables):
    """The boss, the modules that it took to find out, and the complaints."""
    argv = [sys.executable, "-c", READ, command]
    done = subprocess.run(argv, env=os.environ | variables, capture_output=True, text=True, check=True)
    boss, *modules = done.stdout.split()
    return boss, modules, done.stderr


def test_the_saved_catalog_offers_what_the_plugins_do():
    catalog.offers.__wrapped__()
    infos = [info for offer in catalog.offers.__wrapped__() for info in offer.infos]
    assert [(info.load(), info.boss, info.wake, info.is_launcher) for info in infos] == [
        (kind, kind.boss, kind.wake, issubclass(kind, LauncherReader)) for kind in installed().readers()
    ]
    assert {*declared().commands, *declared().launchers} == {*installed().commands(), *GENERAL}


def test_only_the_runners_that_are_needed_are_imported():
    reading("pytest")
    for command, ecosystems in (("pytest", {"python"}), ("make test", {"python", "build"})):
        boss, modules, _ = reading(command)
        assert boss == "PYTEST"
        parts = {name.split(".")[1] for name in modules if name.startswith("clawd_runners.")}
        assert {part for part in parts if not part.startswith("_")} == ecosystems
        assert "importlib.metadata" not in modules


def test_a_plugin_is_noticed_when_it_comes_changes_and_goes(tmp_path):
    def complaints():
        return reading("pytest", PYTHONPATH=str(tmp_path))[2]

    assert not complaints()
    (info := tmp_path / "odd-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: odd\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[clawd]\nodd = odd\n")
    for source, error in (("1 / 0", "ZeroDivisionError"), ("[][0] + 1", "IndexError")):
        (tmp_path / "odd.py").write_text(source)
        assert f"plugin odd skipped: {error}" in complaints()
    shutil.rmtree(info)
    assert not complaints()


def test_an_edit_to_a_built_in_runner_is_noticed(tmp_path):
    copy = shutil.copytree(clawd_runners.__path__[0], tmp_path / "clawd_runners")
    assert reading("", PYTHONPATH=str(tmp_path))[0] == "PYTEST"
    reader = copy / "python/pytest_output.py"
    reader.write_text(reader.read_text().replace('boss = "PYTEST"', 'boss = "EDITED"'))
    assert reading("", PYTHONPATH=str(tmp_path))[0] == "EDITED"
    reader.write_text("1 / 0")
    for _ in range(2):
        assert "clawd_runners.python.pytest_output" in reading("", PYTHONPATH=str(tmp_path))[2]


def test_a_question_about_a_boss_goes_to_the_plugins_that_know_it():
    assert catalog.entries_for("PYTEST") == ["clawd_runners.python"]
