import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from clawd_wrap.base.bundled import launcher_argv

REPORT = """
import sys
def main():
    print("site" in sys.modules)
    import dependency
    print(dependency.__name__)
"""


def test_it_finds_the_plugins_and_ignores_the_projects_modules(project):
    (project / "json.py").write_text("raise SystemExit('shadowed')")
    env = {**os.environ, "PYTHONPATH": str(project)}
    assert b"PYTEST" in subprocess.check_output([*launcher_argv(), "detect", "--json", "--", "pytest"], env=env)


def start_after(damage, *arguments):
    script = f"import os, sys; {damage}; from clawd_wrap.__main__ import main; main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)


def test_native_windows_gets_one_line():
    done = start_after("sys.platform = 'win32'", "run", "--", "true")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "WSL" in done.stderr


def test_a_broken_installation_still_runs_the_command():
    done = start_after("sys.modules['clawd_wrap.run.main'] = None", "run", "--", "sh", "-c", "echo ran; exit 7")
    assert (done.returncode, done.stdout) == (7, "ran\n")
    assert "not recorded" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status"), [(("run", "--", "sh", "-c", "echo '1 failed in 0.1s'; exit 7"), 7), (("last",), 1)]
)
def test_a_user_with_no_home_is_told_so_and_gets_no_folder(project, arguments, status):
    no_account = "import pwd; pwd.getpwuid = {}.__getitem__; del os.environ['HOME'], os.environ['CLAWD_HOME']"
    done = start_after(no_account, *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert "set HOME or CLAWD_HOME" in done.stderr
    assert not list(project.iterdir())


@pytest.mark.parametrize("editable", [False, True])
@pytest.mark.parametrize("user", [False, True])
def test_site_packages_come_only_on_demand(tmp_path, monkeypatch, user, editable):
    venv.create(tmp_path / "env", symlinks=True, system_site_packages=user)
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path / "user"))
    scheme = sysconfig.get_preferred_scheme("user") if user else "venv"
    site = Path(sysconfig.get_path("purelib", scheme, {"base": tmp_path / "env", "userbase": tmp_path / "user"}))
    package = (tmp_path / "src" if editable else site) / "clawd_wrap"
    for folder in (package, site / "linked"):
        folder.mkdir(parents=True)
    (site / "linked.pth").write_text("linked\n")
    (site / "linked" / "dependency.py").touch()
    (package / "__main__.py").write_text(REPORT)
    script = shutil.copy(launcher_argv()[-1], package)
    python = tmp_path / "env" / "bin" / Path(sys.executable).name
    assert subprocess.check_output([python, *launcher_argv()[1:-1], script]).split() == [b"False", b"dependency"]
