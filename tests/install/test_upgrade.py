"""What the first release (commit 36e1272) installed goes on working when today's code takes its place.

fixtures/released holds its example plugin, and what its `clawd install` and `clawd install --shell bash` made of
the files in BEFORE, with @VENV@, @SITE@ and @STATE@ for the paths. Being recorded, they need no git history.
"""

import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from tests.support.claude import payload
from tests.support.programs import CHECKOUT

RELEASED = Path(__file__).with_name("fixtures") / "released"
THEIRS = {
    "statusLine": {"type": "command", "command": "echo my own line"},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]},
}
BEFORE = {".claude/settings.json": f"{json.dumps(THEIRS)}\n", ".bashrc": "export MINE=1\n"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An environment with today's files where a wheel puts them, and the old plugin. It borrows the libraries."""
    folder = tmp_path_factory.mktemp("upgraded")
    venv.create(folder, symlinks=True)
    site = next(folder.glob("lib/*/site-packages"))
    wheel = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    for source, target in ({each: Path(each).name for each in wheel["packages"]} | wheel["force-include"]).items():
        (site / target).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (CHECKOUT / source).is_dir() else shutil.copy)(CHECKOUT / source, site / target)
    (site / "outer.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    shutil.copy(RELEASED / "clawd_doctest.py", site)
    (info := site / "clawd_doctest-0.1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: clawd-doctest\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text("[clawd]\ndoctest = clawd_doctest\n")
    return site


@pytest.fixture(autouse=True)
def old_install(site, home, project):
    state = Path(os.environ["CLAWD_HOME"])
    for name, path in {"settings.json": ".claude/settings.json", "bashrc": ".bashrc"}.items():
        write(home / path, recorded(name, site))
        receipt = [BEFORE[path].encode().hex(), sha256((home / path).read_bytes()), False]
        write(state / "receipts" / f"{sha256(bytes((home / path).resolve()))[:16]}.json", json.dumps(receipt))
    write(state / "shell/init.bash", recorded("init.bash", site))


@pytest.fixture
def clawd(site):
    return functools.partial(output, site.parents[2] / "bin/python", "-m", "clawd_wrap")


def recorded(name, site):
    text = (RELEASED / name).read_text().replace("@STATE@", os.environ["CLAWD_HOME"])
    return text.replace("@SITE@", str(site)).replace("@VENV@", str(site.parents[2]))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def output(*command, stdin="", status=0):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (status, "")
    return done.stdout


def hook_commands(settings):
    groups = json.loads(settings.read_text())["hooks"]
    return {event: [hook["command"] for group in groups[event] for hook in group["hooks"]] for event in groups}


def bosses(clawd):
    return [(boss["name"], boss["failing"]) for boss in json.loads(clawd("status", "--json"))["bosses"]]


def test_the_old_hooks_read_a_run_and_the_old_statusline_shows_it(clawd, home, project):
    settings, here = home / ".claude/settings.json", {"cwd": str(project), "session_id": "chat"}
    red = "Exit code 1\n=== short test summary info ===\nFAILED test_a.py::test_a\n=== 1 failed in 0.1s ==="
    failure = payload("post-tool-use-failure-bash", tool_input={"command": "pytest"}, error=red, **here)
    for event in (payload("session-start-startup", **here), failure):
        [command] = hook_commands(settings)[event["hook_event_name"]]
        output("sh", "-c", command, stdin=json.dumps(event))
    assert bosses(clawd) == [("PYTEST", ["test_a.py::test_a"])]
    line = json.loads(settings.read_text())["statusLine"]["command"]
    status = payload("statusline-api-key", workspace={"current_dir": str(project)}, **here)
    shown = output("sh", "-c", line, stdin=json.dumps(status))
    assert all(text in shown for text in ("my own line", "PYTEST", "1/1"))


@pytest.mark.parametrize("saved_at", [0, 2**32], ids=["a new shell renews the functions", "an open one has the old"])
def test_the_old_shell_line_wraps_a_run(clawd, project, saved_at):
    os.utime(Path(os.environ["CLAWD_HOME"], "shell/init.bash"), (saved_at, saved_at))
    (project / "test_a.py").write_text("def test_a():\n    assert 0\n")
    assert output("bash", "-c", '. ~/.bashrc; pytest -q; echo "status $?"').endswith("status 1\n")
    assert bosses(clawd) == [("PYTEST", ["test_a.py::test_a"])]


def test_the_old_example_plugin_reads_a_run(clawd, project):
    (project / "shapes.py").write_text('def area():\n    """\n    >>> 1\n    2\n    """\n')
    clawd("run", "--", sys.executable, "-m", "doctest", "shapes.py", status=1)
    assert bosses(clawd) == [("DOCTEST", ["shapes.area"])]


def test_install_leaves_what_a_first_install_does(clawd, home):
    def installed():
        clawd("install", "--yes")
        clawd("install", "--yes", "--shell", "bash")
        return json.loads((home / ".claude/settings.json").read_text()), (home / ".bashrc").read_text()

    over_the_old = installed()
    clawd("uninstall", "--yes")
    assert {path: (home / path).read_text() for path in BEFORE} == BEFORE
    assert installed() == over_the_old


@pytest.mark.parametrize("receipts", [True, False])
def test_uninstall_removes_the_old_entries(clawd, home, receipts):
    if not receipts:
        shutil.rmtree(Path(os.environ["CLAWD_HOME"], "receipts"))
    clawd("uninstall", "--yes")
    assert json.loads((home / ".claude/settings.json").read_text()) == THEIRS
    assert (home / ".bashrc").read_text() == BEFORE[".bashrc"]
    assert not Path(os.environ["CLAWD_HOME"], "shell/init.bash").exists()
