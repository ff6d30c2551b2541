"""A new built-in runner takes one file."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import clawd_runners
from tests.support.programs import CHECKOUT

GUIDE = (CHECKOUT / "docs/plugins.md").read_text(encoding="utf-8")
RUNNER = re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1]
OUTPUT = "sprout v1\nwilted bed.txt:3 grows\n3 seeds, 1 wilted\n"


def clawd(*arguments):
    """With the runners in the working folder in place of the installed ones."""
    command = [sys.executable, "-c", "from clawd_wrap.cli import main; main()", *arguments]
    return subprocess.run(command, input=OUTPUT, capture_output=True, text=True, timeout=120).stdout


def scanned():
    outcome = json.loads(clawd("scan", "--json", "--dry-run", "-"))
    return outcome["boss"], outcome["failing"]


@pytest.mark.parametrize(
    ("file", "plugin"), [("python/sprout.py", "python"), ("sprout.py", "sprout"), ("garden/sprout.py", "garden")]
)
def test_the_guides_runner_needs_only_its_module(project, file, plugin):
    module = shutil.copytree(clawd_runners.__path__[0], project / "clawd_runners") / file
    assert scanned() == (None, [])

    module.parent.mkdir(exist_ok=True)
    module.write_text(RUNNER)
    assert scanned() == ("SPROUT", ["bed.txt::grows"])
    assert json.loads(clawd("detect", "--json", "timeout 9 sprout check"))["boss"] == "SPROUT"
    assert "sprout" in clawd("shell-init", "bash")
    [listed] = [one for one in json.loads(clawd("plugins", "--json"))["plugins"] if "SPROUT" in one["bosses"]]
    assert (listed["name"], listed["package"], listed["built_in"]) == (plugin, "clawd-wrap", True)
